"""A page as the database knows it, and one check of it."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from typing import Any, Literal

from watcher.errors import FailureCode
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit, Notice
from watcher.model.watch import Watch

Result = Literal["new", "unchanged", "minor", "changed", "failed", "blocked", "deferred", "removed"]
# A list is a later page of a paginated one. A spider's item is stored as a page, and is never fetched.
Role = Literal["seed", "page", "list", "sitemap", "feed", "item", "document"]
CheckResult = dict[str, Any]  # a line of `watcher check --json`
SOURCES: tuple[Role, ...] = ("sitemap", "feed")  # they name a site's pages, and are none of them
FAILED: tuple[Result, ...] = ("failed", "blocked", "deferred")
FAILURES_TO_ALERT = 3
UNREACHED: tuple[FailureCode, ...] = ("dns", "connection", "timeout", "tls", "proxy", "offline")
GONE = (404, 410)
HEAD_START = 1e6  # more than any priority that a crawl strategy gives
CLOCK_SLACK = 3600.0  # clocks that differ by more have jumped


@dataclass(frozen=True, slots=True)
class Flips:
    """The recent back and forth between two texts."""

    other_version: int | None = None  # the text that the page showed before its present one
    ages: tuple[int, ...] = ()  # how many checks ago each flip happened
    damped: bool = False


@dataclass(frozen=True, slots=True)
class Page:
    id: int
    watch_id: int
    url: str  # as configured, or as discovered and made canonical
    request_url: str  # what is asked of the server
    role: Role = "seed"
    key: str | None = None  # an item's; its `url` is then its link
    depth: int = 0
    priority: float = 0.0  # higher goes first
    announce: bool = False  # found after the site's first crawl, so its first version is news
    may_be_private: bool = True  # named by the operator, or reached from a private address
    revision: int = 0  # counts commits, so that stale work cannot overwrite newer work

    due_at: float | None = 0.0  # None: never again
    checked_at: float | None = None
    result: Result | None = None
    http: int | None = None
    reason: str | None = None
    code: FailureCode | None = None
    failures: int = 0  # in a row
    failing_alerted: bool = False
    detour: str | None = None  # a redirect's target that was deferred; the next check starts there

    # The baseline. Version numbers count from 1 for each page.
    version: int | None = None
    alerted_version: int | None = None
    final_url: str | None = None  # where redirects led; the validators belong to it
    etag: str | None = None  # Latin-1, so that the bytes go back as they came
    last_modified: str | None = None
    validators_stuck: bool = False  # the page has changed while they stayed the same
    is_product: bool = False  # a shop's page that is watched for its offers
    body_digest: str | None = None
    markup_digest: str | None = None
    fingerprint: str | None = None  # release 1.0 left it None for a long first version
    reading: str | None = None  # the rules and reader under which the digests were taken
    flips: Flips = Flips()

    # What revisits learn from.
    changed_at: float | None = None
    changes: float = 0.0  # checks that found a change
    quiet_seconds: float = 0.0  # the length of the waits that ended in no change
    changed_seconds: float = 0.0  # and of those that ended in one
    succeeded_at: float | None = None


def rules_for(watch: Watch, page: Page) -> Watch:
    """The watch as it applies to one of its pages."""
    if page.role == "document" and watch.kind != "site":
        return replace(
            watch, kind="page", select=(), exclude=(), item=(), key=(), encoding=None, render=False
        )
    return replace(watch, kind="price") if page.is_product and watch.prices else watch


def is_site(watch: Watch) -> bool:
    """Whether the watch is a site's, also under the rules of one of its product pages."""
    return watch.kind == "site" or watch.prices


def follows_links(watch: Watch) -> bool:
    return is_site(watch) or watch.documents


