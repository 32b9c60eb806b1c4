"""What a figure shows, already worded, with nothing about how it is drawn.

All text is plain and is shown as typed. A `None` among the numbers leaves that point out. Axes choose their own ticks.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

Numbers = Sequence[float | None]
# A series number picks a colour together with a marker or dash, so that colour is never the only clue.
Tone = int | Literal["muted", "accent"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Chart:
    """`decimal`, `thousands` and `percent` are the marks for numbers on the axes. Equal charts have equal keys.

    Writers set `narrow` for a drawing that fits half a page or a phone.
    """

    decimal: str = "."
    thousands: str = ","
    percent: str = "%"
    narrow: bool = False

    def to_json(self) -> str:
        return json.dumps(self, default=_fields)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.to_json().encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chart) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def _fields(part: Any) -> dict[str, Any]:
    return {"is": type(part).__name__} | {name: getattr(part, name) for name in part.__dataclass_fields__}


@dataclass(frozen=True)
class Axis:
    """With `categories`, the values along this axis are their positions: 0, 1, 2...

    `low` and `high` fix an end; otherwise the data do. `percent` shows 0.25 as 25%; `whole` has ticks only at integers.
    """

    label: str = ""
    log: bool = False
    low: float | None = None
    high: float | None = None
    categories: Sequence[str] = ()
    percent: bool = False
    whole: bool = False


@dataclass(frozen=True)
class Points:
    """Dots, with vertical error bars from `low` to `high`, and `labels` beside those that have one."""

    x: Numbers
    y: Numbers
    low: Numbers = ()
    high: Numbers = ()
    labels: Sequence[str | None] = ()
    name: str = ""
    tone: Tone = 0


@dataclass(frozen=True)
class Line:
    """A line through the points in their order, inside a band from `low` to `high`."""

    x: Numbers
    y: Numbers
    low: Numbers = ()
    high: Numbers = ()
    name: str = ""
    tone: Tone = 0


@dataclass(frozen=True)
class Guide:
    """A dashed line across the plot: upright at `x`, or else y = `y` + `slope` × x."""

    x: float | None = None
    y: float = 0
    slope: float = 0
    label: str = ""


@dataclass(frozen=True, eq=False)
class Plot(Chart):
    """Layers, the first at the bottom. Those with a `name` are in the legend. `title` heads a panel."""

    x: Axis
    y: Axis
    layers: Sequence[Points | Line | Guide]
    title: str = ""
    square: bool = False


@dataclass(frozen=True, eq=False)
class Panels(Chart):
    """Up to six small plots, each with its own axes unless they `share_y`. Only this chart's marks count."""

    plots: Sequence[Plot]
    share_y: bool = False


@dataclass(frozen=True)
class Estimate:
    """One row of a forest plot, with `text` to its right. An interval without an end gets an arrow there.

    A `group` row heads the indented rows below it, and a `reference` row is a hollow dot on the line of no effect.
    `second` is another (value, low, high) for the same row, such as the crude ratio.
    """

    label: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    text: str = ""
    role: Literal["body", "group", "reference"] = "body"
    indent: int = 0
    second: Numbers = ()


@dataclass(frozen=True, eq=False)
class Forest(Chart):
    """`null` is the value of no effect, `text_head` heads the texts, and `names` tell the first from the `second`.

    A long forest is drawn in several parts. With `ranked`, for hundreds of groups, the rows are sorted by value and
    drawn as one dense figure in which only the extremes are named.
    """

    rows: Sequence[Estimate]
    axis: Axis
    null: float | None = None
    text_head: str = ""
    names: Sequence[str] = ()
    ranked: bool = False


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str = ""
    tone: Tone = 0


@dataclass(frozen=True, eq=False)
class Bars(Chart):
    """Horizontal bars from zero, the first on top, with a dashed line at `guide`. `legend` names the tones."""

    bars: Sequence[Bar]
    axis: Axis
    guide: float | None = None
    legend: Sequence[tuple[Tone, str]] = ()


@dataclass(frozen=True, eq=False)
class Mosaic(Chart):
    """Two to four factors as (name, levels); cells run with the last fastest. Residuals past ±2 and ±4 are shaded."""

    factors: Sequence[tuple[str, Sequence[str]]]
    counts: Sequence[float]
    residuals: Numbers
    legend: str = ""
