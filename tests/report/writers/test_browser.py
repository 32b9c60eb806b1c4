"""The HTML file in a real browser. GLMSPEC_TEST_AXE is the path of axe-core's axe.min.js."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from report.writers import samples

from glmspec.report import document as d

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        yield None
        return
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as launched:
        yield launched


@pytest.fixture
def visit(browser, tmp_path, unavailable):
    """Opens a report. The page's `noise` lists console messages, and its `requests` all but the report itself."""
    if not browser:
        unavailable("Chromium")
    with ExitStack() as pages:

        def open_page(html, width):
            path = tmp_path / "report.html"
            path.write_bytes(html)
            page = pages.enter_context(browser.new_page(viewport={"width": width, "height": 800}, offline=True))
            page.noise, page.requests_made = [], []
            page.on("console", lambda message: page.noise.append(message.text))
            page.on("pageerror", lambda error: page.noise.append(str(error)))
            page.on("request", lambda request: request.url == path.as_uri() or page.requests_made.append(request.url))
            page.goto(path.as_uri())
            return page

        yield open_page


@pytest.fixture
def violations(unavailable):
    def check(page):
        script = os.environ.get("GLMSPEC_TEST_AXE")
        if not script:
            unavailable("axe-core")
        page.evaluate(Path(script).read_text("utf-8") + "; null")
        found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
        return [(violation["id"], violation["nodes"][0]["html"]) for violation in found]

    return check


def assert_sound(page, width):
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.noise == []
    assert page.requests_made == []


@pytest.mark.parametrize("width", [375, 1280])
def test_every_kind_of_block(visit, violations, width):
    page = visit(samples.written("html", samples.every_block()), width)
    assert_sound(page, width)
    assert violations(page) == []


@pytest.mark.parametrize("example", ["birthweight", "eye_colour"])
def test_a_real_report_on_a_phone(visit, violations, cli, repository, tmp_path, example):
    project = repository / "example_projects" / example
    assert cli("run", project, "--format", "html", "--no-cache", "--out", "output").exit_code == 0
    page = visit((tmp_path / "output" / "report.html").read_bytes(), 375)
    assert_sound(page, 375)
    assert violations(page) == []


def test_very_long_labels_on_a_phone(visit):
    names = [samples.LONG, "W" * 120] * 5
    page = visit(samples.written("html", samples.every_block(names)), 375)
    assert_sound(page, 375)
    sizes = "[...document.querySelectorAll('svg text')].map(text => text.getBoundingClientRect().height)"
    assert min(height for height in page.evaluate(sizes) if height) >= 9


def test_by_keyboard(visit):
    page = visit(samples.written("html", samples.every_block()), 1280)
    stops = []
    for _ in range(3):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.textContent"))
    assert stops == ["Skip to the report", "1 Summary", "2 <script>"]
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.ariaLabel") == "Table 1"


def test_a_template_can_neither_load_nor_run_anything(visit, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "near.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    (tmp_path / "own/report.html").write_text('<title>A</title><img src="near.svg"><script>document.title="B"</script>')
    page = visit(samples.written("html", d.Document("T", []), tmp_path, templates="own"), 375)
    assert page.title() == "A"
    assert page.evaluate("document.images[0].naturalWidth") == 0
