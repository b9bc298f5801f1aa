"""What the user asked for. A field's name is its key in the configuration."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["page", "site", "price", "spider"]
MEGABYTE = 2**20


@dataclass(frozen=True, slots=True)
class Watch:
    url: str
    id: int = 0
    name: str | None = None
    tags: tuple[str, ...] = ()
    kind: Kind = "page"
    every: str | None = None  # "1d", "auto" or a cron line; None takes the default
    notify: tuple[str, ...] = ()  # as written: ${NAME} is read when sending
    public_only: bool = False  # entered by someone other than the operator

    # Reading
    # As written: ${NAME} is read when sending.
    headers: Mapping[str, str] | None = field(default=None, hash=False)
    select: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    encoding: str | None = None
    item: tuple[str, ...] = ()  # selectors for the page's items, where the guess is wrong
    key: tuple[str, ...] = ()  # the fields or columns that identify a record
    render: bool = False
    wait_for: str | None = None

    # Judging
    noise: Literal["auto", "off"] = "auto"
    matters: tuple[str, ...] = ()  # selectors whose edits always count
    quiet: tuple[str, ...] = ()  # selectors and narrow rules, whose edits are stored and never alert
    # No option: for one page, the digests of the texts that each of those rules silenced last, by its reason
    last_silenced: Mapping[str, Sequence[int]] = field(default_factory=dict, compare=False)
    trigger: tuple[str, ...] = ()  # regular expressions; with any, only a change that matches one alerts
    only: tuple[str, ...] = ()  # the kinds of edit that alert; with none, all do
    about: str | None = None  # what the reader cares about, for a language model
    min_change: str | None = None  # words ("20") or a share of the page's words ("5%")

    # Prices and data feeds
    decimal: Literal[".", ","] | None = None
    currency: str | None = None
    price_alert: Literal["any", "drop", "lowest"] = "any"
    min_percent: str | None = None  # decimal strings
    below: str | None = None
    above: str | None = None
    stock_alert: Literal["any", "back", "off"] = "any"
    source: str | None = None
    licence: str | None = None
    preset: str | None = None
    feed: Mapping[str, Any] | None = field(default=None, hash=False)  # a declarative mapping of records
    postcodes: tuple[str, ...] = ()
    fuels: tuple[str, ...] = ()

    # Sites
    documents: bool = False  # the files that a page links to are watched with it
    prices: bool = False  # a site's product pages are watched for their offers
    depth: int | None = None
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    max_pages: int | None = None  # None takes the limit from the settings
    sitemaps: tuple[str, ...] = ()
    new_pages_only: bool = False
    topic: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    file_types: tuple[str, ...] = ()
    form: str | None = None  # a selector for a GET form on the seed
    form_values: tuple[str, ...] = ()  # "field=value"
    seen: Literal["bloom", "set"] = "bloom"

    # Retention
    keep_days: int | None = None
    keep_versions: int | None = None

    @classmethod
    def from_options(cls, options: Mapping[str, Any], id: int = 0) -> Watch:
        """Build a watch from validated options, in the JSON form that the database holds."""
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in options.items()
        }
        return cls(id=id, **values)

    @property
    def label(self) -> str:
        return self.name or self.url

    @property
    def has_offers(self) -> bool:
        return self.kind == "price" or self.prices


# "left" is paused for having left its file; "removed" is hidden, with its history kept.
WatchState = Literal["active", "paused", "left", "removed"]


@dataclass(frozen=True, slots=True)
class StoredWatch:
    id: int
    address: str
    options: Mapping[str, Any]
    additions: Mapping[str, list[str]]  # rules among the options that its file does not have
    origin: str | None  # the file that added it
    state: WatchState
    muted: bool
    was_paused: bool = False  # when it left its file

    @property
    def is_owned_by_file(self) -> bool:
        """Whether its options are changed in its file, and nowhere else."""
        return bool(self.origin) and self.state in ("active", "paused")

    @property
    def watch(self) -> Watch:
        return Watch.from_options(self.options, self.id)


@dataclass(frozen=True, slots=True)
class Limits:
    """Past one of these a page fails, with a reason that names it by its key."""

    max_body_mb: float = 64
    max_html_mb: float = 16
    max_nesting: int = 2000
    max_elements: int = 500_000
    max_values: int = 1_000_000
    max_redirects: int = 10
    max_pages: int = 10_000
    max_regex_seconds: float = 1.0
    max_reader_mb: float = 1500
    max_reader_seconds: float = 60.0

    @property
    def body_bytes(self) -> int:
        return int(self.max_body_mb * MEGABYTE)

    @property
    def html_bytes(self) -> int:
        return int(self.max_html_mb * MEGABYTE)


def has_tag(tags: Iterable[str], tag: str | None) -> bool:
    """Whether `tag` is among them, whatever its case. None is no filter."""
    return not tag or _folded(tag) in map(_folded, tags)


def _folded(tag: str) -> str:
    return unicodedata.normalize("NFC", tag.strip()).casefold()
