"""One reply on its way through a user's callback and the pipelines."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scrapy import Request

from watcher.model.events import Edits, Notice
from watcher.model.items import Item
from watcher.model.pages import Page
from watcher.store.requests import KnownRequest, State, StoredReply
from watcher.tracking.identity import Tag


@dataclass(frozen=True, slots=True)
class Finding:
    """What is to be written of one item."""

    identity: str
    item: Item
    page: Page  # its next state; the id is 0 until it has one
    source: str | None
    pending: str | None
    edits: Edits = ()
    notice: Notice | None = None
    is_owed: bool = False  # a process that did not end cleanly has passed it on


@dataclass(frozen=True, slots=True)
class Replay:
    """What the spider's new code makes of the page's last reply, beside what it makes of this one."""

    is_same: bool = False  # the reply has not changed, so the code is the cause of every difference
    before: dict[str, Item] = field(default_factory=dict)  # by identity
    now: dict[str, Item] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)  # the last reply's requests: key and input digest


@dataclass(slots=True, eq=False)
class Visit:
    tag: Tag | None  # None for items that come from no reply
    url: str | None = None
    callback: str = "start"
    known: KnownRequest | None = None
    quiet: bool = False  # what it finds is no news
    untouched: Request | None = None  # under new code, its request before the callback could change it
    replay: Replay | None = None
    item_count: int = 0
    link_count: int = 0
    waiting: int = 0  # items that have yet to leave the pipelines
    fingerprints: dict[str, str] = field(default_factory=dict)  # of its items, by identity
    findings: list[Finding] = field(default_factory=list)  # not yet written
    has_changes: bool = False
    fault: tuple[State, str] | None = None
    # For WATCHER_STOP_AT_SEEN
    has_new: bool = False
    has_known: bool = False
    held: Sequence[Request] = ()  # further lists

    @property
    def source(self) -> str | None:
        return self.tag.key if self.tag else None

    def note_entry(self, *, is_new: bool) -> None:
        self.has_new, self.has_known = self.has_new or is_new, self.has_known or not is_new


@dataclass(frozen=True, slots=True)
class Unwritten:
    """What a visit leaves for the next transaction."""

    findings: list[Finding]
    known: KnownRequest | None  # its request's next state; None while more of its items are to come
    is_first: bool  # nothing is stored of that request yet
    replay: Replay | None
    reply: tuple[StoredReply, bytes] | None
