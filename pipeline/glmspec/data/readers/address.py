"""A database's address: filled in from the environment, with its password kept out of every message."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from glmspec.errors import Problem, SpecError

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# Up to the last @, since a password may hold one too.
_LOGIN = re.compile(r"([\w+]+://[^:/]*:)(.*)(@[^@]*)", re.DOTALL)
_SECRET_OPTION = re.compile(r"[?&](?:password|passwd|pwd|sslpassword)=([^&]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @property
    def system(self) -> str:
        match = re.match(r"([a-z0-9]+)(?:\+\w+)?://", self.url, re.IGNORECASE)
        return match[1].lower() if match else ""

    def scrubbed(self, text: str) -> str:
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def address_of(written: str) -> Address:
    login = _login(written)
    if login:
        # A variable holds the password as it is; one written into an address has its odd signs as %40 and so on.
        pieces = _VARIABLE.split(login[2])
        password = "".join(_variable(piece) if index % 2 else unquote(piece) for index, piece in enumerate(pieces))
        start, end = _filled(login[1]), _filled(login[3])
    elif login := _login(url := _filled(written)):
        start, password, end = login[1], unquote(login[2]), login[3]
    else:
        start, password, end = url, "", ""
    url = start + quote(password, safe="") + end
    secrets = {password, quote(password, safe=""), *_SECRET_OPTION.findall(url)}
    return Address(url, tuple(secret for secret in secrets | set(map(unquote, secrets)) if secret))


def _login(url: str) -> re.Match[str] | None:
    return None if url.lower().startswith("sqlite") else _LOGIN.fullmatch(url)


def _filled(text: str) -> str:
    return _VARIABLE.sub(lambda match: _variable(match[1]), text)


def _variable(name: str) -> str:
    if name not in os.environ:
        fix = f'Set it before you run glmspec: `export {name}=...`, or in PowerShell `$env:{name} = "..."`.'
        raise SpecError(Problem(f"The environment variable {name} is not set.", fix))
    return os.environ[name]
