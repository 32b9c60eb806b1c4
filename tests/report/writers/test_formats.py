"""Each format, read back by a program that didn't write it."""

import io
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import cache
from html import unescape

import docx
import openpyxl
import pytest
from report.writers import samples
from report.writers.samples import HOSTILE, written

from glmspec.formats import REPORT_FORMATS
from glmspec.report import document as d
from glmspec.report.figures import draw
from glmspec.report.writers import WRITERS, figure_files
from glmspec.report.writers.grid import grid


@cache
def sample(format):
    return written(format, samples.every_block())


@pytest.fixture
def poppler(tmp_path, unavailable):
    def run(program, pdf, *options):
        if not shutil.which(program):
            unavailable("poppler-utils")
        (tmp_path / "a.pdf").write_bytes(pdf)
        command = [program, *options, tmp_path / "a.pdf", *["-"] * (program == "pdftotext")]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return run


def test_every_format_has_a_writer():
    assert tuple(WRITERS) == REPORT_FORMATS


def test_bytes_are_the_same_in_another_process_at_another_time(tmp_path, repository, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    expected = {format: sample(format) for format in REPORT_FORMATS}
    script = f"""
import pathlib, sys
from report.writers.samples import *
for format in {REPORT_FORMATS}:
    pathlib.Path(sys.argv[1], format).write_bytes(written(format, every_block()))
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], cwd=repository / "tests", check=True)
    assert [format for format in REPORT_FORMATS if (tmp_path / format).read_bytes() != expected[format]] == []


def test_html_shows_text_as_typed():
    page = sample("html").decode()
    assert "<script" not in page
    cells = [unescape(cell) for cell in re.findall(r'<th scope="row"[^>]*>([^<]*)<', page)]
    assert set(HOSTILE) <= set(cells)
    assert "&lt;b&gt;risk&lt;/b&gt;" in page
    assert r"a\x1b" in page


def test_ids_are_unique_and_every_link_has_its_target():
    twins = [d.Section("Report", [samples.ratio_table(["a"])] * 2) for _ in range(3)] + [d.Section("report 2", [])]
    page = written("html", d.Document("Twins", twins)).decode()
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(ids)
    assert re.findall(r"<b>Table (\d)", page) == list("123456")


def test_markdown_brings_in_no_image_script_or_file():
    source = "![a cat](cat.png) [x](file:///notes.txt) [y](javascript:alert(1)) [z](https://example.org) <img src=a>"
    body = written("html", d.Document("T", [d.Markdown(source)])).decode().partition("<main")[2]
    assert re.findall(r"<(?:img|a)\b[^>]*>", body) == ['<a href="https://example.org">']
    assert "a cat" in body


def test_pdf_has_text_as_typed_page_numbers_running_heads_and_our_fonts(poppler):
    pages = poppler("pdftotext", sample("pdf"), "-layout").split("\f")[:-1]
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page
        assert page.lstrip().startswith("Risk by {{ 7*7 }}")
    table, figure = (next(page for page in pages if caption in page) for caption in ("Table 1", "Figure 1"))
    assert [text for text in HOSTILE if text not in table or text not in figure.partition("Figure 1")[2]] == []
    assert "Source" in poppler("pdffonts", sample("pdf"))
    assert re.search(r"Tagged: +yes", poppler("pdfinfo", sample("pdf")))


def test_pdf_has_bookmarks(poppler):
    outline = poppler("pdftohtml", sample("pdf"), "-xml", "-stdout", "-i").partition("<outline>")[2]
    assert re.findall(r">(\d[\d.]*) ", outline) == ["1", "2", "2.1", "2.2", "3"]


def test_pdf_repeats_heads_and_clips_nothing_on_small_paper(poppler):
    labels = [f"{samples.LONG} {'Donaudampfschiff' * 5} L{index}X" for index in range(14)]
    pdf = written("pdf", d.Document("T", [samples.ratio_table(labels), samples.wide_table()]), paper="a5")
    text = poppler("pdftotext", pdf, "-layout")
    with_rows = [page for page in text.split("\f") if "Donau" in page]
    assert len(with_rows) > 1
    assert all("Characteristic" in page for page in with_rows)
    assert all(f"L{index}X" in text for index in range(14))
    assert all(f"{row}{column:02}.125" in text for row in range(1, 5) for column in range(24))
    right_edges = map(float, re.findall(r'xMax="([\d.]+)"', poppler("pdftotext", pdf, "-bbox")))
    assert max(right_edges) <= (148 - 14) / 25.4 * 72 + 1


def test_without_pango_the_error_gives_the_install_line_and_nothing_is_printed(repository):
    script = """
import sys, cffi
def missing(self, name, flags=0):
    raise OSError(name)
cffi.FFI.dlopen = missing
from glmspec.errors import MachineError
from report.writers.samples import *
try:
    written("pdf", d.Document("T", []))
except MachineError as error:
    sys.exit(str(error))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=repository / "tests", capture_output=True, text=True)
    assert run.stdout == ""
    assert re.fullmatch(r"The PDF needs Pango.*\n +To install it: .*pango.*\n", run.stderr)


