"""`glmspec init --ci`: a workflow for the analysis in the current folder."""

from __future__ import annotations

import importlib.metadata
import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from glmspec import __version__
from glmspec.errors import MachineError, Problem
from glmspec.runner.project import spec_file

FILES = {"github": ".github/workflows/glmspec.yml", "gitlab": ".gitlab-ci.yml"}
VENDORED = f"vendor/glmspec-{__version__}-py3-none-any.whl"


def write_workflow(service: str, source: str | None) -> str:
    """Returns what to tell the user."""
    folder = spec_file(Path()).absolute().parent
    root = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    source = source or _where_ours_came_from() or VENDORED
    project = folder.relative_to(root).as_posix()
    _require_usable(source, project)
    values = {"PROJECT": project, "SOURCE": source}
    template = (Path(__file__).parent / f"{service}.yml").read_text(encoding="utf-8")
    text = re.sub('"(PROJECT|SOURCE)"', lambda found: json.dumps(values[found[1]], ensure_ascii=False), template)
    target = root / FILES[service]
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with target.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise MachineError(Problem(f"{target} exists, and was left as it is.", "Rename or delete it first.")) from None
    lines = [f"Wrote {target}.", "Commit it with analysis.yaml, the data and output/results.json."]
    if "://" not in source and not (root / source).exists():
        lines.append(
            f"It installs glmspec from {source}, which is not there yet: run `make wheel` in glmspec's own folder, "
            "and commit a copy of the file from dist/ there. Or set GLMSPEC_SOURCE in the workflow to a git URL."
        )
    return "\n".join(lines)


def _require_usable(source: str, project: str) -> None:
    fix = "Give a URL such as git+https://HOST/PATH.git@TAG, or the path of a wheel in your repository."
    # A bare name would make pip fetch whatever package has that name on PyPI.
    if "://" not in source and not source.endswith(".whl"):
        raise MachineError(Problem(f'"{source}" is neither a URL nor a wheel.', fix))
    url = urlsplit(source)
    if url.password or (url.username and "http" in url.scheme):
        cause = "The URL holds a password or token, which would be committed with the workflow."
        raise MachineError(Problem(cause, "Leave it out, and give the workflow access through a secret."))
    if "$" in source + project:
        cause = "A workflow would read the $ in this folder's name or in the source as a variable."
        raise MachineError(Problem(cause, "Use a name without it."))


def _where_ours_came_from() -> str | None:
    """The repository and commit that this glmspec was installed from, if others can reach it."""
    origin = json.loads(importlib.metadata.distribution("glmspec").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if "vcs_info" not in origin or url.scheme != "https":
        return None
    return f"git+https://{url.netloc.rpartition('@')[2]}{url.path}@{origin['vcs_info']['commit_id']}"
