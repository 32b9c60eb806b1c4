"""The report as a Word document, with real headings, lists, captions and tables."""

from __future__ import annotations

import io
import zipfile
from datetime import datetime

import docx
from docx.oxml import parse_xml
from docx.shared import Mm

from glmspec.report.document import Document
from glmspec.report.text import plain
from glmspec.report.writers import Drawn
from glmspec.report.writers.look import Look
from glmspec.report.writers.word.body import Body
from glmspec.report.writers.word.styles import numbering_xml, styles_xml
from glmspec.report.writers.word.xml import NAMESPACES, field, paragraph, run

# The file must have dates, and today's would make each one differ.
_CREATED = datetime(2000, 1, 1)
_LONGEST_PROPERTY = 255


def write(document: Document, drawn: Drawn, look: Look) -> bytes:
    file = docx.Document()
    _set_page(file, document, look)
    body = Body(file.part, document, drawn, look)
    # Moving a long table into another tree takes lxml quadratic time, so the page settings move instead.
    content = parse_xml(f"<w:document {NAMESPACES}><w:body>{body.xml()}</w:body></w:document>")
    content.body.append(file.element.body.sectPr)
    file.part._element = content
    file.styles.element[:] = parse_xml(styles_xml(document.language, look))
    file.part.numbering_part.element[:] = parse_xml(numbering_xml(body.lists))
    for setting in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        # Otherwise Word opens the file in its mode for old documents.
        setting.set(docx.oxml.ns.qn("w:val"), "15")
    for name, relation in list(file.part.rels.items()):
        if relation.reltype.endswith("stylesWithEffects"):
            del file.part.rels[name]
    package = file.part.package
    for name, relation in list(package.rels.items()):
        if relation.reltype.endswith("thumbnail"):
            del package.rels[name]
    properties = file.core_properties
    properties.title = plain(document.title)[:_LONGEST_PROPERTY]
    properties.author = plain(document.author)[:_LONGEST_PROPERTY]
    properties.language, properties.comments = document.language, ""
    properties.created = properties.modified = _CREATED
    saved = io.BytesIO()
    file.save(saved)
    return _undated(saved)


def _set_page(file: docx.document.Document, document: Document, look: Look) -> None:
    section, words = file.sections[0], document.words
    section.page_width, section.page_height = map(Mm, look.paper)
    section.left_margin = section.right_margin = Mm(look.margin)
    section.top_margin = section.bottom_margin = Mm(22)
    section.different_first_page_header_footer = True
    page = run(f"{words.page} ") + field("PAGE", "1") + run(f" {words.of} ") + field("NUMPAGES", "1")
    footer = paragraph(run(plain(document.footer)) + "<w:r><w:tab/></w:r>" + page, "Footer")
    title = plain(document.title)
    header = paragraph(run(title if len(title) < 120 else title[:117] + "…"), "Header")
    for part, content in ((section.header, header), (section.footer, footer), (section.first_page_footer, footer)):
        part._element[:] = parse_xml(f"<w:body {NAMESPACES}>{content}</w:body>")


def _undated(saved: io.BytesIO) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            target.writestr(zipfile.ZipInfo(name), source.read(name), method)
    return file.getvalue()