def test_word_has_real_headings_tables_and_described_figures():
    file = docx.Document(io.BytesIO(sample("docx")))
    headings = [" ".join(p.text.split()) for p in file.paragraphs if p.style.name.startswith("Heading")]
    assert headings == ["1 Summary", "2 <script>", "2.1 Estimates", "2.2 Figures", "3 Appendix"]
    table = next(table for table in file.tables if table.cell(-1, 0).text == HOSTILE[-1])
    assert [cell.text for cell in table.columns[0].cells][4:] == HOSTILE
    assert len(table._tbl.xpath(".//w:tblHeader")) == 2
    assert file.element.xpath("//wp:docPr/@descr") == ["<script>"] * 6
    used = set(file.element.xpath("//w:pStyle/@w:val"))
    assert used <= {style.style_id for style in file.styles}


def test_excel_has_a_sheet_for_each_table_with_numbers_as_numbers_and_text_as_text():
    book = openpyxl.load_workbook(io.BytesIO(sample("xlsx")))
    assert book.sheetnames == ["Contents", "1 ratios", "2 wide"]
    rows = list(book["1 ratios"].iter_rows(min_row=4, values_only=True))
    assert rows[0][:6] == ("Characteristic", "n", "OR", "from", "to", "p")
    assert rows[3][:6] == ("<script>", 0, 0.5, 0.3125, 0.8, 0.000123456)
    assert [row[0] for row in rows[3:13]] == HOSTILE
    with zipfile.ZipFile(io.BytesIO(sample("xlsx"))) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_a_table_for_sheets_only_takes_no_number_from_the_others():
    document = d.Document("T", [replace(samples.wide_table(), sheet_only=True), samples.ratio_table(["a"])])
    assert openpyxl.load_workbook(io.BytesIO(written("xlsx", document))).sheetnames[1:] == ["1 ratios", "2 wide"]
    assert re.findall(r"<b>Table (\d)</b> (\w+)", written("html", document).decode()) == [("1", "Odds")]


def test_grid_heads_stand_alone():
    heads, rows = grid(samples.ratio_table(["a"]))
    assert heads[:4] == ["Characteristic", "n", "Crude: OR", "Crude: from"]
    assert len(set(heads)) == len(rows[0]) == 10
    assert rows[1][:4] == ["Base", 96, "Reference", None]


@pytest.mark.parametrize("format", REPORT_FORMATS)
def test_control_characters_are_spelt_out(format, poppler):
    odd = "a\x00b\x1bc\u202ed"
    content = written(format, d.Document(odd, [d.Section(odd, [samples.ratio_table([odd], odd)])], odd))
    if format in ("docx", "xlsx"):
        part = "word/document.xml" if format == "docx" else "xl/sharedStrings.xml"
        content = zipfile.ZipFile(io.BytesIO(content)).read(part)
    text = poppler("pdftotext", content) if format == "pdf" else content.decode()
    assert r"a\x00b\x1bc\u202ed" in text
    assert not set(text) & set("\x00\x1b\u202e")


def test_figure_files_have_safe_names_and_carry_their_font():
    document = d.Document("T", [d.Figure("../a b", "", samples.forest(["x"]), "")] * 2)
    files = figure_files(document, ["svg", "png"], draw)
    assert list(files) == ["01-a-b.svg", "02-a-b-2.svg", "01-a-b.png", "02-a-b-2.png"]
    assert b"data:font/woff2" in files["01-a-b.svg"]
    assert files["01-a-b.png"].startswith(b"\x89PNG")
