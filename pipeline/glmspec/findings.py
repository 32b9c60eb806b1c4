"""What the checks can find. A finding is a code with values; its wording lives in `reports/`."""

from __future__ import annotations

from typing import Any, Literal, get_args

Code = Literal[
    "separation",
    "aliased",
    "boundary",
    "perfect_fit",
    "overdispersion",
    "no_overdispersion",
    "excess_zeros",
    "maybe_codes",
    "rows_dropped",
    "few_events",
    "influential_rows",
    "collinearity",
    "extrapolation",
    "post_selection",
    "search_incomplete",
    "unseen_level",
    "merged_levels",
    "sparse_table",
    "empty_margin",
    "group_failed",
]
CODES: tuple[str, ...] = get_args(Code)

Finding = dict[str, Any]


def finding(code: Code, **values: Any) -> Finding:
    return {"code": code, "details": values}
