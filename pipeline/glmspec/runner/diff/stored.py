"""Reading results that were written earlier: from a file, a folder or a git revision."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path

from glmspec.errors import DataError, MachineError, Problem
from glmspec.runner.project import OUT_NAME, SPEC_NAME
from glmspec.runner.results import FILE_NAME, FORMAT, SECTIONS, Record


def read_results(file: Path) -> Record:
    if not file.is_file():
        raise DataError(Problem(f"There is no {file}.", "`glmspec run` writes it; commit it with the spec."))
    return _parsed(file.read_bytes(), str(file))


def read_pair(old: str, new: str | None, where: Path) -> tuple[Record, Record]:
    """A revision alone means the file that the other side names, or else the one of the project at `where`."""
    new = os.fspath(where) if new is None else new
    file = _results_file(next((Path(side) for side in (new, old) if os.path.lexists(side)), where))
    return _read(old, file), _read(new, file)


def _results_file(path: Path) -> Path:
    if path.suffix in (".yaml", ".yml"):
        return path.parent / OUT_NAME / FILE_NAME
    if not path.is_dir():
        return path
    is_project = (path / SPEC_NAME).exists() or not (path / FILE_NAME).exists()
    return path / OUT_NAME / FILE_NAME if is_project else path / FILE_NAME


def _read(side: str, file: Path) -> Record:
    if os.path.lexists(side) or (side.endswith(".json") and ":" not in side):
        return read_results(_results_file(Path(side)))
    # The output folder itself may not exist in the working copy.
    folder = Path() if ":" in side else next(parent for parent in file.absolute().parents if parent.is_dir())
    name = side if ":" in side else f"{side}:./{file.absolute().relative_to(folder).as_posix()}"
    try:
        shown = subprocess.run(["git", "cat-file", "blob", "--end-of-options", name], cwd=folder, capture_output=True)
    except FileNotFoundError:
        raise MachineError(Problem(f'"{side}" is no file, and git is not installed.', "Name two files.")) from None
    if shown.returncode:
        said = shown.stderr.decode(errors="replace").strip().removeprefix("fatal: ").partition("\n")[0].rstrip(".")
        cause = f'"{side}" is neither a file nor a git revision that holds {file} (git says: {said}).'
        raise DataError(Problem(cause, "Name a results.json, a project's folder, or a revision such as HEAD or main."))
    return _parsed(shown.stdout, side)


def _parsed(content: bytes, name: str) -> Record:
    fix = "If a merge or an edit has damaged it, `glmspec run` writes it anew."
    try:
        results = json.loads(content, parse_constant=_refuse)
    except (ValueError, RecursionError) as error:
        raise DataError(Problem(f"{name} is not JSON: {error}.", fix)) from None
    if not isinstance(results, dict) or not isinstance(results.get("format"), int):
        raise DataError(Problem(f"{name} does not hold glmspec's results.", fix))
    if results["format"] > FORMAT:
        raise DataError(Problem(f"{name} was written by a later glmspec.", "Install that version."))
    for section in SECTIONS:
        entries = results.get(section, {})
        if not isinstance(entries, dict) or not all(map(_is_entry, entries.values())):
            raise DataError(Problem(f'"{section}" in {name} is not as glmspec writes it.', fix))
    return results


def _is_entry(entry: object) -> bool:
    findings = entry.get("findings", []) if isinstance(entry, dict) else None
    return isinstance(findings, list) and all(isinstance(finding, dict) and "code" in finding for finding in findings)


def _refuse(constant: str) -> None:
    raise ValueError(f"it holds {constant}")
