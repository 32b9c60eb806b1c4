"""A user's logo, stylesheet and templates."""

import io
import re
import zipfile

import pytest
from PIL import Image
from report.writers import samples
from report.writers.samples import written

from glmspec.errors import SpecError
from glmspec.report import document as d
from glmspec.report.writers.look import built_in_names, look_files
from glmspec.spec import Report

SMALL = d.Document("Title", [d.Section("One", [d.Callout("Mind", "this"), samples.ratio_table(["a"])])])
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 20">{}</svg>'


@pytest.fixture
def files(tmp_path):
    def make(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        return tmp_path

    return make


def error_from(folder, **settings):
    with pytest.raises(SpecError) as caught:
        written("html", SMALL, folder, **settings)
    return str(caught.value)


def test_one_template_replaces_only_its_own_part(files):
    folder = files(
        {"own/callout.html": '<aside>{{ callout.title|text }}{% include "bit.html" %}</aside>', "own/bit.html": "!"}
    )
    page = written("html", SMALL, folder, templates="own").decode()
    assert "<aside>Mind!</aside>" in page
    assert "<h1>Title</h1>" in page
    assert look_files(Report(templates="own"), folder) == [folder / "own/bit.html", folder / "own/callout.html"]


def test_the_stylesheet_comes_last_and_cannot_end_its_element(files):
    folder = files({"a.css": '\ufeffh1 { color: red }\r\np::after { content: "</style><b>" }'})
    page = written("html", SMALL, folder, stylesheet="a.css").decode()
    assert page.count("</style>") == 1
    assert '\nh1 { color: red }\np::after { content: "<\\/style><b>" }</style>' in page


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n{{ callout.titel }}", r"own/callout.html:2: .*titel"),
        ("\n\n{% if callout %}", r"own/callout.html:3: .*endif"),
        ("{{ callout|shout }}", r"own/callout.html:1: .*shout"),
        ("{{ callout.__class__.__mro__ }}", r"own/callout.html:1: .*unsafe"),
        ("{{ document.blocks.clear() }}", r"own/callout.html:1: .*unsafe"),
        ('{% include "../notes.txt" %}', r'own/callout.html:1: There is no template "../notes.txt"'),
        ('{% include "callout.html" %}', r"own/callout.html:1: .*recursion"),
        ("{{ 1 / 0 }}", r"own/callout.html:1: .*zero"),
    ],
)
def test_a_mistake_in_a_template_is_reported_at_its_line(files, source, message):
    folder = files({"own/callout.html": source, "notes.txt": "private"})
    assert re.match(message, error_from(folder, templates="own"))


def test_a_misnamed_template_is_not_ignored(files):
    assert 'Did you mean "title.html"?' in error_from(files({"own/titel.html": "x"}), templates="own")


def test_a_template_that_links_outside_its_folder_is_refused(files):
    folder = files({"notes.txt": "private", "own/footer.html": "x"})
    (folder / "own/title.html").symlink_to(folder / "notes.txt")
    assert "outside its folder" in error_from(folder, templates="own")


@pytest.mark.parametrize(
    "css",
    [
        '@import "other.css";',
        "p { background: url(paper.png) }",
        '@media print { p { background: URL( "paper.png" ) } }',
        'p { background: image-set("paper.png" 1x) }',
        "@font-face { src: u\\72l(font.ttf) }",
    ],
)
def test_a_stylesheet_that_needs_another_file_is_an_error(files, css):
    message = error_from(files({"a.css": f"/* url(fine) */\n{css}"}), stylesheet="a.css")
    assert message.startswith("a.css:2:")
    assert "loads no other file" in message


def test_the_pdf_embeds_no_file_that_a_template_names(files):
    folder = files({"notes.txt": "private"})
    Image.new("RGB", (37, 41)).save(folder / "photo.png")
    photo, notes = (folder / "photo.png").as_uri(), (folder / "notes.txt").as_uri()
    files({"own/callout.html": f'<p>Hi</p><img alt="" src="{photo}"><link rel="attachment" href="{notes}">'})
    pdf = written("pdf", SMALL, folder, templates="own")
    assert b"/Image" not in pdf
    assert b"/EmbeddedFile" not in pdf


def test_css_that_the_pdf_library_fails_on_is_a_clear_error(files, monkeypatch):
    monkeypatch.setattr("weasyprint.HTML.write_pdf", lambda *_, **__: 1 / 0)
    with pytest.raises(SpecError, match=r"report\.stylesheet: The PDF can't be laid out"):
        written("pdf", SMALL, files({"a.css": "p { color: red }"}), stylesheet="a.css")


def test_a_logo_reaches_every_format_that_shows_one(tmp_path):
    Image.new("CMYK", (90, 30)).save(tmp_path / "logo.jpg")
    assert b'<img class="logo" src="data:image/png' in written("html", SMALL, tmp_path, logo="logo.jpg")
    assert b"/Image" in written("pdf", SMALL, tmp_path, logo="logo.jpg")
    word = zipfile.ZipFile(io.BytesIO(written("docx", SMALL, tmp_path, logo="logo.jpg")))
    assert Image.open(word.open("word/media/image1.png")).size == (90, 30)


def test_an_svg_logo_is_an_image_and_never_part_of_the_page(files):
    folder = files({"logo.svg": SVG.format('<script>alert(1)</script><rect fill="url(#a)"/>')})
    assert b"<script" not in written("html", SMALL, folder, logo="logo.svg")
    assert (
        "word/media/logo.svg" in zipfile.ZipFile(io.BytesIO(written("docx", SMALL, folder, logo="logo.svg"))).namelist()
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("logo.svg", SVG.format('<image href="photo.png"/>'), 'refers to "photo.png"'),
        ("logo.svg", SVG.format('<style>@import "a.css";</style>'), 'refers to "a.css"'),
        ("logo.svg", "<svg", "can't be read as SVG"),
        ("logo.png", "words", "Use a PNG, JPEG or SVG file."),
    ],
)
def test_a_bad_logo_is_a_clear_error(files, name, content, message):
    assert message in error_from(files({name: content}), logo=name)


def test_all_missing_files_are_reported_in_one_go(files):
    message = error_from(files({"logo.svg": ""}), logo="lgo.svg", stylesheet="none.css", templates="own")
    assert re.findall(r"report\.(\w+): There is no", message) == ["logo", "stylesheet", "templates"]
    assert 'Did you mean "logo.svg"?' in message


def test_the_manual_names_every_template(repository):
    manual = (repository / "docs/reports.md").read_text("utf-8")
    assert [name for name in built_in_names() if f"`{name}`" not in manual] == []
