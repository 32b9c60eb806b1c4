"""The schema and the reference page follow from the keys' descriptions."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from glmspec.errors import SpecError
from glmspec.spec import load_spec
from glmspec.spec.record import Record
from glmspec.spec.reference import RECORDS, reference_text
from glmspec.spec.schema import SCHEMA_FILE, schema_text

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads(schema_text())
STALE = "Run: python -m glmspec.spec.reference"
MODEL = "data: a.csv\nmodels:\n  m:\n    response: y\n    family: Poisson\n"


def fits_schema(text):
    return jsonschema.Draft7Validator(SCHEMA).is_valid(json.loads(json.dumps(yaml.safe_load(text), default=str)))


def test_the_committed_files_are_current():
    assert (ROOT / "specs" / SCHEMA_FILE).read_text(encoding="utf-8") == schema_text(), STALE
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == reference_text(), STALE


def test_every_key_is_described_on_the_reference_page():
    assert {record for _, _, record in RECORDS} == set(Record.__subclasses__())
    assert all(field.description for _, _, record in RECORDS for field in record.model_fields.values())


def test_the_schema_is_valid_and_accepts_the_examples():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for file in [*ROOT.glob("example_projects/*/analysis.yaml"), *ROOT.glob("specs/*.yaml")]:
        assert fits_schema(file.read_text(encoding="utf-8")), file


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ("data: {path: a.csv, missing: -99, columns: {x: category, y: }}\nreport:", True),
        ("data: {a: a.csv, b: {path: b.csv}}\nreport: {formats: 'html, pdf', paper: A4}\nlevel: 95e-2", True),
        (MODEL + "    covariates: [poly(x, 3), 2010, no]\n    candidates: z\n    selection: AIC", True),
        (MODEL + "    candidates: z\n    selection: {criterion: cv, folds: {group: id}, keep: all}", True),
        (MODEL + "    predict: {p: {at: {x: 1}}}\n    standard_errors: {cluster: id}\n    checks: no", True),
        (MODEL + "    covarites: x", False),
        (MODEL + "    link: probbit", False),
        (MODEL + "    candidates: z\n    selection: {criterion: cv, folds: 1}", False),
        (MODEL + "level: 95", False),
        ("data: {a: {path: a.csv, shet: x}}", False),
        ("title: No data", False),
    ],
)
def test_the_schema_agrees_with_the_loader(write, text, is_valid):
    assert fits_schema(text) == is_valid
    try:
        load_spec(write("a.yaml", text))
    except SpecError:
        assert not is_valid
    else:
        assert is_valid
