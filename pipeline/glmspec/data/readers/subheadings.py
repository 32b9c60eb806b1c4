"""Rows of units or question texts under the column names, which must not count as observations."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from glmspec.data.cells import missing_words
from glmspec.data.dates import reading_of
from glmspec.data.readers.body import Body, Row, filled_in, left_out, text_at
from glmspec.data.readers.header import extent
from glmspec.data.spelling import is_number, means_no_value, quoted
from glmspec.data.total_words import is_named_in
from glmspec.errors import DataError, Place, Problem

MOST_SUBHEADINGS = 3
# Different words over so many columns of numbers are no excuses for missing values.
CONVINCING_WORDS = 3

_BASE = r"(?:[kcdmµμunp]?(?:g|m|l|s|mol|Pa|J|W|V|Hz|U|IU)[²³23]?|h|d|t|ha|min|1)"
_UNIT = re.compile(
    rf"\[.*\]|\(.*\)|(?:in )?(?:[%‰€$£]|°[CF]?|{_BASE}(?: ?/ ?\w+)*|mmHg|bpm|pp[mb]|kcal|lbs?|ft[²³]?|in|mph|EUR|USD"
    r"|(?:year|yr|month|week|day|hour|minute|second)s?|Jahre|Monate|Wochen|Tage|Stunden|count|Anzahl)",
    re.IGNORECASE,
)
# For a number without a unit, or as a rule under the names.
_DASHES = re.compile(r"[-–—=]+")
# Qualtrics writes the questions, and under them this. SurveyMonkey writes the kind of each answer.
_IMPORT_ID = re.compile(r'\{"ImportId":')
_ANSWER_KINDS = ("Response", "Open-Ended Response")


def subheadings(body: Body, names: Sequence[str], used: Mapping[str, int]) -> list[dict[str, Any]]:
    """The rows to leave out, at the top of the body. One that may as well be an observation is an error."""
    records = [(line, row) for line, row in body.sample if extent(row)]
    found = []
    for at, (line, row) in enumerate(records[: 0 if body.source.wide else MOST_SUBHEADINGS]):
        below = [other for _, other in records[at + 1 :]]
        words = _own_words(body, row, below)
        if not words or list(words.values()) == [name for name in names if name]:
            break
        over_numbers = [word for index, word in words.items() if body.holds_numbers(below, index)]
        is_question = any(_IMPORT_ID.match(text_at(other, 0)) for other in below[:1])
        if not is_question and not _is_certain(list(words.values()), over_numbers):
            if any(re.match(r"\W*[^\W\d]", word) for word in over_numbers):
                raise _doubtful(over_numbers[0], Place(body.name, line))
            break
        _refuse_shared_name(words, names, used, Place(body.name, line))
        found.append(left_out(line, row, "note"))
    return found


def _own_words(body: Body, row: Row, below: Sequence[Row]) -> dict[int, str]:
    """Nothing, if the row has a number, a date, or a level of the rows below."""
    texts = {index: text_at(row, index) for index in filled_in(row)}
    absent = missing_words(body.source)
    words = {i: w for i, w in texts.items() if w not in absent and (_UNIT.fullmatch(w) or not means_no_value(w))}
    if all(_DASHES.fullmatch(text) and text not in absent for text in texts.values()):
        words = texts
    is_value = any(
        is_number(word)
        or reading_of(word)
        or is_named_in(body.source, word)
        or any(text_at(other, index) == word for other in below[MOST_SUBHEADINGS - 1 :] or below)
        for index, word in words.items()
    )
    return {} if is_value or not below else words


def _is_certain(words: Sequence[str], over_numbers: Sequence[str]) -> bool:
    return (
        any(_IMPORT_ID.match(word) for word in words)
        or (len(words) > 1 and any(word in _ANSWER_KINDS for word in words))
        or (bool(over_numbers) and all(_UNIT.fullmatch(word) or _DASHES.fullmatch(word) for word in over_numbers))
        or (len(words) > 1 and all(word[0] + word[-1] in ("[]", "()") for word in words))
        or len({word for word in over_numbers if word[0].isalpha() or _UNIT.fullmatch(word)})
        >= max(CONVINCING_WORDS, len(over_numbers) / 2)
    )


def _doubtful(word: str, place: Place) -> DataError:
    cause = f"This row has {quoted(word)} where the others have numbers, so it may hold units or a second heading."
    fix = (
        f"If so, delete it. If it is an observation, correct the cell or add {quoted(word)} to the source's `missing`."
    )
    return DataError(Problem(cause, fix, place))


def _refuse_shared_name(words: Mapping[int, str], names: Sequence[str], used: Mapping[str, int], place: Place) -> None:
    """A question with several items has its name over the first item only."""
    for name, index in used.items():
        if index in words and index + 1 in words and not any(names[index + 1 : index + 2]):
            items = f"{quoted(words[index])} and {quoted(words[index + 1])}"
            cause = f"The name {quoted(name)} stands over several columns, which this row calls {items}."
            raise DataError(Problem(cause, "Give each of these columns a name of its own in the row of names.", place))
