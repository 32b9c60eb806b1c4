"""The keys that say where data come from, and how they are prepared."""

import codecs
import re
from pathlib import PurePosixPath
from typing import Annotated, Any, ClassVar

from pydantic import Field

from glmspec.spec import scalars
from glmspec.spec.fields import (
    ANY_SCALAR,
    Expand,
    MaybeEmpty,
    Named,
    PathText,
    Prose,
    Read,
    Several,
    Text,
    Values,
    number,
    whole_number,
    word,
)
from glmspec.spec.record import Record
from glmspec.spec.scalars import Refusal, Unquoted, shown

COMPRESSED = (".gz", ".bz2", ".xz", ".zip", ".zst")
MARK_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " ", "comma": ",", "semicolon": ";", "point": "."}


def _mark(value: object, allowed: str | None = None) -> str:
    typed = scalars.verbatim(value)
    if len(typed) > 1:
        typed = scalars.trimmed(value)
    mark = MARK_NAMES.get(typed.casefold(), typed)
    if allowed and mark not in set(allowed):
        raise Refusal(f"{shown(typed)} can't be the decimal mark.", 'Write "." or ",", with the quotes.')
    if len(mark) != 1 or mark.isalnum() or mark in '\r\n\0"':
        raise Refusal(f"{shown(typed)} won't do here.", 'Give one sign in quotes, such as ",", or write tab or space.')
    return mark


def _encoding(value: object) -> str:
    name = scalars.text(value)
    try:
        "".encode(codecs.lookup(name).name)
    except (LookupError, ValueError):
        raise Refusal(
            f"There is no encoding {shown(name)}.", "Common ones are utf-8, utf-16, windows-1252 and latin-1."
        ) from None
    return name


def _missing_value(value: object) -> str:
    typed = scalars.trimmed(value)
    codes = re.split(r"[\s;]+", typed)
    if isinstance(value, Unquoted) and len(codes) > 1 and all(map(scalars.NUMBER.fullmatch, codes)):
        raise Refusal(
            f"{shown(typed)} would be one value, which no number matches.", f"Write [{', '.join(codes[:20])}]."
        )
    return typed


MissingValue = Annotated[str, Read(_missing_value, ANY_SCALAR)]
Mark = Annotated[str, Read(_mark, {"type": "string"})]
DecimalMark = Annotated[str, Read(lambda value: _mark(value, ".,"), {"enum": [".", ",", "point", "comma"]})]
ColumnType = Annotated[
    str,
    word(
        "column type",
        ("number", "category", "date"),
        {"numeric": "number", "categorical": "category", "factor": "category"},
    ),
]


class ColumnSpec(Record):
    """What to make of one column."""

    noun: ClassVar = "a column"
    shorthand: ClassVar = "type"

    type: ColumnType | None = Field(
        default=None,
        description="`number`, `category` or `date`. Without it, numbers are numbers and words are categories. "
        "Write `category` for groups that are coded as numbers.",
    )
    recode: Named[MaybeEmpty] = Field(
        default={}, description="Renames or merges values, as `old: new`. Values that you don't list stay as they are."
    )
    levels: Values[Text] | None = Field(
        default=None,
        description="Every value that the category may have, in the order you want. Any other is an error.",
    )
    reference: Text | None = Field(
        default=None,
        description="The level that the others are compared with, or `largest` for the commonest. "
        "Without it, the first level.",
    )
    format: Text | None = Field(
        default=None, description='How the dates are written, such as `"%d/%m/%Y"` for 31/12/2020.'
    )
    label: Prose = Field(default=None, description="What the report calls the column.")
    unit: Prose = Field(default=None, description="The unit that the report shows, such as `kg`.")
    per: Annotated[float, number(above=0)] | None = Field(
        default=None, description="The report shows the effect of a step of this size, such as 10 for “per 10 years”."
    )


class Wide(Record):
    """Turns a cross-tabulation into one row for each cell."""

    noun: ClassVar = "`wide`"

    keep: Several[Text] = Field(default=[], description="The columns that name the rows of the cross-tabulation.")
    names_to: Text = Field(description="A name for the new column that holds the headings of the other columns.")
    values_to: Text = Field(description="A name for the new column that holds the numbers in their cells.")


