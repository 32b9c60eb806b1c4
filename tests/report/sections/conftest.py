import copy
import textwrap

import pytest

from glmspec.report import build_document, terminal_summary
from glmspec.report.document import Callout, Equation, Facts, Items, Paragraph, Section, Table, walk
from glmspec.report.text import plain
from glmspec.runner.analysis import Analysis


def read(text):
    return plain(text).replace("\u00a0", " ")


def prose(blocks):
    for block in walk(blocks):
        match block:
            case Section(title=text) | Paragraph(text=text):
                yield read(text)
            case Callout():
                yield read([block.title, ". ", block.text])
            case Items():
                yield from map(read, block.items)
            case Equation():
                yield " ".join([read(block.left), "=", *map(read, block.right)])
            case Facts():
                yield from (read([name, ": ", value]) for name, value in block.pairs)
            case Table():
                yield from map(read, [block.caption, *block.notes])


class Report:
    """A report as a reader sees it."""

    def __init__(self, path):
        analysis = Analysis(path)
        self.spec, self.results, self.provenance = analysis.spec, analysis.compute().result, analysis.provenance()
        self.document = build_document(self.spec, self.results, self.provenance)

    def in_language(self, language):
        spec = self.spec.model_copy(update={"report": self.spec.report.model_copy(update={"language": language})})
        other = copy.copy(self)
        other.document = build_document(spec, self.results, self.provenance)
        return other

    def part(self, id):
        [found] = [block for block in walk(self.document.blocks) if getattr(block, "id", None) == id]
        return found

    def text(self, id="summary"):
        return "\n".join(prose([self.part(id)]))

    def heads(self, id):
        return [read(column.head) for column in self.part(id).columns]

    def rows(self, id):
        table = self.part(id)
        return [[read(cell.text) for cell in row.filled(len(table.columns))] for row in table.rows]

    @property
    def terminal(self):
        return terminal_summary(self.spec, self.results)


@pytest.fixture(scope="session")
def example(repository):
    made = {}

    def report_of(name):
        if name not in made:
            made[name] = Report(repository / "example_projects" / name / "analysis.yaml")
        return made[name]

    return report_of


@pytest.fixture
def report(write, repository):
    """report(spec) runs a spec beside the data file of the examples that it names."""

    def run(spec):
        for file in (repository / "example_projects").glob("*/*.csv"):
            if file.name in spec:
                write(file.name, file.read_bytes())
        return Report(write("analysis.yaml", textwrap.dedent(spec)))

    return run
