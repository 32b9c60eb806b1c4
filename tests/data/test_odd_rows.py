"""Short rows, subtotals and second headings: each is told from the ordinary rows that resemble it."""

import random

import pytest

from glmspec.data.readers import text_bytes

pytestmark = pytest.mark.usefixtures("both_parsers")


def people(count, seed=1):
    rng = random.Random(seed)
    return [[rng.randint(20, 70), rng.randint(150, 195), round(rng.uniform(3, 9), 1)] for _ in range(count)]


def text(rows, header="age,height,sugar"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


@pytest.mark.parametrize("lost", [0, 1])
def test_a_cell_lost_from_the_middle_is_refused(refusal, lost):
    rows = people(40)
    del rows[17][lost]
    message = refusal(text(rows), "age height")
    assert "d.csv:19" in message and f'under "{["age", "height"][lost]}"' in message


def test_a_shift_to_the_right_of_all_used_columns_does_no_harm(load):
    rows = people(40)
    del rows[17][1]
    assert load(text(rows), "age")["age"] == [row[0] for row in rows]


def test_a_lost_cell_among_rows_that_leave_out_an_empty_note(refusal):
    rows = [[*row, "late"] if at % 9 == 0 else row for at, row in enumerate(people(40))]
    del rows[17][1]
    assert "d.csv:19" in refusal(text(rows, "age,height,sugar,note"), "height")


def test_a_lone_short_row_is_refused_where_others_write_their_empty_ends(refusal):
    rows = [[at % 5, at % 4, at % 5 or ""] for at in range(30)]
    del rows[17][0]
    assert "d.csv:19" in refusal(text(rows, "a,b,c"), "a b c")


@pytest.mark.parametrize("seed", range(8))
def test_rows_without_their_empty_ends_are_ordinary(load, seed):
    rng = random.Random(seed)
    share = rng.choice([0.03, 0.3, 0.9])
    rows = [row[: rng.randint(1, 2)] if at and rng.random() < share else row for at, row in enumerate(people(60, seed))]
    assert load(text(rows), "age height")["height"] == [row[1] if row[1:] else None for row in rows]


def test_excel_leaves_out_the_ends_of_sixteen_rows_at_a_time(load):
    rows = [[at % 5, at % 4, at % 5 or ""][: 2 if 32 <= at < 48 else 3] for at in range(400)]
    assert load(text(rows, "a,b,c"), "a b c")["b"] == [row[1] for row in rows]


def with_subtotals(sizes, label="{} total", on_top=False):
    rows = []
    for group, size in zip("abcdef", sizes, strict=False):
        own = [[group, age, height] for age, height, _ in people(size, size)]
        total = [label.format(group), sum(row[1] for row in own), sum(row[2] for row in own)]
        rows += [total, *own] if on_top else [*own, total]
    return rows


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (with_subtotals([700, 500, 300]), 702),
        (with_subtotals([250, 250], "Zwischensumme Süd"), 252),
        (with_subtotals([1, 4, 5], "{} Ergebnis"), 8),
        (with_subtotals([300, 400])[:-1], 302),
        (with_subtotals([300, 400], on_top=True), 2),
    ],
)
def test_subtotals_are_refused_wherever_they_lie(refusal, monkeypatch, rows, line):
    monkeypatch.setattr(text_bytes, "CHUNK_BYTES", 2000)
    message = refusal(text(rows, "g,age,height").encode("cp1252"), "age")
    assert f"d.csv:{line}:" in message and "subtotal" in message


def test_a_filter_that_names_the_subtotals_leaves_them_out(load):
    rows = with_subtotals([300, 400], "Subtotal")
    assert load(text(rows, "g,age,height"), "age", filter='g != "Subtotal"').result["rows"] == 700


@pytest.mark.parametrize("seed", range(6))
def test_a_level_called_total_beside_small_counts_is_no_subtotal(load, seed):
    rng = random.Random(seed)
    rows = [
        [rng.choice(["total hip", "knee", "partial hip"]), rng.randint(0, 3), rng.randint(1, 4)] for _ in range(500)
    ]
    assert load(text(rows, "g,a,b"), "g a b").result["rows"] == 500


BODY = "a,f,1.5,20\nb,m,2.5,31\na,m,4,22\nb,f,3,25\n"
QUALTRICS = "Your plot,Your sex,1. How heavy?,Age\n" + ",".join(['"{""ImportId"":""QID1""}"'] * 4)


@pytest.mark.parametrize(
    "second",
    ["name,m/f,kg,years", "-,-,mg/dl,", "[text],[m/f],,", ",,%,°C", "-,-,-,-", "Response,Response,,", QUALTRICS],
)
@pytest.mark.parametrize("names", ["plot sex", "plot sex mass"])
def test_a_second_heading_is_left_out_and_recorded(load, second, names):
    data = load(f"plot,sex,mass,age\n{second}\n{BODY}", names)
    assert (data["sex"], data.details["rows_left_out"][0]["line"]) == (["f", "m", "m", "f"], 2)


@pytest.mark.parametrize("first", ["c,x,,", "c,x,n/a,NULL", "c,x,<0.5,<18", "c,f,kg,", "c,x,NA,NA"])
def test_a_first_observation_without_numbers_stays(load, first):
    assert load(f"plot,sex,mass,age\n{first}\n{BODY}", "plot")["plot"] == ["c", "a", "b", "a", "b"]


def test_a_row_that_may_be_either_is_refused(refusal, load):
    content = f"plot,sex,mass,age\nc,x,stone,\n{BODY}"
    assert "d.csv:2" in refusal(content, "plot") and "units" in refusal(content, "plot")
    assert load(content, "plot", missing=["stone"]).result["rows"] == 5


def test_a_name_over_several_columns_is_refused(refusal):
    assert "several columns" in refusal(f"plot,sex,Rate these,\nResponse,Response,Taste,Price\n{BODY}", ["Rate these"])
