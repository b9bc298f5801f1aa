"""The settings at the top of the configuration file."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from watcher import __version__
from watcher.model.watch import Limits

LANGUAGES = ("en", "de", "es", "fa", "fr", "nl", "tr", "zh")


@dataclass(frozen=True, slots=True)
class Channel:
    """A `[[channel]]`: it gets the events of the watches with one of these tags or names."""

    url: str  # as written: ${NAME} is read when sending
    tags: tuple[str, ...] = ()
    watches: tuple[str, ...] = ()
    own: tuple[tuple[str, Any], ...] = ()  # settings that it has in place of those at the top
    saved: bool = False  # it was entered in the web page, and is kept in the database


@dataclass(frozen=True, slots=True)
class LanguageModel:
    """The `llm` table: a server that speaks OpenAI's chat completions."""

    url: str  # as written, like the key: ${NAME} is read when asking
    model: str
    key: str | None = field(default=None, repr=False)
    timeout: float = 30.0
    daily_calls: int = 200


@dataclass(frozen=True, slots=True)
class Settings:
    contact: str | None = None
    contact_email: str | None = None  # shown on the page for site owners
    agent: str = "watcher"
    delay: float = 1.0
    timeout: float = 30.0
    concurrency: int = 32  # hosts at a time
    lease: float = 15.0  # seconds until a silent worker's hosts are taken over
    ca_file: Path | None = None
    public_networks: tuple[str, ...] = ()  # private ranges that count as public
    limits: Limits = field(default_factory=Limits)  # its keys stand at the top of the file, like the rest

    every: str = "1d"  # for watches that name none
    min_interval: float = 900.0  # seconds; the bounds of `every = "auto"`
    max_interval: float = 30 * 86400.0
    lists: tuple[Path, ...] = ()  # watch lists, by absolute path
    model: Path | None = None
    browser: Path | None = None
    keep_days: int | None = None
    keep_versions: int | None = None

    notify: tuple[str, ...] = ()  # as written: ${NAME} is read when sending
    channels: tuple[Channel, ...] = ()
    webhook_secret: str | None = None  # as written
    digest_every: float = 300.0  # seconds between the digests of `run`
    digest_at: str | None = None  # a cron line
    heartbeat: bool = False
    ping: str | None = None  # as written
    timezone: str | None = None  # None for the machine's
    language: str = "en"
    subject: str | None = None  # these three are Jinja templates
    body: str | None = None
    html: str | None = None
    llm: LanguageModel | None = None

    web_url: str | None = None  # where people reach the web page; digests link to it
    web_allow_private: bool = False  # whether addresses and channels entered there may be private

    in_file: frozenset[str] = field(default=frozenset(), compare=False)  # the keys that the file sets
    blank: bool = field(default=True, compare=False)  # there is no file, or nothing in it

    @property
    def user_agent(self) -> str:
        product = f"{self.agent}/{__version__}"
        return f"{product} (+{self.contact})" if self.contact else product
