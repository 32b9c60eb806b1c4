"""The code that computes and renders: ours by its content, the libraries' by their versions."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import glmspec.reports
from glmspec.runner.digests import digest

NAMED_IN_REPORTS = ("numpy", "scipy", "pandas")
LIBRARIES = (
    *NAMED_IN_REPORTS,
    *("pyarrow", "python_calamine", "pyreadstat", "sqlalchemy", "charset_normalizer", "pydantic", "pyyaml"),
    *("matplotlib", "pillow", "fonttools", "jinja2", "markdown_it_py", "weasyprint", "python_docx", "xlsxwriter"),
)


@cache
def _library_versions() -> dict[str, str]:
    # Importing importlib.metadata would take longer than the rest of a run with nothing to do.
    found: dict[str, str] = {}
    for folder in sys.path:
        with contextlib.suppress(OSError), os.scandir(folder or ".") as entries:
            for entry in entries:
                stem, _, suffix = entry.name.rpartition(".")
                name, _, version = stem.lower().partition("-")
                if suffix in ("dist-info", "egg-info") and name in LIBRARIES:
                    found.setdefault(name, version)
    return dict(sorted(found.items()))


def reported_versions() -> dict[str, str]:
    libraries = {name: version for name, version in _library_versions().items() if name in NAMED_IN_REPORTS}
    return {"glmspec": glmspec.__version__, "python": sys.version.split()[0], **libraries}


@cache
def release() -> str:
    """Tells apart two states of the code that have the same version number."""
    ours = hashlib.sha256()
    for package in (glmspec, glmspec.reports):
        for folder, subfolders, names in os.walk(package.__path__[0]):
            # A wheel has these last two inside the package, and a checkout beside it.
            subfolders[:] = sorted(set(subfolders) - {"__pycache__", "reports", "specs"})
            for name in sorted(name for name in names if not name.startswith(".")):
                ours.update(name.encode() + Path(folder, name).read_bytes())
    return f"{glmspec.__version__} ({ours.hexdigest()[:16]})"


@cache
def code_digest() -> str:
    return digest([release(), _library_versions(), sys.version, sys.platform])
