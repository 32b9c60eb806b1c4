"""Whatever the data and labels, a figure is drawn, stays inside its edges, and prints no text over another."""

import io
import math
import random
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageFont
from report.writers import samples

from glmspec.report import charts as c
from glmspec.report.figures import draw
from glmspec.report.figures.layout import lay_out, page_parts
from glmspec.report.figures.marks import SERIES, Dots, Label, Shape
from glmspec.report.figures.scale import Scale
from glmspec.report.typeface import font_file, text_width, wrap


def marks(chart, kind):
    return [mark for mark in lay_out(chart).marks if isinstance(mark, kind)]


def texts(chart):
    return [label.text for label in marks(chart, Label)]


def box(label):
    length = text_width(label.text, label.size, label.bold)
    before = length * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
    x, y, rise = label.x, label.y, 0.7 * label.size
    return (
        (x - rise, y + before - length, x, y + before)
        if label.upright
        else (x - before, y - rise, x - before + length, y)
    )


def assert_tidy(chart):
    drawing = lay_out(chart)
    boxes = []
    for mark in drawing.marks:
        if isinstance(mark, Label):
            boxes.append((box(mark), mark.text))
            points = [boxes[-1][0][:2], boxes[-1][0][2:]]
        else:
            points = mark.points
        assert all(-1 <= x <= drawing.width + 1 and -1 <= y <= drawing.height + 1 for x, y in points), mark
    for (a, one), (b, other) in combinations(boxes, 2):
        assert min(a[2], b[2]) - max(a[0], b[0]) < 0.5 or min(a[3], b[3]) - max(a[1], b[1]) < 0.5, (one, other)


def random_chart(chance, kinds=5):
    def name():
        return chance.choice(["a", "Female", "Россия", "Two or more words", samples.LONG, "W" * 90, "東京都"])

    def numbers(count, positive=False):
        centre, width = (
            chance.choice([0, 0, 1, 2020, -1e7, 1e-9, 1e15]),
            chance.choice([0, 1e-12, 1e-4, 1, 50, 1e9, 1e200]),
        )
        values = [centre + width * chance.gauss(0, 1) for _ in range(count)]
        return [None if chance.random() < 0.1 else abs(value) if positive else value for value in values]

    count, log = chance.choice([0, 1, 2, 5, 12, 45]), chance.random() < 0.4
    axis = c.Axis(name(), log=log, percent=chance.random() < 0.2, whole=not log and chance.random() < 0.2)
    y = numbers(count, log)
    low, high = ([None if v is None else v + sign * abs(v) / 2 for v in y] for sign in (-1, 1))
    kind = chance.randrange(kinds)
    if kind == 0:
        layer = chance.choice([c.Points, c.Line])(numbers(count), y, low, high, name=name())
        return c.Plot(c.Axis(name()), axis, [c.Guide(slope=chance.choice([0, 1]), label=name()), layer], name())
    if kind == 1:
        layer = c.Points(range(count), y, low, high, [name() for _ in y])
        return c.Plot(c.Axis(name(), categories=[name() for _ in y]), axis, [layer], square=log)
    if kind == 2:
        rows = [c.Estimate(name(), *row, text="1.2 (0.3 to 45.6)") for row in zip(y, low, high, strict=True)]
        return c.Forest(rows, axis, float(log), name(), [name(), name()], ranked=chance.random() < 0.3)
    if kind == 3:
        return c.Bars([c.Bar(name(), value or 0, "12%") for value in y], replace(axis, log=False), 0.5, [(0, name())])
    factors = [(name(), [name() for _ in range(chance.choice([1, 2, 3, 7]))]) for _ in range(chance.choice([2, 3, 4]))]
    counts = [chance.choice([0, 1, 5, 3000]) for _ in range(math.prod(len(levels) for _, levels in factors))]
    return c.Mosaic(factors, counts, [chance.gauss(0, 3) for _ in counts], name())


@pytest.mark.parametrize("seed", range(8))
def test_random_charts_are_tidy(seed):
    chance = random.Random(seed)
    for _ in range(25):
        for part in page_parts(replace(random_chart(chance), narrow=chance.random() < 0.5)):
            assert_tidy(part)


@pytest.mark.parametrize("count", range(1, 7))
def test_panels_are_tidy_and_stay_in_one_piece(count):
    plots = samples.charts(samples.HOSTILE)["panels"].plots[:3] * 2
    (whole,) = page_parts(c.Panels(plots[:count]))
    assert_tidy(whole)
    for part in page_parts(c.Panels([random_chart(random.Random(seed), kinds=2) for seed in range(count)])):
        assert_tidy(part)


@pytest.mark.parametrize("chart", samples.charts(samples.HOSTILE).values(), ids=lambda chart: type(chart).__name__)
def test_svg_holds_the_labels_as_typed(chart):
    assert_tidy(chart)
    root = ElementTree.fromstring(draw(chart, "svg"))
    assert [element.text for element in root.findall(".//{*}text")] == texts(chart)
    assert {element.tag.partition("}")[2] for element in root.iter()} <= {"svg", "path", "text"}


