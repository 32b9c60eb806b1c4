"""The user's own look: paper, logo, stylesheet and templates. A report reads no other file of theirs."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from glmspec.errors import Mistakes, Problem, SpecError
from glmspec.formats import PAPERS
from glmspec.names import suggestion
from glmspec.report.typeface import REPORTS

if TYPE_CHECKING:
    from glmspec.spec import Report

BUILT_IN = REPORTS / "templates"
_LARGEST_FILE = 10_000_000


class Logo(NamedTuple):
    content: bytes
    kind: str
    aspect: float

    @property
    def address(self) -> str:
        return f"data:image/{self.kind};base64,{b64encode(self.content).decode()}"


@dataclass
class Look:
    """`templates` has the text of the user's templates by name, and `templates_folder` is spelt as in the spec."""

    paper: tuple[float, float] = PAPERS["a4"]
    logo: Logo | None = None
    stylesheet: str = ""
    templates: dict[str, str] = field(default_factory=dict)
    templates_folder: str = ""

    @property
    def margin(self) -> float:
        """Left and right, in millimetres."""
        return 14 if self.paper[0] < 200 else 20.4 + (self.paper[0] - 210) * 0.4

    @property
    def text_width(self) -> float:
        """In CSS pixels."""
        return (self.paper[0] - 2 * self.margin) * 96 / 25.4

    def template(self, name: str) -> str | None:
        if name in self.templates:
            return self.templates[name]
        return (BUILT_IN / name).read_text("utf-8") if name in built_in_names() else None


def built_in_names() -> list[str]:
    return sorted(path.name for path in BUILT_IN.iterdir())


def look_files(report: Report, folder: Path) -> list[Path]:
    named = [folder / name for name in (report.logo, report.stylesheet) if name]
    return named + (_template_files(folder / report.templates) if report.templates else [])


def load_look(report: Report, folder: Path) -> Look:
    look = Look(PAPERS[report.paper.lower()])
    mistakes = Mistakes()
    if report.logo:
        from glmspec.report.writers.logo import read_logo

        with mistakes.at("report", "logo"):
            look.logo = read_logo(_read(folder, report.logo), report.logo)
    if report.stylesheet:
        with mistakes.at("report", "stylesheet"):
            look.stylesheet = _read_text(folder, report.stylesheet, css=True)
    if report.templates:
        with mistakes.at("report", "templates"):
            look.templates, look.templates_folder = _read_templates(folder, report.templates), report.templates
            from glmspec.report.writers.templating import Templates

            Templates(look).check()
    mistakes.raise_any()
    return look


def _template_files(folder: Path) -> list[Path]:
    inside = folder.iterdir() if folder.is_dir() else []
    return sorted(path for path in inside if path.suffix in (".html", ".css") and not path.name.startswith("."))


def _read_templates(folder: Path, name: str) -> dict[str, str]:
    if not (folder / name).is_dir():
        raise SpecError(Problem(f'There is no folder "{name}".', "Give its path from the folder that holds the spec."))
    templates = {}
    for path in _template_files(folder / name):
        shown = (Path(name) / path.name).as_posix()
        if path.resolve().parent != (folder / name).resolve():
            raise SpecError(Problem(f'"{shown}" is a link to a file outside its folder.', "Put the file itself there."))
        templates[path.name] = _read_text(folder, shown, css=path.suffix == ".css")
    ours = built_in_names()
    if not templates:
        raise SpecError(Problem(f'The folder "{name}" holds no template.', f"Templates are: {', '.join(ours)}."))
    for unknown in sorted(templates.keys() - ours):
        if not any(unknown in text for other, text in templates.items() if other != unknown):
            cause = f'"{unknown}" in "{name}" replaces no template, and no other template includes it.'
            raise SpecError(Problem(cause, suggestion(unknown, ours)))
    return templates


def _read(folder: Path, name: str) -> bytes:
    path = folder / name
    if not path.is_file():
        beside = [other.name for other in path.parent.glob("*") if other.is_file()]
        near = suggestion(path.name, beside)
        fix = near if near.startswith("Did") else "Give its path from the folder that holds the spec."
        raise SpecError(Problem(f'There is no file "{name}".', fix))
    if path.stat().st_size > _LARGEST_FILE:
        raise SpecError(Problem(f'"{name}" is larger than 10 MB.', "Every report would hold it. Use a smaller file."))
    try:
        return path.read_bytes()
    except OSError as error:
        raise SpecError(Problem(f'"{name}" can\'t be read: {error.strerror}.', "Check its permissions.")) from error


def _read_text(folder: Path, name: str, css: bool) -> str:
    try:
        text = _read(folder, name).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise SpecError(Problem(f'"{name}" is not UTF-8 text.', "Save it with the encoding UTF-8.")) from error
    if css:
        from glmspec.report.writers.stylesheets import check_stylesheet

        check_stylesheet(text, name)
    return text
