import http.client
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from glmspec.cli.preview import Preview


def get(port, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as answer:
        return answer.status, answer.read().decode()


def page_with(text, port):
    deadline = time.monotonic() + 60
    while text not in (page := get(port)[1]):
        assert time.monotonic() < deadline, f"the page never showed {text}"
        time.sleep(0.05)
    return page


def test_saving_refreshes_the_page_and_a_mistake_shows_in_it(study):
    study.run()
    command = [sys.executable, "-m", "glmspec", "watch", "--no-browser"]
    with subprocess.Popen(command, cwd=study.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watch:
        try:
            port = int(re.search(rb"127\.0\.0\.1:(\d+)", watch.stdout.readline())[1])
            page_with("Doses", port)
            study.edit("family: binomial", "family: <b>")
            assert "&lt;b&gt;" in page_with("analysis.yaml:6", port)
            study.edit("family: <b>", "family: binomial")
            study.edit("Doses", "Mended")
            assert "analysis.yaml:6" not in page_with("Mended", port)
            study.set_cell(1, "site", "eastward")
            page_with("eastward", port)
            watch.send_signal(signal.SIGINT)
            assert watch.wait(30) == 0
        finally:
            watch.kill()


def test_only_the_report_is_served_and_only_on_loopback():
    with Preview(0) as preview:
        host, port = preview.server_address
        assert host == "127.0.0.1"
        assert get(port)[0] == 200
        assert {get(port, path)[0] for path in ("/results.json", "/trial.csv", "/../analysis.yaml")} == {404}
        assert get(port, Host="example.org")[0] == 403


def test_a_browser_reloads_by_itself(study, unavailable):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or unavailable("Chromium")
    study.run()
    report = study.outputs()["report.html"].decode()
    with Preview(0) as preview, playwright.sync_playwright() as driver:
        preview.show(report)
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.goto(preview.url)
        preview.show(error="A mistake")
        playwright.expect(page.get_by_role("alert")).to_contain_text("A mistake", timeout=30_000)
        playwright.expect(page.locator("h1")).to_have_text("Doses")
