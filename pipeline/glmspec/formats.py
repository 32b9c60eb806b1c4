"""The names of the formats that a report and its figures can be written in."""

from typing import Literal, get_args

ReportFormat = Literal["html", "pdf", "docx", "xlsx"]
REPORT_FORMATS: tuple[str, ...] = get_args(ReportFormat)

FigureFormat = Literal["svg", "png"]
FIGURE_FORMATS: tuple[str, ...] = get_args(FigureFormat)

# Width and height in millimetres, upright.
PAPERS: dict[str, tuple[float, float]] = {
    "a4": (210, 297),
    "a5": (148, 210),
    "a3": (297, 420),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
}
