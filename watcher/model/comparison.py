"""What comparing a page with its stored versions has found."""

from dataclasses import dataclass, field

from watcher.errors import PageError
from watcher.model.content import Version
from watcher.model.events import Edits, Notice
from watcher.model.pages import Page


@dataclass(frozen=True, slots=True)
class PageDiff:
    edits: Edits = ()
    held: dict[str, str] = field(default_factory=dict)  # new pages, with the words of their silenced entries
    departed: frozenset[int] = frozenset()  # the texts that have left this page of a list
    slid: frozenset[str] = frozenset()  # the pages whose entries have gone on to another page of it
    products: tuple[Page, ...] = ()  # those whose offers it shows otherwise now


@dataclass(frozen=True, slots=True)
class Outage:
    """So many hosts are out of reach that the fault must be this machine's."""

    pages: int
    is_alerted: bool


@dataclass(frozen=True, slots=True)
class Comparison:
    """The default is that of a page that reads as it did."""

    number: int | None = None  # for the version that was read, where it differs from the last
    old: Version | None = None  # None for a first version, and where today's rules cannot read the last
    error: PageError | None = None  # the reply is not the page
    # It must be fetched again: most of its content has vanished, or these places with these texts may rotate.
    to_confirm: dict[str, set[str]] | None = None
    is_damaged: bool = False  # the last version, in the database
    outage: Outage | None = None
    diff: PageDiff = field(default_factory=PageDiff)  # since the last version
    is_back: bool = False  # it is the text before the last change again, noise aside
    alerted: Version | None = None  # the version last alerted, where that matters and is not the last
    since_alerted: Edits = ()
    price_notices: tuple[Notice, ...] = ()
    is_source: bool = False  # a sitemap or a feed, whose versions are stored and not compared
