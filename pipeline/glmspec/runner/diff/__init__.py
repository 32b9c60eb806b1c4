"""What changed between two results."""

from glmspec.runner.diff.change import Change
from glmspec.runner.diff.changes import changes_between
from glmspec.runner.diff.stored import read_pair, read_results
from glmspec.runner.diff.text import as_markdown, as_text

__all__ = ["Change", "as_markdown", "as_text", "changes_between", "read_pair", "read_results"]
