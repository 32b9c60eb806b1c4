"""The report as a PDF, laid out by WeasyPrint."""

from __future__ import annotations

import gc
import io
import os
import platform
import sys
from contextlib import ExitStack, redirect_stdout, suppress
from typing import Any

from glmspec.errors import MachineError, Problem, SpecError
from glmspec.report.document import Document
from glmspec.report.typeface import FACES, font_file, font_rule
from glmspec.report.writers import Drawn
from glmspec.report.writers.look import Look
from glmspec.report.writers.page import Page

_INSTALL_PANGO = {
    "debian": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "sudo apk add pango",
    "suse": "sudo zypper install libpango-1_0-0",
    "darwin": "brew install pango",
    "win32": "install MSYS2 from www.msys2.org, and in its window run: pacman -S mingw-w64-x86_64-pango",
}


def write(document: Document, drawn: Drawn, look: Look) -> bytes:
    weasyprint = _weasyprint()
    fonts = "".join(font_rule(face, f"font:{face}") for face in FACES)
    page = str(Page(document, drawn, look, on_paper=True).render(fonts))
    try:
        return _laid_out(weasyprint, page)
    except Exception as error:
        # WeasyPrint stumbles over some CSS that browsers take.
        if not (look.stylesheet or look.templates):
            raise
        key = "stylesheet" if look.stylesheet else "templates"
        cause = f"The PDF can't be laid out with your {key} ({type(error).__name__}: {error})."
        fix = "Take rules out until it works. One inside @media screen { ... } applies to the HTML file only."
        raise SpecError(Problem(cause, fix, ("report", key))) from error


def _laid_out(weasyprint: Any, page: str) -> bytes:
    with ExitStack() as undo:
        # Layout makes millions of objects that live to its end, so looking for garbage among them only costs time.
        if gc.isenabled():
            gc.disable()
            undo.callback(gc.enable)
        # Where HarfBuzz can't cut the fonts down, fontTools does, and would stamp them with the time.
        if "SOURCE_DATE_EPOCH" not in os.environ:
            os.environ["SOURCE_DATE_EPOCH"] = "0"
            undo.callback(os.environ.pop, "SOURCE_DATE_EPOCH", None)
        return weasyprint.HTML(string=page, url_fetcher=_fetcher(weasyprint)).write_pdf(pdf_tags=True)


def _weasyprint() -> Any:
    try:
        # Without Pango it prints advice of its own.
        with redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError as error:
        cause = "The PDF needs Pango, a library for setting text, which this computer lacks."
        raise MachineError(Problem(cause, f"To install it: {_install_line()}")) from error
    return weasyprint


def _install_line() -> str:
    systems = [sys.platform]
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        systems += [release["ID"], *release.get("ID_LIKE", "").split()]
    return next((_INSTALL_PANGO[system] for system in systems if system in _INSTALL_PANGO), _INSTALL_PANGO["debian"])


def _fetcher(weasyprint: Any) -> Any:
    """WeasyPrint would otherwise embed any file or web page that the HTML names."""
    fonts = {f"font:{face}": font_file(face) for face in FACES}

    class OnlyWhatIsInside(weasyprint.urls.URLFetcher):
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in fonts:
                return weasyprint.urls.URLFetcherResponse(url, fonts[url].read_bytes())
            return super().fetch(url, headers)

    return OnlyWhatIsInside(allowed_protocols=["data"])
