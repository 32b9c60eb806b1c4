"""A small made-up analysis that the tests of the runner and the commands edit and run."""

import json
import os
import random
import shutil
import sys

from glmspec.runner.build import refresh
from glmspec.runner.project import Project

SPEC = """\
title: Doses
data: trial.csv
models:
  risk:
    response: ill
    family: binomial
    covariates: [dose]
    checks: false
  size:
    response: weight
    family: gaussian
    covariates: [dose, site]
    checks: false
    predict:
      all: {data: trial}
"""


def trial(rows=60, seed=1):
    draw = random.Random(seed)
    lines = ["ill,weight,dose,site,note"]
    for row in range(rows):
        dose = row % 10 + 10
        ill = int(draw.random() < (dose - 9) / 11)
        lines.append(f"{ill},{50 + dose + draw.gauss(0, 3):.2f},{dose},{'north' if row % 3 else 'south'},n{row}")
    return "\n".join(lines) + "\n"


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Study:
    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "output"
        self.cache = folder / ".glmspec-cache"
        folder.mkdir(exist_ok=True)
        (folder / "analysis.yaml").write_text(SPEC)
        (folder / "trial.csv").write_text(trial())

    def edit(self, old, new, file="analysis.yaml"):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new, 1))

    def append(self, text):
        (self.folder / "analysis.yaml").write_text((self.folder / "analysis.yaml").read_text() + text)

    def set_cell(self, row, column, value):
        file = self.folder / "trial.csv"
        lines = [line.split(",") for line in file.read_text().splitlines()]
        lines[row][lines[0].index(column)] = value
        file.write_text("".join(",".join(line) + "\n" for line in lines))

    def run(self, **options):
        return refresh(Project.at(self.folder, **options))

    def outputs(self):
        return files_in(self.out)

    def results(self):
        return json.loads((self.out / "results.json").read_bytes())

    def uncached_outputs(self):
        out = self.folder / "uncached"
        self.run(out=out, no_cache=True)
        files = files_in(out)
        shutil.rmtree(out)
        return files


def in_child(work):
    """Starts `work` in a copy of this process, which has all imports done. It exits with what `work` returns."""
    child = os.fork()
    if child == 0:
        status = 99
        try:
            status = work()
        finally:
            os._exit(status if isinstance(status, int) else 0)
    return child


def exit_status(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def before_each_write(action):
    """From now on, calls action(count, path) before this process creates, renames or removes any file."""
    count = 0

    def hook(event, arguments):
        nonlocal count
        opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if opens_to_write or event in ("os.rename", "os.mkdir", "os.remove"):
            count += 1
            action(count, str(arguments[0]))

    sys.addaudithook(hook)
