"""Documents that use every kind of block and chart, with made-up numbers."""

import math
import random

from glmspec.report import charts as c
from glmspec.report import document as d
from glmspec.report.figures import draw
from glmspec.report.text import Link, code, em, strong, sub, sup
from glmspec.report.writers import write
from glmspec.spec import Report

HOSTILE = ["<script>", "=1+1", "{{ 7*7 }}", "$x$", "<r>&amp;</r>", "Ελλάδα", "Россия", "\"a'", "_x0041_", "@SUM(A1)"]
LONG = "Self-reported number of days in the past twelve months on which usual activities were limited by ill health"


def written(format, document, folder=None, **settings):
    return write(format, document, draw, Report(**settings), folder)


def ratio_cell(value):
    low, high = value / 1.6, value * 1.6
    return d.Cell(f"{value:.2f} ({low:.2f} to {high:.2f})", (value, low, high))


def ratio_table(labels, heading="Country"):
    parts = ("OR", "from", "to")
    columns = [d.Column("Characteristic", "left"), d.Column("n")]
    columns += [d.Column("OR (95% CI)", parts=parts), d.Column(em("p"))] * 2
    rows = [
        d.Row([heading], "group"),
        d.Row(["Base", d.Cell("96", [96]), "Reference", "", "Reference"], "reference", 1),
    ]
    for index, label in enumerate(labels):
        results = [ratio_cell(0.5 + index % 7 / 3), d.Cell("< 0.001", [0.000123456])]
        rows.append(d.Row([label, d.Cell(str(index), [index]), *results, *results], indent=1))
    spanners = [[d.Cell(span=2), d.Cell("Crude", span=2), d.Cell("Adjusted", span=2)]]
    return d.Table("ratios", ["Odds ratios of ", heading], columns, rows, spanners, ["OR: odds ratio."])


def forest(labels, heading="Country", **options):
    rows = [c.Estimate(heading, role="group"), c.Estimate("Base", text="Reference", role="reference", indent=1)]
    for index, label in enumerate(labels):
        value = 0.5 + index % 7 / 3 + index / 900
        second = (value * 1.2, value / 1.3, value * 1.9) if "names" in options else ()
        rows.append(c.Estimate(label, value, value / 1.6, value * 1.6, ratio_cell(value).text, indent=1, second=second))
    return c.Forest(rows, c.Axis("Odds ratio", log=True), 1, "OR (95% CI)", **options)


def charts(names):
    chance = random.Random(1)
    x = sorted(chance.gauss(0, 1) for _ in range(200))
    grid = [step / 20 for step in range(21)]
    curves = [
        c.Line(grid, y := [v * (k + 1) / 4 for v in grid], [v - 0.05 for v in y], [v + 0.08 for v in y], name, k)
        for k, name in enumerate(names[:3])
    ]
    places = range(len(names))
    noise = [chance.gauss(0, 1) for _ in x]
    plots = [
        c.Plot(c.Axis("Fitted"), c.Axis("Residual"), [c.Guide(), c.Points(x, noise, labels=[names[0]])], "Residuals"),
        c.Plot(c.Axis("Expected"), c.Axis("Observed"), [c.Guide(slope=1), c.Points(x, [v * 1.1 for v in x])], "Q-Q"),
        c.Plot(c.Axis(names[1]), c.Axis("Risk", percent=True), curves, names[2]),
        c.Plot(c.Axis(categories=names), c.Axis("Mean"), [c.Points(places, places, [-1] * 10, [10] * 10)], "Means"),
    ]
    roc = [c.Guide(slope=1, label="chance"), c.Line(grid, [math.sqrt(v) for v in grid])]
    factors = [("Sex", ["Female", "Male"]), (names[0], names[:3]), ("Site", names[3:5]), ("Arm", ["Active", "Control"])]
    counts = [0, *(chance.randint(2, 60) for _ in range(23))]
    bars = [c.Bar(name, 1 - k / 11, f"{1 - k / 11:.0%}", 0 if k < 3 else "muted") for k, name in enumerate(names)]
    return {
        "forest": forest(names, names=["Adjusted", "Crude"]),
        "panels": c.Panels(plots),
        "roc": c.Plot(c.Axis("1 − specificity", low=0, high=1), c.Axis(names[3], low=0, high=1), roc, square=True),
        "bars": c.Bars(bars, c.Axis("Chosen", percent=True, high=1), 0.5, [(0, "Selected"), ("muted", "Left out")]),
        "mosaic": c.Mosaic(factors, counts, [chance.gauss(0, 3) for _ in counts], "Pearson residual"),
        "ranked": forest([f"Site {index}" for index in range(300)], ranked=True),
    }


def wide_table(count=24):
    columns = [d.Column("Model", "left"), *(d.Column(f"Measure {index}") for index in range(count))]
    cells = [[d.Cell(f"{row}{column:02}.125", shade=column / 12 - 1) for column in range(count)] for row in range(1, 5)]
    rows = [d.Row([f"Model {row}", *cells[row]], role) for row, role in enumerate(["chosen", "body", "body", "total"])]
    return d.Table("wide", "A wide table", columns, rows)


def every_block(names=HOSTILE):
    terms = [["+ ", em("β"), sub(str(index)), " · ", name] for index, name in enumerate(names)]
    answer = [
        d.Paragraph(
            ["The odds were ", strong("2.5 times"), " as high, see ", Link("the table", "#ratios"), "."], "lead"
        ),
        d.Facts([("Rows", "189"), ("Events", "59"), (["R", sup("2")], "0.31")], tiles=True),
        d.Items(names[:4]),
        d.Callout("Few events", ["Intervals may be too narrow for ", code(names[0]), "."]),
        d.Callout("Rows dropped", "Three rows lack a value.", "note"),
    ]
    details = [
        d.Equation(["logit(", em("p"), ")"], [[em("β"), sub("0")], *terms]),
        d.Facts([("Family", "binomial"), (names[1], names[2])]),
        ratio_table(names),
        wide_table(),
    ]
    figures = [
        d.Figure(name, f"The {name} chart", chart, names[0], ["A note."]) for name, chart in charts(names).items()
    ]
    blocks = [
        d.Markdown("A *short* study of <b>risk</b>.\n\n3. three\n   - nested\n4. four\n\n> Quoted."),
        d.Section("Summary", answer),
        d.Section(names[0], [d.Section("Estimates", details), d.Section("Figures", figures)]),
        d.Section("Appendix", [d.Items([LONG, LONG], "references"), d.Verbatim("title: <b>\nlevels:\n  - a\x1b")]),
    ]
    return d.Document(f"Risk by {names[2]}", blocks, "Department of Statistics", "A sample", footer="Made with glmspec")


def large(count=200):
    labels = [f"{LONG} {index}" if index % 3 else f"{'Donaudampfschiff' * 5}{index}" for index in range(count)]
    blocks = [ratio_table(labels, LONG), d.Figure("forest", "All of them", forest(labels, LONG), "Ratios")]
    return d.Document(LONG, [d.Section(LONG, blocks)])