@dataclass(frozen=True, slots=True)
class Fetch:
    """What came of asking for a page: a snapshot, a 304, or a refusal with its reason."""

    http: int | None = None
    snapshot: Snapshot | None = None
    etag: str | None = None
    last_modified: str | None = None
    private: bool = False  # it came from a private address
    refusal: Literal["failed", "blocked", "deferred"] | None = None
    reason: str | None = None
    code: FailureCode | None = None
    tried: bool = True  # False when it only waited out a rest, or the operator blocked it
    retry_at: float | None = None
    detour: str | None = None  # where redirects had led when it was deferred
    sitemaps: tuple[str, ...] = ()  # those that the host's robots.txt names
    robots_tag: str | None = None  # the X-Robots-Tag header
    screenshot: bytes | None = None
    only_chance: bool = False  # Crawl-delay is too long for this run to fetch the page again
    moved: bool = False  # it was redirected, and each time for good
    behind_stub: bool = False  # a refresh, a script or a frame led to it


@dataclass(frozen=True, slots=True)
class Link:
    """An address that a page of a site reveals."""

    url: str  # canonical
    request_url: str
    role: Role = "page"
    depth: int = 0
    priority: float = 0.0
    modified_at: float | None = None  # a sitemap's or feed's hint


@dataclass(frozen=True, slots=True)
class Outcome:
    """All that one check writes, in one transaction."""

    page: Page  # its new state, with the result
    version: Version | None = None  # a version to store, with the fetch's snapshot
    edits: tuple[Edit, ...] = ()  # those that do not count included
    notices: tuple[Notice, ...] = ()
    since: int | None = None  # the version that the notices' edits start from

    @property
    def worked(self) -> bool:
        return self.page.result not in FAILED and self.page.result != "removed"


@dataclass(frozen=True, slots=True)
class Departure:
    """A site's page is no longer at its address."""

    to: Link | None = None  # where it has moved
    keeps_history: bool = False  # it takes that address, which no page with a past of its own has
    is_silent: bool = False


@dataclass(frozen=True, slots=True)
class Placement:
    """What a page's site adds to the decision about it. The default is that of a page on its own."""

    role: Role | None = None  # what it has turned out to be
    note: str | None = None  # for its result, such as "an alias of …"
    problems: tuple[str, ...] = ()  # what kept the crawl from going on
    arrival: Notice | None = None  # what its first version alerts
    muted: str | None = None  # why its edits do not alert
    is_waypoint: bool = False  # it only leads to the pages that are watched, so failing is no fault
    may_be_gone: bool = False  # a later page of a list, which can shrink
    promised: Notice | None = None  # for its link, about which a list kept quiet since it would be announced
    departure: Departure | None = None


@dataclass(frozen=True, slots=True)
class Ticket:
    """A page's place in the frontier."""

    page_id: int  # 0 for a job that fetches without storing
    revision: int  # the ticket is stale once the page has another
    host: str
    priority: float = 0.0
    job: int | None = None
    urgent: bool = False  # someone waits for it, so a host's long rest defers it
    confirming: bool = False  # the last reply is not believed without a second

    @classmethod
    def for_page(
        cls, page_id: int, revision: int, host: str, priority: float, role: Role, result: Result | None
    ) -> Ticket:
        """Deferred pages go first, then seeds, then the rest by their priority."""
        lead = 2 * HEAD_START if result == "deferred" else HEAD_START if role == "seed" else 0
        return cls(page_id, revision, sys.intern(host), priority + lead)

    @property
    def key(self) -> int:
        """The frontier holds one ticket for each key."""
        return self.page_id or -(self.job or 0)


@dataclass(frozen=True, slots=True, eq=False)
class Check:
    """A page whose ticket has been taken from the frontier."""

    ticket: Ticket
    watch: Watch
    page: Page  # as it was before this check
    muted: bool
    started: float
    robots_since: float = 0.0  # a robots.txt that was read before this is read again

    @property
    def stores(self) -> bool:
        """False for a preview."""
        return self.ticket.job is None


@dataclass(frozen=True, slots=True)
class Host:
    name: str
    blocked: bool = False
    paused_at: float = 0.0
    ready_at: float = 0.0
    strikes: int = 0  # requests for a rest, in a row

    def wait(self, now: float) -> float:
        """Seconds until the next request. A pause that begins in the future means the clock was set back."""
        if now < self.paused_at - CLOCK_SLACK:
            return 0.0
        return max(0.0, self.ready_at - now)


@dataclass(frozen=True, slots=True)
class VersionInfo:
    number: int
    time: float
    result: str  # new, minor, changed or imported
    title: str | None = None
    summary: str | None = None
    fingerprint: str | None = None
