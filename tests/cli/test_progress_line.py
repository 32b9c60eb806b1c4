import os
import sys
import time

from glmspec.cli import progress_line
from glmspec.progress import advance


def test_a_long_run_shows_its_count_on_a_terminal_and_clears_it(monkeypatch):
    monkeypatch.setattr(progress_line, "QUIET_SECONDS", 0)
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "w") as stderr, os.fdopen(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(sys, "stderr", stderr)
        with progress_line.showing_progress():
            advance("Computing model risk", 0)
            advance("Samples", 50, 200)
            deadline = time.monotonic() + 30
            while b"Computing model risk  Samples [#####---------------] 50/200" not in shown.read(4096):
                assert time.monotonic() < deadline
        assert shown.read(4096).endswith(b"  \r")


def test_nothing_is_shown_in_a_pipe(capfd, monkeypatch):
    monkeypatch.setattr(progress_line, "QUIET_SECONDS", 0)
    with progress_line.showing_progress():
        time.sleep(0.05)
    assert capfd.readouterr().err == ""