def test_an_estimate_lies_where_its_axis_says():
    chart = c.Forest([c.Estimate("a", 2, 0.5, 10), c.Estimate("b", 1, 0.2, 5)], c.Axis(log=True), 1)
    tick = {label.text: label.x for label in marks(chart, Label)}
    assert [dots.points[0][0] for dots in marks(chart, Dots)] == pytest.approx([tick["2"], tick["1"]])
    interval = next(shape for shape in marks(chart, Shape) if shape.stroke == SERIES[0])
    assert [x for x, _ in interval.points] == pytest.approx([tick["0.5"], tick["10"]])
    assert tick["2"] - tick["1"] == pytest.approx(tick["10"] - tick["5"])


def test_one_huge_interval_gets_arrows_and_does_not_squash_the_rest():
    rows = [c.Estimate("a", 2, 1, 4), c.Estimate("b", 1, 0.5, 2), c.Estimate("c", 3, 1e-40, 1e40)]
    chart = c.Forest(rows, c.Axis(log=True), 1)
    assert {"0.5", "1", "2"} <= set(texts(chart))
    assert sum(shape.fill == SERIES[0] for shape in marks(chart, Shape)) == 2


def test_a_long_forest_is_cut_into_parts_with_one_axis_and_every_row():
    labels = [f"Level {index}" for index in range(200)]
    parts = page_parts(samples.forest(labels))
    assert len({part.axis for part in parts}) == 1
    assert all(part.rows[0].label == "Country" and lay_out(part).height < 850 for part in parts)
    assert [row.label for part in parts for row in part.rows if row.label.startswith("Level")] == labels


def test_two_thousand_groups_take_as_many_marks_as_two_hundred():
    few, many = (samples.forest([f"G{index}" for index in range(count)], ranked=True) for count in (200, 2000))
    assert len(lay_out(many).marks) <= len(lay_out(few).marks) + 8
    assert "G1994" in texts(many)


def test_mosaic_areas_follow_the_counts_and_shades_the_residuals():
    chart = c.Mosaic([("A", "ab"), ("B", "cd")], [10, 30, 40, 20], [-5, 0, 3, None])
    tiles = marks(chart, Shape)[:4]
    areas = [(tile.points[2][0] - tile.points[0][0]) * (tile.points[2][1] - tile.points[0][1]) for tile in tiles]
    assert [area / sum(areas) for area in areas] == pytest.approx([0.1, 0.3, 0.4, 0.2])
    swatches = [shape.fill for shape in marks(chart, Shape)[4:]]
    assert [swatches.index(tile.fill) for tile in tiles] == [0, 2, 3, 2]


@pytest.mark.parametrize(
    ("axis", "values", "expected"),
    [
        (c.Axis(), [-0.5, 1], ["−0,5", "0,0", "0,5", "1,0"]),
        (c.Axis(), [0, 30_000], ["0", "10.000", "20.000", "30.000"]),
        (c.Axis(), [1990, 2020], ["1990", "2000", "2010", "2020"]),
        (c.Axis(whole=True), [1, 3], ["1", "2", "3"]),
        (c.Axis(percent=True), [0, 0.3], ["0%", "10%", "20%", "30%"]),
        (c.Axis(log=True), [0.01, 100], ["0,01", "0,1", "1", "10", "100"]),
        (c.Axis(), [0, 3e-9], ["0", "10⁻⁹", "2×10⁻⁹", "3×10⁻⁹"]),
    ],
)
def test_ticks_with_german_marks(axis, values, expected):
    scale = Scale(axis, values, c.Chart(decimal=",", thousands="."))
    scale.start, scale.end = 0, 130
    assert [text for _, text in scale.ticks(across=False)] == expected


def test_png_has_the_dot_where_the_layout_put_it():
    chart = c.Plot(c.Axis(), c.Axis(), [c.Points([1, 2], [5, 3])])
    image = Image.open(io.BytesIO(draw(chart, "png"))).convert("RGB")
    scale = image.width / lay_out(chart).width
    for x, y in marks(chart, Dots)[0].points:
        assert bytes(image.getpixel((round(x * scale), round(y * scale)))).hex() == SERIES[0][1:]


@pytest.mark.parametrize("text", ["Birth weight (g)", "Ελλάδα", "Россия", "1,234.5"])
def test_stored_widths_agree_with_freetype(text):
    font = ImageFont.truetype(font_file("Regular"), 1000)
    assert text_width(text, 1000) == pytest.approx(sum(map(font.getlength, text)), rel=0.002)


def test_wrapping_loses_no_character_and_keeps_to_its_width():
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(chance.choices("aW-_ я", k=chance.randrange(120)))
        lines = wrap(text, 60, 12, most=200)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(text_width(line, 12) for line in lines) <= 60.001