class Join(Record):
    """Adds the columns of another source to each row."""

    noun: ClassVar = "`join`"
    advice: ClassVar = {"on": "Write `by` for the columns that both sources share."}

    data: Text = Field(description="The name of the other source. It may have only one row for each value of `by`.")
    by: Several[Text] = Field(description="The columns that both sources share, such as an identifier.")


class Source(Record):
    """A data file or a database query, and how to prepare it."""

    noun: ClassVar = "a source"
    shorthand: ClassVar = "path"
    advice: ClassVar = {
        "file": "Write `path` for the file.",
        "delimiter": "Write `separator`.",
        "sep": "Write `separator`.",
        "na": "Write `missing` for the values that mean missing.",
        "where": "Write `filter` to keep only some rows.",
        "subset": "Write `filter` to keep only some rows.",
        "password": "Put it in an environment variable, and write ${NAME} for it in the `database` address.",
    }

    path: PathText | None = Field(
        default=None,
        description="The data file, from the spec's folder: CSV or other text, Excel, OpenDocument, Parquet, SPSS, "
        "Stata or SAS. With a `*` in it, all files that match are stacked.",
    )
    database: Text | None = Field(
        default=None,
        repr=False,
        description="Instead of `path`: a database's address, such as `sqlite:///study.db`. "
        "`${NAME}` stands for an environment variable, which keeps a password out of the spec.",
    )
    query: Annotated[str, Read(scalars.verbatim, ANY_SCALAR)] | None = Field(
        default=None, description="With `database`: one SQL query that only reads."
    )
    sheet: Text | None = Field(
        default=None, description="The name of the sheet, if the workbook has several with data."
    )
    separator: Mark | None = Field(
        default=None, description='What stands between the columns, such as `";"` or `tab`. Usually found by itself.'
    )
    decimal: DecimalMark | None = Field(
        default=None, description='The decimal mark, `"."` or `","`. Usually found by itself.'
    )
    thousands: Mark | None = Field(default=None, description='The sign that groups digits, such as `","` in 1,500.')
    encoding: Annotated[str, Read(_encoding, {"type": "string"})] | None = Field(
        default=None, description="A text file's encoding, if it is not UTF-8, UTF-16 or Windows-1252."
    )
    header_row: Annotated[int, whole_number(1)] | None = Field(
        default=None, description="The row that holds the column names, counted from 1. Usually found by itself."
    )
    missing: Values[MissingValue] | None = Field(
        default=None,
        description="The values that mean “not known”, such as `[-99, n/a]`. Without it, only `NA`. "
        "An empty cell is always missing.",
    )
    wide: Wide | None = Field(default=None, description="Turns a cross-tabulation into one row for each cell.")
    join: Join | None = Field(default=None, description="Adds the columns of another source to each row.")
    derive: Named[Text] = Field(
        default={}, description="New columns, each as `name: expression`, such as `bmi: weight / height^2`."
    )
    filter: Text | None = Field(
        default=None, description="Keeps only the rows where this is true, such as `age >= 18`."
    )
    columns: Named[ColumnSpec] = Field(
        default={},
        description="Types, levels, labels and units, under each column's name. List only those that need one.",
    )


def source_name(path: str) -> str:
    """A file's name without its folder and endings."""
    file = PurePosixPath(path)
    return (file.with_suffix("").stem if file.suffix.lower() in COMPRESSED else file.stem).strip() or "data"


def is_single_source(value: Any) -> bool:
    """Whether `data` holds one source directly, without a name for it."""
    if not isinstance(value, dict):
        return not isinstance(value, list) and not scalars.is_blank(value)
    return ("path" in value and not isinstance(value["path"], dict)) or {"database", "query"} <= value.keys()


def name_single_source(value: Any) -> Any:
    if not is_single_source(value):
        return value
    path = value.get("path", "data") if isinstance(value, dict) else value
    return {source_name(scalars.path(path)): value}


def _or_single_source(schema: dict[str, Any]) -> dict[str, Any]:
    single = [{"required": ["path"]}, {"required": ["database", "query"]}]
    return {"if": {"anyOf": single}, "then": schema["additionalProperties"], "else": schema}


Sources = Annotated[Named[Source], Expand(name_single_source, _or_single_source)]
