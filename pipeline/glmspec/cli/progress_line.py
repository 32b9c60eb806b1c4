"""Progress as one line on a terminal."""

from __future__ import annotations

import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from glmspec.progress import listening

QUIET_SECONDS = 1.0
REFRESH_SECONDS = 0.2
BAR_WIDTH = 20


class ProgressLine:
    """Its thread takes no lock and imports nothing, so the run may fork at any moment."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._stop = threading.Event()
        self._stage = "Starting"
        self._count = ""
        self._thread = threading.Thread(target=self._show, daemon=True)
        self._thread.start()

    def listen(self, activity: str, done: int, total: int | None) -> None:
        if total:
            bar = ("#" * (BAR_WIDTH * done // total)).ljust(BAR_WIDTH, "-")
            self._count = f"{activity} [{bar}] {done:,}/{total:,}" if done < total else ""
        elif done:
            self._count = f"{activity}: {done:,}"
        else:
            self._stage, self._count = activity, ""

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _show(self) -> None:
        if self._stop.wait(QUIET_SECONDS):
            return
        width = 0
        while not self._stop.is_set():
            seconds = f"{time.monotonic() - self._started:.0f} s"
            line = "  ".join(part for part in (seconds, self._stage, self._count) if part)
            line = "".join(filter(str.isprintable, line))[: shutil.get_terminal_size().columns - 1]
            width = max(width, len(line))
            os.write(sys.stderr.fileno(), f"\r{line:<{width}}".encode())
            self._stop.wait(REFRESH_SECONDS)
        os.write(sys.stderr.fileno(), f"\r{'':<{width}}\r".encode())


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    line = ProgressLine()
    try:
        with listening(line.listen):
            yield
    finally:
        line.close()
