import json

import numpy as np

from glmspec.runner.results import SECTIONS, finished, public, to_json

EMPTY = {section: {} for section in SECTIONS}


def test_numbers_are_strict_json_with_twelve_digits():
    result = finished({"a": [1 / 3, float("nan"), -float("inf"), -0.0], "b": np.array([2 / 3]), "c": np.int64(2**60)})
    assert json.dumps(result) == f'{{"a": [0.333333333333, null, null, 0.0], "b": [0.666666666667], "c": {2**60}}}'


def test_details_go_but_whatever_a_user_named_so_stays():
    def model():
        return {"details": {}, "coefficients": {"details": {"estimate": 1}}, "tests": {"details": {"details": {}}}}

    kept = {"coefficients": {"details": {"estimate": 1}}, "tests": {"details": {}}}
    results = EMPTY | {"models": {"details": model() | {"full": model(), "groups": {"details": model()}}}}
    assert public(results)["models"] == {"details": kept | {"full": kept, "groups": {"details": kept}}}


def test_the_file_is_indented_utf8():
    assert '\n    "größe": {}\n' in to_json(EMPTY | {"data": {"größe": {}}}).decode()
