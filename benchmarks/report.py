"""A small HTML report from the command line beside R Markdown: cold, after an edit to its title, and unchanged."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import agree, best_time, show

HERE = Path(__file__).parent
GLMSPEC = [str(Path(sys.executable).with_name("glmspec")), "run", "--format", "html"]
R_MARKDOWN = ["Rscript", "-e", "rmarkdown::render('report.Rmd', quiet = TRUE)"]
REPEATS = 5


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file in ("analysis.yaml", "births.csv"):
            shutil.copy(HERE.parent / "example_projects/birthweight" / file, folder)
        shutil.copy(HERE / "report.Rmd", folder)
        spec = folder / "analysis.yaml"

        def run(command):
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)

        def cold():
            for made in (".glmspec-cache", "output"):
                shutil.rmtree(folder / made, ignore_errors=True)
            run(GLMSPEC)

        def retitled():
            spec.write_text(spec.read_text("utf-8").replace("title: ", "title: A ", 1), "utf-8")
            run(GLMSPEC)

        theirs, _ = best_time(lambda: run(R_MARKDOWN), REPEATS)
        ours = [best_time(work, REPEATS)[0] for work in (cold, retitled, lambda: run(GLMSPEC))]

        coefficients = json.loads((folder / "output/results.json").read_bytes())["models"]["risk"]["coefficients"]
        in_r = (folder / "coefficients.txt").read_text().split()
        agree(sorted(row["estimate"] for row in coefficients.values()), sorted(map(float, in_r)))
        pages = [(folder / name).read_text("utf-8") for name in ("output/report.html", "report.html")]
        tables = f"{pages[0].count('<table')} and {pages[1].count('<caption')}"
        figures = f"{pages[0].count('<figure')} and {len(re.findall('<img[^>]*data:image', pages[1]))}"

    note = f"({tables} tables, {figures} figures)"
    show("a small HTML report, nothing cached", ours[0], "R Markdown", theirs, 1, note)
    show("the same after an edit to its title", ours[1], "R Markdown", theirs, 3)
    show("the same with nothing changed", ours[2], "R Markdown", theirs, 10)


if __name__ == "__main__":
    main()
