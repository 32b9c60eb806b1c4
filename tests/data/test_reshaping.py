"""`wide` with its totals, and `join`."""

import pytest

WIDE = {"keep": ["eye"], "names_to": "sex", "values_to": "n"}
CELLS = {("blue", "f"): 5, ("blue", "m"): 3, ("brown", "f"): 34, ("brown", "m"): 40}


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("eye,f,m\nblue,5,3\nbrown,34,40\n", None, None),
        (",f,m\nblue,5,3\nbrown,34,40\n", None, None),
        ("eye,f,m,Total\nblue,5,3,8\nbrown,34,40,74\n", [], ["Total"]),
        ("eye,f,m\nAll,39,43\nblue,5,3\nbrown,34,40\n", ["All"], []),
        (
            "\tf\tm\tZeilensumme\nblue\t5\t3\t8\nbrown\t34\t40\t74\nSpaltensumme\t39\t43\t\n",
            ["Spaltensumme"],
            ["Zeilensumme"],
        ),
        ("eye,f,m,Yhteensä\nblue,5,3,8\nbrown,34,40,74\nKaikki,39,43,82\n\nA note\n", ["Kaikki"], ["Yhteensä"]),
    ],
)
def test_totals_are_left_out_and_recorded(load, text, rows, columns):
    data = load(text, "eye sex n", wide=WIDE)
    assert dict(zip(zip(data["eye"], data["sex"], strict=True), data["n"], strict=True)) == CELLS
    assert data.details.get("totals_left_out") == (None if rows is None else {"rows": rows, "columns": columns})


def test_subtotals_and_a_total_among_numbers(load):
    text = "hair,eye,f,m\nred,1,1,2\nred,2,3,5\nred,Total,4,7\nfair,1,2,2\nfair,2,1,9\nfair,Total,3,11\nTotal,,7,18\n"
    data = load(text, "hair eye n", wide=WIDE | {"keep": ["hair", "eye"]})
    assert (sum(data["n"]), set(data["eye"])) == (25, {1, 2})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("eye,f,m\nblue,5,3\nbrown,34,40\nTotal,39,44\n", 'd.csv:4: The row "Total" looks like a total'),
        ("eye,f,m\nblue,5,10\nbrown,10,5\ngreen,15,15\n", "may be a total"),
        ("eye,f,m\nblue,5,3\nbrown,x,40\ngreen,1,1\n", "d.csv:3"),
    ],
)
def test_doubtful_tables_are_refused(refusal, text, expected):
    assert expected in refusal(text, "eye sex n", wide=WIDE)


def test_listed_levels_are_never_totals(load):
    columns = {"eye": {"levels": ["blue", "brown", "green"]}}
    assert sum(load("eye,f,m\nblue,5,10\nbrown,10,5\ngreen,15,15\n", "eye n", wide=WIDE, columns=columns)["n"]) == 60


def test_outer_labels_given_once_are_refused(refusal):
    text = "hair,eye,f,m\nred,a,1,2\n,b,3,5\nfair,a,2,2\n,b,1,9\n"
    assert "d.csv:3" in refusal(text, "hair eye n", wide=WIDE | {"keep": ["hair", "eye"]})


def joined(*by, **keys):
    return {"join": {"data": "sites", "by": list(by)}, "others": {"sites": {"path": "sites.csv", **keys}}}


def test_left_join_keeps_rows_without_a_partner(load, write):
    write("sites.csv", "ID,soil,area\n7,sand,2\n9,clay,3\n8,loam,4\n,peat,5\n")
    text = "id,y\n008,1\n007,2\n005,3\n,4\n007,5\n"
    data = load(
        text, "y soil twice", columns={"soil": {"reference": "sand"}}, **joined("id", derive={"twice": "2 * area"})
    )
    assert (data["soil"], data["twice"]) == (["loam", "sand", None, None, "sand"], [8, 4, None, None, 4])
    assert (data.levels("soil"), data.details["join"]["unmatched"]) == (["sand", "loam"], 2)


def test_join_by_two_columns_of_which_one_holds_dates(load, write):
    write("sites.csv", "id,day,rain\na,01.02.2020,1\na,02.02.2020,2\nb,01.02.2020,3\n")
    text = "id,day\nb,2020-02-01\nb,2020-02-02\na,2020-02-02\n"
    assert load(text, "rain", **joined("id", "day"))["rain"] == [3, None, 2]


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("id,z\na,1\nb,2\na,3\n", 'sites.csv:4: The key id "a" is repeated'),
        ("id,z\nq,1\n", "No row has a partner"),
        ("id,z,y\na,1,2\n", 'have a column "y"'),
        ("key,z\na,1\n", 'no column "id" in "sites"'),
    ],
)
def test_join_refuses(refusal, write, right, expected):
    write("sites.csv", right)
    assert expected in refusal("id,y\na,1\n", "y z", **joined("id"))
