"""A source in, a typed table out. The modules load on first use, so `data.files` can be had without NumPy."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glmspec.data.fingerprint import fingerprints
    from glmspec.data.load import LoadedSource, load_source
    from glmspec.data.new_rows import aligned, rows_like
    from glmspec.data.survey import ColumnSurvey, FileSurvey, survey_file
    from glmspec.data.views import as_categories, expression_columns, with_expression

__all__ = [
    "ColumnSurvey",
    "FileSurvey",
    "LoadedSource",
    "aligned",
    "as_categories",
    "expression_columns",
    "fingerprints",
    "load_source",
    "rows_like",
    "survey_file",
    "with_expression",
]

_HOMES = {
    "fingerprint": ("fingerprints",),
    "load": ("LoadedSource", "load_source"),
    "new_rows": ("aligned", "rows_like"),
    "survey": ("ColumnSurvey", "FileSurvey", "survey_file"),
    "views": ("as_categories", "expression_columns", "with_expression"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(name)
