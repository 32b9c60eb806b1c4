"""One page on loopback, which reloads itself when it is replaced."""

from __future__ import annotations

import html
import os
import re
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from glmspec.errors import MachineError, Problem

HOST = "127.0.0.1"

_RELOAD = """<script nonce="{nonce}">setInterval(async () => {{
  const answer = await fetch("/", {{method: "HEAD"}}).catch(() => null);
  if (answer && answer.headers.get("ETag") !== '"{nonce}"') location.reload();
}}, 300)</script>"""
_ERROR = """<pre role="alert" style="position: sticky; top: 0; z-index: 9; max-height: 60vh; overflow: auto; margin: 0;
padding: 1em; white-space: pre-wrap; font: 15px/1.4 monospace; color: #5c0000; background: #ffecec;
border-bottom: 3px solid #b00020">{}</pre>"""
_EMPTY = '<!doctype html><html lang="en"><meta charset="utf-8"><title>glmspec</title><body><p>{}</p></body></html>'
# The report's own policy allows no script at all. This one allows ours, and only questions to this server.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; connect-src 'self'; "
_OWN_POLICY = re.compile(r"<meta[^>]*Content-Security-Policy[^>]*>", re.IGNORECASE)


class Preview(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            problem = Problem(f"Can't listen on port {port}: {error.strerror}.", "Choose another with --port.")
            raise MachineError(problem) from None
        self.url = f"http://{HOST}:{self.server_port}/"
        self._report: str | None = None
        self.show()
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def show(self, report: str | None = None, error: str = "") -> None:
        """An error stands above the last good report."""
        self._report = report or self._report
        nonce = os.urandom(12).hex()
        added = _RELOAD.format(nonce=nonce)
        if error:
            stale = "\n\nThe report below is from before this mistake." if self._report and not report else ""
            added += _ERROR.format(html.escape(error + stale))
        page = _OWN_POLICY.sub("", self._report or _EMPTY.format("" if error else "The first run is under way."))
        page, found = re.subn(r"<body[^>]*>", lambda body: body[0] + added, page, count=1)
        self.page = nonce, (page if found else page + added).encode()

    def server_close(self) -> None:
        if hasattr(self, "page"):
            self.shutdown()
        super().server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser may hang up at any time."""


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        self.wfile.write(self._answer())

    def do_HEAD(self) -> None:
        self._answer()

    def _answer(self) -> bytes:
        # Another site's name can be made to point here, but its pages then send that name.
        if self.headers.get("Host", "").partition(":")[0] not in (HOST, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return b""
        if self.path.partition("?")[0] not in ("/", "/report.html"):
            self.send_error(HTTPStatus.NOT_FOUND)
            return b""
        nonce, page = self.server.page
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(page)))
        self.send_header("Content-Security-Policy", f"{_POLICY}script-src 'nonce-{nonce}'")
        self.send_header("Cache-Control", "no-store")
        self.send_header("ETag", f'"{nonce}"')
        self.end_headers()
        return page

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the analysis."""
