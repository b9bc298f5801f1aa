"""The password, the API token and logins. Of each, only a hash is stored."""

from __future__ import annotations

import hashlib
import hmac
import os
import secrets
import time
import unicodedata
from dataclasses import dataclass

from watcher.api.browse import Browse
from watcher.errors import UsageError

LOGIN_SECONDS = 30 * 86400
_SHORTEST_PASSWORD = 8
_SHORTEST_TOKEN = 16  # guesses at a token are not slowed down, so it must be beyond guessing
_PASSWORD, _TOKEN = "web password", "web token"


def set_password(browse: Browse, password: str | None) -> None:
    if password is not None and len(password) < _SHORTEST_PASSWORD:
        raise UsageError(f"A password needs at least {_SHORTEST_PASSWORD} characters.")
    browse.set_fact(_PASSWORD, _hash(password, secrets.token_hex(16)) if password else "")


def new_token(browse: Browse) -> str:
    """Make and return an API token. It replaces the last one, and cannot be shown again."""
    token = f"watcher_{secrets.token_urlsafe(32)}"
    browse.set_fact(_TOKEN, _digest(token))
    return token


def revoke_token(browse: Browse) -> None:
    browse.set_fact(_TOKEN, "")


@dataclass(frozen=True, slots=True)
class Keys:
    """The credentials in force."""

    secret: str
    password: str | None  # its hash
    token: str | None  # its digest

    def takes_password(self, given: str) -> bool:
        return self.password is not None and same(self.password, _hash(given, self.password.split("$")[1]))

    def takes_token(self, given: str) -> bool:
        return self.token is not None and same(self.token, _digest(given))

    @property
    def feed_token(self) -> str:
        """A token that opens only the feed, since feed readers carry it in an address."""
        return self._sign("feed")[:40]

    def alias(self, secret: str) -> str:
        """An HMAC that stands for a secret in an address."""
        return self._sign(f"alias {secret}")[:24]

    def form_token(self, cookie: str) -> str:
        return self._sign(f"form {cookie}")

    def log_in(self, browse: Browse) -> str:
        cookie = secrets.token_urlsafe(32)
        browse.add_login(self._sign(f"login {cookie}"), time.time(), LOGIN_SECONDS)
        return cookie

    def is_logged_in(self, browse: Browse, cookie: str) -> bool:
        return browse.has_login(self._sign(f"login {cookie}"), time.time())

    def log_out(self, browse: Browse, cookie: str) -> None:
        browse.drop_login(self._sign(f"login {cookie}"))

    def _sign(self, text: str) -> str:
        # The password is part of the key, so a new one ends every login.
        return hmac.new(f"{self.secret} {self.password}".encode(), _bytes(text), "sha256").hexdigest()


class Access:
    """Gives the credentials: the environment's, or else the database's, read at each request."""

    def __init__(self, browse: Browse) -> None:
        self._browse, self._secret = browse, browse.secret()
        password, token = os.environ.get("WATCHER_PASSWORD"), os.environ.get("WATCHER_TOKEN", "").strip()
        if token and len(token) < _SHORTEST_TOKEN:
            raise UsageError(f"WATCHER_TOKEN needs at least {_SHORTEST_TOKEN} characters.")
        # A steady salt, so that logins outlast a restart.
        self._password = _hash(password, _digest(self._secret)[:32]) if password else None
        self._token = _digest(token) if token else None

    @property
    def password_is_fixed(self) -> bool:
        """Whether WATCHER_PASSWORD sets it."""
        return self._password is not None

    def keys(self) -> Keys:
        password = self._password or self._browse.fact(_PASSWORD)
        token = self._token or self._browse.fact(_TOKEN)
        return Keys(self._secret, password or None, token or None)


def same(known: str, given: str) -> bool:
    return hmac.compare_digest(_bytes(known), _bytes(given))


def _hash(password: str, salt: str) -> str:
    typed = _bytes(unicodedata.normalize("NFKC", password))
    key = hashlib.scrypt(typed, salt=salt.encode(), n=2**15, r=8, p=3, maxmem=64 << 20, dklen=32)
    return f"scrypt${salt}${key.hex()}"


def _digest(text: str) -> str:
    return hashlib.sha256(_bytes(text)).hexdigest()


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
