"""After any sequence of edits, a run with the cache gives the same bytes as one without."""

import io
import shutil
import tempfile
from pathlib import Path

import yaml
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from PIL import Image
from small_study import SPEC, Study

SPEC_EDITS = {
    ("title",): ["Doses", "Other doses"],
    ("level",): [0.95, 0.9],
    ("data", "trial", "filter"): ["dose > 0", "dose < 18"],
    ("data", "trial", "derive", "extra"): ["dose^2", "log(dose)"],
    ("data", "trial", "columns", "dose", "label"): ["Dose", "Daily dose"],
    ("data", "trial", "columns", "site", "reference"): ["north", "south"],
    ("models", "risk", "link"): ["logit", "probit"],
    ("models", "risk", "description"): ["One", "Two"],
    ("models", "risk", "covariates"): [["dose"], ["extra"], ["site", "weight"]],
    ("models", "size", "standard_errors"): ["model", "hc3"],
    ("report", "language"): ["en", "de"],
}


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.study = Study(Path(tempfile.mkdtemp()))
        self.folder = self.study.folder
        self.spec = yaml.safe_load(SPEC) | {
            "data": {"trial": {"path": "trial.csv", "derive": {"extra": "dose^2"}}},
            "report": {"logo": "logo.png", "stylesheet": "own.css", "templates": "templates"},
        }
        (self.folder / "templates").mkdir()
        self.edit_spec((("title",), "Doses"))
        self.edit_logo("red")
        self.edit_look("own.css", 1)
        self.edit_look("templates/footer.html", 1)

    def teardown(self):
        shutil.rmtree(self.folder)

    @rule(edit=st.sampled_from([(path, value) for path, values in SPEC_EDITS.items() for value in values]))
    def edit_spec(self, edit):
        (*parents, key), value = edit
        record = self.spec
        for parent in parents:
            record = record.setdefault(parent, {})
        record[key] = value
        (self.folder / "analysis.yaml").write_text(yaml.safe_dump(self.spec, sort_keys=False))

    @rule(row=st.integers(1, 3), column=st.sampled_from(["weight", "dose", "note"]), value=st.sampled_from(["", "12"]))
    def edit_data(self, row, column, value):
        self.study.set_cell(row, column, value)

    @rule(colour=st.sampled_from(["red", "blue"]))
    def edit_logo(self, colour):
        image = io.BytesIO()
        Image.new("RGB", (8, 8), colour).save(image, "png")
        (self.folder / "logo.png").write_bytes(image.getvalue())

    @rule(file=st.sampled_from(["own.css", "templates/footer.html", "templates/title.html"]), number=st.integers(1, 2))
    def edit_look(self, file, number):
        (self.folder / file).write_text(f"p {{ order: {number} }}")

    @invariant()
    def cached_equals_uncached(self):
        self.study.run()
        assert self.study.outputs() == self.study.uncached_outputs()


def test_each_kind_of_edit_once():
    """A few random sequences alone may leave out a kind."""
    machine = Edits()
    edits = [
        *((machine.edit_spec, (path, values[1])) for path, values in SPEC_EDITS.items()),
        (machine.edit_data, 1, "weight", "12"),
        (machine.edit_data, 2, "dose", ""),
        (machine.edit_logo, "blue"),
        (machine.edit_look, "own.css", 2),
        (machine.edit_look, "templates/footer.html", 2),
        (machine.edit_look, "templates/title.html", 1),
    ]
    try:
        machine.cached_equals_uncached()
        for edit, *arguments in edits:
            before = machine.study.outputs()
            edit(*arguments)
            machine.cached_equals_uncached()
            assert machine.study.outputs() != before, arguments
    finally:
        machine.teardown()


TestEdits = Edits.TestCase
TestEdits.settings = settings(
    max_examples=3, stateful_step_count=10, deadline=None, derandomize=True, database=None, phases=[Phase.generate]
)
