"""The cache on disk. Whatever goes wrong in it is a miss, never an error."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from glmspec.runner.digests import digest, file_digest

DEFAULT_FOLDER = ".glmspec-cache"
# What is kept beyond the entries of the latest run.
SPARE_BYTES = 100 * 2**20
SPARE_FILES = 500

_OUR_FILE = re.compile(r"[0-9a-f]{64}\.(json|data)(\.[0-9a-f]{16})?")
# Times of files lag the clock, by up to two seconds on some file systems.
_CLOCK_SLACK_SECONDS = 2


class Store:
    """Records under keys, and files under their own digests. Without a folder it holds nothing."""

    def __init__(self, folder: Path | None, read_only: bool = False) -> None:
        # A folder of our own inside, because the one that the user names may hold other things.
        self._folder = folder / "glmspec-entries" if folder else None
        self._read_only = read_only
        self._opened = time.time()

    @property
    def enabled(self) -> bool:
        return self._folder is not None

    def get(self, key: str) -> Any:
        if path := self._use(f"{key}.json"):
            with contextlib.suppress(OSError, ValueError):
                checksum, _, body = path.read_bytes().partition(b"\n")
                if checksum == digest(key.encode() + body).encode():
                    return json.loads(body)
        return None

    def put(self, key: str, record: Any) -> None:
        if self.enabled:
            body = json.dumps(record).encode()
            checksum = digest(key.encode() + body).encode()
            self._write(f"{key}.json", lambda path: path.write_bytes(checksum + b"\n" + body))

    def get_files(self, digests: Mapping[str, str], into: Path) -> dict[str, Path] | None:
        """Checked copies, which no other run can take away; or None unless all are whole."""
        copies = {}
        for name, content in digests.items():
            path = self._use(f"{content}.data")
            if path is None:
                return None
            copies[name] = into / os.urandom(8).hex()
            with contextlib.suppress(OSError):
                shutil.copyfile(path, copies[name])
            if file_digest(copies[name]) != content:
                return None
        return copies

    def put_files(self, files: Mapping[str, Path]) -> dict[str, str]:
        return {name: self._put_file(path) for name, path in files.items()}

    def _put_file(self, source: Path) -> str:
        content = file_digest(source) or ""
        stored = self._use(f"{content}.data")
        if stored is None or file_digest(stored) != content:
            self._write(f"{content}.data", lambda path: shutil.copyfile(source, path))
        return content

    def prune(self) -> None:
        """Drops the entries that have gone unused the longest."""
        with contextlib.suppress(OSError):
            files = sorted(((path.lstat(), path) for path in self._files()), key=lambda file: -file[0].st_mtime)
            spare = [file for file in files if file[0].st_mtime < self._opened - _CLOCK_SLACK_SECONDS]
            size = 0
            for count, (status, path) in enumerate(spare, start=1):
                size += status.st_size
                if count > SPARE_FILES or size > SPARE_BYTES:
                    path.unlink()

    def clear(self) -> int:
        """Removes what we wrote and nothing else. Returns the number of bytes freed."""
        if self._folder is None or not self._folder.is_dir() or self._folder.is_symlink():
            return 0
        files = self._files()
        size = sum(path.lstat().st_size for path in files)
        for path in (*files, self._folder / ".gitignore"):
            path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            self._folder.rmdir()
            if self._folder.parent.name == DEFAULT_FOLDER:
                self._folder.parent.rmdir()
        return size

    def _files(self) -> list[Path]:
        paths = self._folder.iterdir() if self._folder else ()
        return [path for path in paths if _OUR_FILE.fullmatch(path.name) and not path.is_dir()]

    def _use(self, name: str) -> Path | None:
        """The file of this name, marked as recently used."""
        if self._folder is None or not _OUR_FILE.fullmatch(name):
            return None
        path = self._folder / name
        try:
            if path.is_symlink() or not path.is_file():
                return None
        except OSError:
            return None
        if not self._read_only:
            with contextlib.suppress(OSError):
                os.utime(path)
        return path

    def _write(self, name: str, fill: Callable[[Path], object]) -> None:
        if self._folder is None or self._read_only:
            return
        partial = self._folder / f"{name}.{os.urandom(8).hex()}"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            ignore = self._folder / ".gitignore"
            if not ignore.exists():
                partial.write_bytes(b"*\n")
                partial.replace(ignore)
            fill(partial)
            partial.replace(self._folder / name)
        except OSError:
            with contextlib.suppress(OSError):
                partial.unlink()
