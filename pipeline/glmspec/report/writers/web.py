"""The report as one HTML file."""

from __future__ import annotations

import re

from glmspec.report.document import Document
from glmspec.report.typeface import FACES, font_rule
from glmspec.report.writers import Drawn
from glmspec.report.writers.look import Look
from glmspec.report.writers.page import Page

# Whatever a user's template says, the browser loads nothing and runs nothing.
POLICY = (
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:\">"
)
_OPENING = re.compile(r"(\s*<!doctype[^>]*>)?(\s*<html\b[^>]*>)?(\s*<head\b[^>]*>)?", re.IGNORECASE)


def write(document: Document, drawn: Drawn, look: Look) -> bytes:
    page = str(Page(document, drawn, look, on_paper=False).render("".join(map(font_rule, FACES))))
    return _OPENING.sub(lambda opening: f'{opening[0]}\n<meta charset="utf-8">\n{POLICY}', page, count=1).encode()
