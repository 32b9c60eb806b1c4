"""The top level of a spec, and its tables, summaries and report."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import Field

from glmspec.findings import CODES
from glmspec.formats import FIGURE_FORMATS, PAPERS, REPORT_FORMATS
from glmspec.spec.fields import Named, PathText, Prose, Several, Share, Text, Words, whole_number, word
from glmspec.spec.model import Model, Terms
from glmspec.spec.record import Record
from glmspec.spec.source import Sources

LANGUAGES = sorted(file.stem for file in Path(import_module("glmspec.reports").__path__[0]).glob("*.toml"))


class ContingencyTable(Record):
    """Counts of the combinations of several categories, with tests of their association."""

    noun: ClassVar = "a table"
    advice: ClassVar = {
        **dict.fromkeys(("rows", "columns", "variables"), "List the categories under `factors`."),
        **dict.fromkeys(("frequency", "weights"), "Write `count` for the column of counts."),
    }

    description: Prose = Field(default=None, description="What this table asks, for the report. Markdown works.")
    data: Text = Field(default="", description="The name of the source. Needed only if there are several.")
    factors: Several[Text] = Field(description="Two or more categories to cross, such as `[treatment, outcome]`.")
    count: Text | None = Field(
        default=None, description="The column of counts. Without it, each row is one observation."
    )
    sampling: Annotated[str, word("sampling scheme", ("multinomial", "poisson"))] = Field(
        default="multinomial", description="`multinomial` if the total was fixed beforehand, `poisson` if it was not."
    )
    models: Named[Terms] = Field(
        default={},
        description="Log-linear models, each as a name and its highest terms: `no_bias: [Admit:Dept, Gender:Dept]`.",
    )
    selection: Annotated[str, word("criterion for a table", ("aic", "bic", "lr"))] | None = Field(
        default=None,
        description="`aic`, `bic` or `lr`: drops associations one by one, to find a simple model that fits.",
    )


class Summary(Record):
    """A table that describes the sample."""

    noun: ClassVar = "a summary"
    advice: ClassVar = {"variables": "Write `columns`.", "group": "Write `by`."}

    description: Prose = Field(default=None, description="A note on this summary, for the report. Markdown works.")
    data: Text = Field(default="", description="The name of the source. Needed only if there are several.")
    columns: Several[Text] = Field(description="The columns to describe, such as `[age, sex]`.")
    by: Text | None = Field(default=None, description="A category. Each of its levels is also described by itself.")


class Report(Record):
    """What the report looks like."""

    noun: ClassVar = "`report`"

    formats: Words[Annotated[str, word("report format", REPORT_FORMATS, {"word": "docx", "excel": "xlsx"})]] = Field(
        default=["html"],
        description="The files to write: any of " + ", ".join(f"`{name}`" for name in REPORT_FORMATS) + ".",
    )
    language: Annotated[str, word("language", LANGUAGES, {"english": "en", "german": "de", "deutsch": "de"})] = Field(
        default="en", description="The report's language: `en` for English, `de` for German."
    )
    paper: Annotated[str, word("paper size", PAPERS)] = Field(
        default="a4", description="The page size: " + ", ".join(f"`{name}`" for name in PAPERS) + "."
    )
    logo: PathText | None = Field(default=None, description="An image file to show above the title.")
    stylesheet: PathText | None = Field(default=None, description="A CSS file with your own fonts and colours.")
    templates: PathText | None = Field(
        default=None, description="A folder of templates. Each file in it replaces the built-in one of the same name."
    )
    figures: Words[Annotated[str, word("figure format", FIGURE_FORMATS)]] = Field(
        default=[], description="Also saves each figure as a file: `svg`, `png` or both."
    )


class Spec(Record):
    """An analysis for glmspec: the data, the models and tables, and the report."""

    noun: ClassVar = "the top level"

    title: Prose = Field(default=None, description="The report's title.")
    author: Prose = Field(default=None, description="Who did the analysis.")
    description: Prose = Field(default=None, description="The report's opening text. Markdown works, HTML does not.")
    data: Sources = Field(
        description="The data file, such as `births.csv`. For several, or to prepare one, give each source a name."
    )
    models: Named[Model] = Field(default={}, description="Regression models, each under a name of your choice.")
    comparisons: Named[Several[Text]] = Field(
        default={}, description="Models of one response to set side by side, as `name: [first, second]`."
    )
    tables: Named[ContingencyTable] = Field(
        default={}, description="Contingency tables, each under a name of your choice."
    )
    summaries: Named[Summary] = Field(default={}, description="Descriptive tables, each under a name of your choice.")
    level: Share = Field(default=0.95, description="The confidence level of all intervals.")
    seed: Annotated[int, whole_number(0)] = Field(
        default=1, description="Fixes everything random, so that each run gives the same result."
    )
    fail_on: Words[Annotated[str, word("finding", CODES)]] = Field(
        default=[],
        description="Findings, such as `separation`, that make the run end with status 1 after writing its outputs.",
    )
    report: Report = Field(default=Report(), description="The report's formats, language and look.")
