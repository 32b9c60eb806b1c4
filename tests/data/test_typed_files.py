"""Workbooks, Parquet, SPSS, Stata, SAS and DataFrames."""

import gzip
import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from glmspec.data import survey_file

FILES = Path(__file__).parent / "files"


@pytest.fixture
def workbook(tmp_path):
    def save(merged=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            if merged:
                sheet.merge_cells(merged)
        book.save(tmp_path / "d.xlsx")

    return save


def test_workbook_with_notes_title_mixed_cells_and_a_total(load, workbook):
    rows = [[], [None, "Survey"], [None, "body\nmass", "seen", "zone", "ok"]]
    rows += [[None, 1.5, datetime(2020, 3, 4), 10.0, True], [], [None, "2,5", "05.03.2020", "010", False]]
    rows += [[None, 3, None, 2, True], ["Total", 7], [], [None, "Checked twice"]]
    workbook(Notes=[["About", "this"]], Data=rows)
    data = load(None, ["body mass", "seen", "zone", "ok"], path="d.xlsx", columns={"zone": {"type": "category"}})
    assert (data["body mass"], data["seen"]) == ([1.5, 2.5, 3], ["2020-03-04", "2020-03-05", None])
    assert (data["zone"], data["ok"]) == (["10", "010", "2"], ["TRUE", "FALSE", "TRUE"])
    assert data.places() == ["d.xlsx:4", "d.xlsx:6", "d.xlsx:7"]


def test_merged_cells_hold_for_each_row(load, workbook):
    workbook("A2:A3", Data=[["g", "x"], ["a", 1], [None, 5], ["b", 2]])
    assert load(None, "g x", path="d.xlsx")["g"] == ["a", "a", "b"]


def test_merged_cells_of_open_document(load, tmp_path):
    """LibreOffice wrote the file. Its second sheet has a title, empty rows and columns, and C5:C7 and C9:C10 merged."""
    (tmp_path / "d.ods").write_bytes((FILES / "merged.ods").read_bytes())
    assert load(None, "g x", path="d.ods")["g"] == ["a", "a", "a", None, "b", "b"]


def test_a_binary_workbook_is_refused(refusal, tmp_path):
    with zipfile.ZipFile(tmp_path / "d.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
    assert "save it as .xlsx" in refusal(None, "x", path="d.xlsb")


def test_units_and_late_subtotals_in_a_sheet(load, refusal, workbook):
    rows = [["g", "x"], ["name", "kg"], *[["a", 2]] * 300]
    workbook(Data=rows)
    assert load(None, "g", path="d.xlsx").levels("g") == ["a"]
    workbook(Data=[*rows, ["a total", 600], ["b", 1], ["b", 5]])
    assert "d.xlsx:303: This row is a subtotal" in refusal(None, "g", path="d.xlsx")


def test_two_sheets_that_fit_need_a_choice(load, refusal, workbook, tmp_path):
    workbook(Old=[["x"], [1]], New=[["x"], [2]])
    assert 'sheet: "Old"' in refusal(None, "x", path="d.xlsx")
    assert 'Did you mean "New"' in refusal(None, "x", path="d.xlsx", sheet="Neww")
    assert load(None, "x", path="d.xlsx", sheet="new")["x"] == [2]
    assert survey_file(tmp_path / "d.xlsx").sheet == "Old"


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods", "parquet", "sav", "dta", "sas7bdat", "xpt"])
def test_a_damaged_file_is_refused(refusal, ending):
    assert f"d.{ending}: The file can't be read" in refusal("x\n1\n" * 99, "x", path=f"d.{ending}")


def test_parquet_types(load, tmp_path):
    columns = {
        "count": pa.array([1, None, 3], pa.uint8()),
        "single": pa.array([0.1, 2.7, None], pa.float32()),
        "money": [Decimal("1.10"), None, Decimal("-2.35")],
        "text": [" 1.5", "NA", "2"],
        "flag": [True, None, False],
        "day": [date(1960, 1, 31), None, date(2020, 2, 29)],
        "local": pa.array(pd.to_datetime(["2020-01-01 00:30", None, "2020-12-31 23:00"]).tz_localize("Asia/Tokyo")),
        "grade": pa.array(pd.Categorical(["low", "high", None], ["low", "mid", "high"], ordered=True)),
        "nested": [[1], [2], []],
    }
    pq.write_table(pa.table(columns), tmp_path / "d.parquet", row_group_size=2)
    data = load(None, list(columns)[:-1], path="d.parquet")
    assert [data[name] for name in list(columns)[:-1]] == [
        [1, None, 3],
        [0.1, 2.7, None],
        [1.1, None, -2.35],
        [1.5, None, 2],
        ["TRUE", None, "FALSE"],
        ["1960-01-31", None, "2020-02-29"],
        ["2020-01-01", None, "2020-12-31"],
        ["low", "high", None],
    ]
    assert data.levels("grade") == ["low", "high"]


SURVEY = pd.DataFrame({"smokes": [2.0, 1, 9, 2], "score": [1.0, 5, 3, 99], "town": ["b", "a", "", "?"]})
LABELS = {"smokes": {1: "yes", 2: "no", 9: "refused"}, "score": {1: "never", 5: "always"}}


def test_spss_labels_and_missing_values(load, tmp_path):
    missing = {"smokes": [9], "score": [{"lo": 90, "hi": 100}], "town": ["?"]}
    pyreadstat.write_sav(
        SURVEY,
        tmp_path / "d.sav",
        column_labels={"smokes": "Smoking"},
        variable_value_labels=LABELS,
        missing_ranges=missing,
    )
    data = load(None, "smokes score town", path="d.sav")
    assert (data["smokes"], data.levels("smokes")) == (["no", "yes", None, "no"], ["yes", "no"])
    assert (data["score"], data["town"]) == ([1, 5, 3, None], ["b", "a", None, None])
    assert data.table.columns["smokes"].label == "Smoking"
    assert load(None, "smokes", path="d.sav", columns={"smokes": {"type": "number"}})["smokes"] == [2, 1, None, 2]


def test_stata_labels_with_a_code_that_the_spec_calls_missing(load, tmp_path):
    frame = SURVEY.assign(seen=[date(2020, 3, 4)] * 4)
    pyreadstat.write_dta(frame, tmp_path / "d.dta", variable_value_labels=LABELS)
    data = load(None, "smokes seen", path="d.dta", missing=[9])
    assert (data["smokes"], data["seen"][0]) == (["no", "yes", None, "no"], "2020-03-04")


def test_compressed_and_portable_spss_files(load, tmp_path):
    pyreadstat.write_sav(SURVEY, tmp_path / "d.zsav", compress=True, variable_value_labels=LABELS)
    assert load(None, "smokes", path="d.zsav")["smokes"] == ["no", "yes", "refused", "no"]
    pyreadstat.write_por(SURVEY, tmp_path / "d.por")
    data = load(None, "score town", path="d.por")
    assert (data["SCORE"], data["TOWN"]) == ([1, 5, 3, 99], ["b", "a", None, "?"])


def test_sas_labels_from_a_catalogue(load, tmp_path):
    """R's haven wrote the data, with the format SMOKE8., and ReadStat the catalogue: 1 is yes, 2 is no."""
    for name in ("d.sas7bdat", "formats.sas7bcat"):
        (tmp_path / name).write_bytes(gzip.decompress((FILES / f"{name}.gz").read_bytes()))
    data = load(None, "smokes x", path="d.sas7bdat")
    assert (data["smokes"], data["x"]) == (["no", "yes", None, "no"], [0, 1.5, 2, 3])


def test_sas_transport_file(load, tmp_path):
    pyreadstat.write_xport(SURVEY, tmp_path / "d.xpt")
    assert load(None, "score", path="d.xpt", missing=[99])["score"] == [1, 5, 3, None]


def test_dataframe_is_used_where_it_lies(load):
    frame = pd.DataFrame({"x": [1.5, 2.5], "g": pd.Categorical(["a", "b"], ["b", "a"])})
    data = load(frame, "x g")
    (block,) = data.table.blocks.each(lambda block: block)
    assert np.shares_memory(block["x"], frame["x"].to_numpy()) and np.shares_memory(block["g"], frame["g"].array.codes)
    assert data.levels("g") == ["b", "a"]


def test_dataframe_types(load, refusal):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "word": ["a", None],
            "mixed": [1, "2.5"],
            "code": pd.Categorical([10.0, 2.0]),
            "seen": pd.to_datetime(["2020-03-04", None]),
            "x": [1, np.inf],
        },
        index=pd.Index(["p", "q"], name="key"),
    )
    data = load(frame, "n word mixed code seen key")
    assert (data["n"], data["word"], data["mixed"]) == ([1, None], ["a", None], [1, 2.5])
    assert (data.levels("code"), data["seen"], data["key"]) == (["2", "10"], ["2020-03-04", None], ["p", "q"])
    assert 'd:2: The column "x" holds numbers, but "inf"' in refusal(frame, "x")


def test_survey_finds_the_header_without_names(write):
    survey = survey_file(write("d.csv", "Nests,,\nCounted in,May,\n,,\neggs,habitat,x\n1,wood,1\n4,hedge,?\n,wood,2\n"))
    eggs, habitat, x = survey.columns
    assert (survey.rows, eggs.name, eggs.whole, eggs.missing, eggs.high) == (3, "eggs", True, 1, 4)
    assert (habitat.levels, x.kind) == (("hedge", "wood"), None) and "d.csv:6" in x.problem
