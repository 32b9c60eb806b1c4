"""SPSS, Stata and SAS files, with their labels and declared missing values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from glmspec.data.cells import (
    Cells,
    Opened,
    RawBlock,
    Request,
    Traits,
    cells_of_numbers,
    cells_of_objects,
    resolved,
    text_of,
)
from glmspec.data.files import format_catalogs
from glmspec.data.needs import declared_kind
from glmspec.data.raw_column import missing_numbers
from glmspec.data.readers import optional, reading
from glmspec.data.readers.header import chosen_columns
from glmspec.data.spelling import clean, clean_name
from glmspec.errors import Place

FORMATS = {
    ".sav": ("SPSS", "read_sav"),
    ".zsav": ("SPSS", "read_sav"),
    ".por": ("SPSS", "read_por"),
    ".dta": ("Stata", "read_dta"),
    ".sas7bdat": ("SAS", "read_sas7bdat"),
    ".xpt": ("SAS", "read_xport"),
}


def open_file(path: Path, name: str, request: Request) -> Opened:
    program, function = FORMATS[path.suffix.lower()]
    library, source = optional("pyreadstat", "pyreadstat", f"Reading {program} files"), request.source
    options = {"output_format": "dict"} | ({"encoding": source.encoding} if source.encoding else {})
    with reading(name, f"a file of {program}"):
        read = getattr(library, function)
        _, described = read(str(path), metadataonly=True, **options)
        header = [clean_name(one) for one in described.column_names]
        chosen = {new: described.column_names[at] for new, at in chosen_columns(header, request, Place(name)).items()}
        values, meta = read(str(path), usecols=list(chosen.values()) or described.column_names[:1], **options)
        labels = meta.variable_value_labels | _catalog_labels(library, path, meta)
    rows = len(next(iter(values.values()), ()))
    as_codes = resolved((key for key, one in source.columns.items() if declared_kind(one) == "number"), header)
    cells, traits = {}, {}
    for column, own in chosen.items():
        found = _cells(values.pop(own), meta.readstat_variable_types[own])
        named = {} if column in as_codes else _distinct(labels.get(own, {}))
        cells[column], levels = _labelled(found, named, missing_numbers(source))
        traits[column] = Traits(clean(meta.column_names_to_labels.get(own) or "") or None, levels)
    block = RawBlock(cells, range(1, rows + 1))
    return Opened(name, header, [lambda: [block]], traits)


def _cells(values: list[Any], stored_as: str) -> Cells:
    """A column has one type, so its first value tells numbers from dates and text."""
    if not isinstance(next((value for value in values if value is not None), None), int | float):
        return cells_of_objects(values)
    return cells_of_numbers(np.fromiter(values, np.float32 if stored_as == "float" else float, len(values)))


def _catalog_labels(library: Any, path: Path, meta: Any) -> dict[str, dict[Any, str]]:
    """SAS keeps its value labels in a file of their own."""
    formats: dict[str, dict[Any, str]] = {}
    for catalog in format_catalogs(path):
        found = library.read_sas7bcat(str(catalog), output_format="dict")[1].value_labels
        formats |= {_format_name(format): labels for format, labels in found.items()}
    return {
        column: formats.get(_format_name(format), {}) for column, format in meta.variable_to_label.items() if formats
    }


def _format_name(format: str) -> str:
    """Without the width that may follow it, as in SMOKE8."""
    return format.rstrip("0123456789.").upper()


def _distinct(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Two codes with one label stay two levels."""
    given = {code: clean(label) for code, label in labels.items() if clean(label)}
    times = Counter(given.values())
    return {code: label if times[label] == 1 else f"{label} ({text_of(code)})" for code, label in given.items()}


def _labelled(cells: Cells, labels: Mapping[Any, str], missing: list[float]) -> tuple[Cells, tuple[str, ...] | None]:
    """Where every value has a label, the labels are the levels, in the order of their codes."""
    if not labels:
        return cells, None
    if cells.numbers is not None and cells.codes is None:
        present = ~np.isnan(cells.numbers) & ~np.isin(cells.numbers, missing)
        found = np.unique(cells.numbers[present])
        values, codes = found.tolist(), np.where(present, np.searchsorted(found, cells.numbers), -1)
    elif cells.codes is not None and cells.numbers is None:
        values, codes = list(cells.words), cells.codes
    else:
        return cells, None
    given = sorted(value for value in values if value != "")
    if not given or not all(value in labels for value in given):
        return cells, None
    order = [code for code in labels if isinstance(code, str) == isinstance(given[0], str)]
    return Cells(None, codes, [labels.get(value, "") for value in values]), tuple(
        map(labels.__getitem__, sorted(order))
    )
