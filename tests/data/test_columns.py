"""Kinds, levels and dates."""

import pytest

from glmspec.data import as_categories, fingerprints

pytestmark = pytest.mark.usefixtures("both_parsers")


def column(*cells):
    return "id;x\n" + "".join(f"r{row};{cell}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "declared", "levels"),
    [
        (["b", "Ä", "C", "a"], {}, ["a", "b", "C", "Ä"]),
        (["10", "2", "010b", "x", "y"], {}, ["010b", "10", "2", "x", "y"]),
        (["10", "2", "007"], {"type": "category"}, ["2", "007", "10"]),
        (["1", "1.0", "1", "2"], {"type": "category"}, ["1", "2"]),
        (["1.1", "1.10"], {"type": "category"}, ["1.1", "1.10"]),
        (["0", "1", "2+", "0"], {}, ["0", "1", "2+"]),
        (["None", "null", "N", "NA"], {}, ["N", "None", "null"]),
        (["a", "b", "b", "c"], {"reference": "largest"}, ["b", "a", "c"]),
        (["Low", "High"], {"reference": "low"}, ["Low", "High"]),
        (["Low", "High"], {"levels": ["low", "medium", "high"]}, ["Low", "High"]),
        (["1.0", "2.0"], {"recode": {"1": "yes", "2": "no"}}, ["no", "yes"]),
        (["Silt", "silt", "sand"], {"recode": {"silt": "loam", "peat": "bog"}}, ["loam", "sand"]),
        (["a", "b", "c"], {"recode": {"c": ""}}, ["a", "b"]),
        (["aa", "AA", "Aa"], {"levels": ["AA", "Aa", "aa"]}, ["AA", "Aa", "aa"]),
        (["m", "M", "f"], {"recode": {"M": "m"}}, ["f", "m"]),
    ],
)
def test_levels(load, cells, declared, levels):
    assert load(column(*cells), "x", columns={"x": declared}).levels("x") == levels


def test_a_missing_code_in_another_case_does_not_become_a_level(load):
    assert load(column("yes", "DK", "dk"), "x", missing=["DK"])["x"] == ["yes", None, None]
    assert load(column("K", "NA", "Na"), "x")["x"] == ["K", None, "Na"]


def test_spellings_merge_into_the_commonest(load):
    data = load(column("male", "Male", "Male", "MALE", "male.", "no", "No", "no"), "x")
    assert data["x"] == ["Male"] * 5 + ["no"] * 3
    assert data.result["findings"] == [
        {
            "code": "merged_levels",
            "details": {"column": "x", "merged": {"Male": ["MALE", "male", "male."], "no": ["No"]}},
        }
    ]


@pytest.mark.parametrize(
    ("cells", "declared", "expected"),
    [
        (["AA", "Aa", "aa"], {}, ["d.csv:3", "recode", "levels"]),
        (["AL", "al", "SL"], {"recode": {"AL": "average", "SL": "slow"}}, ["d.csv:3", "letter case", "recode"]),
        (["a", "b", "c"], {"levels": ["a", "b"]}, ["d.csv:4", '"c"']),
        (["wood", "hedge"], {"reference": "wod"}, ["reference", '"wood"']),
        (["wood", "hedge"], {"recode": {"wod": "forest"}}, ["recode", '"wood"']),
        (["0", "1", "?", "?", "?"], {}, ["d.csv:4", '"?"']),
        (["1,5", "2,5", "3,5", *["n.d."] * 9], {}, ["d.csv:5", '"n.d."']),
        ([f"{n},5 kg" for n in range(20)], {}, ['"kg"', "type: number"]),
        (["900", "1,2k"], {"type": "number"}, ['"1,2k"']),
        (["5-", "7-"], {"type": "number"}, ['"5-"']),
        (["03/04/2020", "05/06/2020"], {}, ["d.csv:2", "day", "format"]),
        (["13/04/2020", "04/13/2020"], {}, ["some have the day first"]),
        (["03.04.20", "05.06.55"], {}, ["two digits", "format"]),
        (["2020-01-01", "2020-02-30", "2020-01-02"], {}, ["d.csv:3", "not a date"]),
        (["2020-01-01", "soon", "2020-01-02"], {}, ["d.csv:3", '"soon"']),
    ],
)
def test_refusals(refusal, cells, declared, expected):
    message = refusal(column(*cells), "x", columns={"x": declared})
    assert [part for part in expected if part not in message] == []


@pytest.mark.parametrize(
    ("cells", "pattern"),
    [
        (["2020-03-04", "2021-12-25"], None),
        (["2020-03-04 23:30:00", "2021-12-25T01:00:00+09:00"], None),
        (["4.3.2020", "25.12.2021"], None),
        (["04/03/2020", "25/12/2021"], None),
        (["3/4/2020 1:30 PM", "12/25/2021 12:00 AM"], None),
        (["4 Mar 2020", "December 25, 2021"], None),
        (["4. März 2020", "25DEC2021"], None),
        (["04/03/20", "25/12/21"], "%d/%m/%y"),
        (["20200304", "20211225"], "YYYYMMDD"),
    ],
)
def test_dates(load, cells, pattern):
    declared = {"format": pattern} if pattern else {}
    assert load(column(*cells), "x", columns={"x": declared})["x"] == ["2020-03-04", "2021-12-25"]


def test_declared_missing_replaces_na(load):
    assert load(column("NA", "Unknown", "-9", "EU"), "x", missing=["unknown", -9])["x"] == ["NA", None, None, "EU"]


def test_a_number_used_as_a_group_keeps_its_spelling(load, listed):
    cells = ["010", "9", "12345678901234567891", "12345678901234567892"]
    data = load(column(*cells), "id", by="x")
    assert data["x"][:2] == [10, 9]
    assert listed(as_categories(data.table, ["x"]), "x") == cells


def test_fingerprints_follow_values_and_lines_but_not_labels(load):
    def of(text, **keys):
        return fingerprints(load(text, "y x", **keys).source)

    first, edited = of("y,x\n1,2\n3,5\n"), of("y,x\n1,2\n3,6\n")
    assert first == of("y,x\n1,2\n3,5\n", columns={"x": {"label": "Age"}})
    assert (first["y"] == edited["y"], first["x"] == edited["x"]) == (True, False)
    assert first["y"] != of("y,x\n1,2\n\n3,5\n")["y"]
