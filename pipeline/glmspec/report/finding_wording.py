"""A finding in words: what it means for the reader, and what its author can write in the spec."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from glmspec.report.wording import Wording

MOST_NAMED = 6

Details = dict[str, Any]
Values = dict[str, str | int]


class WordedFinding(NamedTuple):
    title: str
    meaning: str
    advice: str


def word_finding(finding: dict[str, Any], say: Wording, label: Callable[[str], str] = str) -> WordedFinding:
    """`label` turns the name of a column, term or coefficient into what the reader knows it by."""
    code, details = finding["code"], finding.get("details", {})
    values = _values(code, details, say, label)
    variant = _variant(code, details)

    def phrase(part: str) -> str:
        special = f"findings.{code}.{part}_{variant}"
        return say(special if special in say or f"{special}.other" in say else f"findings.{code}.{part}", **values)

    return WordedFinding(phrase("title"), phrase("meaning"), phrase("advice"))


def _variant(code: str, details: Details) -> str:
    match code:
        case "separation" if not details["binomial"]:
            return "counts"
        case "perfect_fit" if details["df_residual"] == 0:
            return "saturated"
        case "overdispersion" if details["robust"]:
            return "robust"
        case "overdispersion":
            return str(details["family"])
    return ""


def _values(code: str, details: Details, say: Wording, label: Callable[[str], str]) -> Values:
    numbers = say.numbers

    def named(names: Iterable[str]) -> str:
        return say.listing(map(label, names), MOST_NAMED)

    match code:
        case "rows_dropped":
            lacking = (f"{label(column)}: {numbers.count(n)}" for column, n in details["missing"].items() if n)
            share = numbers.percent(details["dropped"] / max(details["available"], 1), 1)
            columns = say.listing(lacking, MOST_NAMED)
            return {"count": details["dropped"], "available": details["available"], "share": share, "columns": columns}
        case "aliased" | "separation":
            quoted = (say.quoted(label(name)) for name in details["coefficients"])
            return {"count": len(details["coefficients"]), "names": say.listing(quoted, MOST_NAMED)}
        case "overdispersion":
            return {"ratio": numbers.number(details["ratio"]), "p": numbers.p_clause(details["p_value"])}
        case "excess_zeros":
            expected = numbers.number(details["expected"], 2)
            return {"observed": details["observed"], "expected": expected, "p": numbers.p_clause(details["p_value"])}
        case "maybe_codes":
            return {"name": label(details["column"]), "key": _as_key(details["column"]), "k": details["k"]}
        case "few_events":
            return {"events": details["events"], "count": details["coefficients"]}
        case "influential_rows":
            shown = details["rows"][:MOST_NAMED]
            more = [say("text.more", count=details["count"] - len(shown))] if details["count"] > len(shown) else []
            largest = numbers.number(details["max_cooks_distance"], 2)
            return {"count": details["count"], "rows": say.listing([*shown, *more]), "largest": largest}
        case "collinearity":
            inflation = max((value for value in details["terms"].values() if value is not None), default=None)
            return {"count": len(details["terms"]), "names": named(details["terms"]), "most": numbers.number(inflation)}
        case "extrapolation":
            prediction = say.quoted(details["prediction"])
            return {"count": details["rows"], "prediction": prediction, "names": named(details["columns"])}
        case "post_selection":
            return {"count": details["candidates"]}
        case "search_incomplete":
            return {"fits": details["fits"]}
        case "unseen_level":
            return {"count": details["rows"]}
        case "sparse_table":
            smallest = numbers.number(details["min_expected"], 2)
            return {"small": details["small"], "cells": details["cells"], "smallest": smallest}
        case "empty_margin":
            empty = (f"{label(name)} {say.quoted(level)}" for name, own in details["levels"].items() for level in own)
            return {"names": say.listing(empty, MOST_NAMED)}
        case "group_failed":
            return {"group": say.quoted(details["group"]), "cause": details["cause"]}
        case "merged_levels":
            merges = (" = ".join(map(say.quoted, [kept, *others])) for kept, others in details["merged"].items())
            return {"name": label(details["column"]), "merges": say.listing(merges, MOST_NAMED)}
    return {}


def _as_key(column: str) -> str:
    """A column's name as it can be typed into a spec. It has no backtick, which marks the spec's words in advice."""
    if re.fullmatch(r"\w[\w .]*", column):
        return column
    return json.dumps(column, ensure_ascii=False).replace("`", r"\x60")
