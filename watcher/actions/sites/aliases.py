"""Newly found addresses that turn out to be pages which the site has already."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress

from sqlalchemy import Connection

from watcher.actions.sites.filters import Filters
from watcher.actions.sites.survey import Survey, stored_version
from watcher.actions.visit import Visit
from watcher.changes.noise.volatile import steady
from watcher.documents.links import in_chrome
from watcher.documents.read import read
from watcher.errors import PageError
from watcher.model.content import Version
from watcher.model.pages import Page
from watcher.model.watch import Limits
from watcher.policy.discovery import sessions
from watcher.policy.discovery.links import PageLinks
from watcher.policy.urls import canonical
from watcher.store import origins, sites, versions
from watcher.store.pages import get_page

_DECLARED_SHARE = 0.8  # of its text; some sites give their home page as every page's canonical address
_FOLDER_END = re.compile(r"/(?:index\.\w+|(?:print|amp)/?)?$")
_SHORTEST_SHOWN_ID = 8
_MOST_TEXTS = 10_000


def original_of(
    connection: Connection, filters: Filters, limits: Limits, visit: Visit, survey: Survey
) -> int | None:
    """The page that a newly found one is: by its content, or by where it redirects."""
    version, page = visit.reading.version if visit.reading else None, visit.page
    if version is None:
        return None
    may_be_held = filters.note_content(connection, visit.watch, version.fingerprint)
    if page.version is not None or page.role == "seed":
        return None
    # Redis saves a first crawl the look-up. An announcement is not left to its word.
    if (may_be_held or page.announce) and (
        holder := sites.holder_of(connection, page.watch_id, version.fingerprint)
    ):
        # A page of a list may come to show just what the one before it used to.
        held = get_page(connection, holder) if page.role == "list" else None
        if held is None or held.fingerprint == version.fingerprint:
            return origins.get_origin(connection, holder).alias_of or holder

    # The share of its text that each of these must have to be the same page.
    candidates = {survey.scope.canonical(version.url): 0.0}
    if page.announce and page.role == "page" and survey.links:
        bare = _FOLDER_END.sub("", page.url.partition("?")[0])
        declared = {survey.links.declared: _DECLARED_SHARE} if survey.links.declared else {}
        candidates = {bare: 1.0, f"{bare}/": 1.0} | declared | candidates
    candidates.pop(page.url, None)
    for url, (other, origin) in origins.known_at(connection, page.watch_id, candidates).items():
        if other.version is not None and (
            not candidates[url]
            or _shared(version, stored_version(connection, visit.watch, other, limits)) >= candidates[url]
        ):
            return origin.alias_of or other.id
    return None


def fingerprint_skimmed(connection: Connection, filters: Filters, limits: Limits, visit: Visit) -> None:
    """A seed that was once a single page may have a first version with no fingerprint to know copies by."""
    for number in versions.skimmed_numbers(connection, visit.page.id):
        if snapshot := versions.get_snapshot(connection, visit.page.id, number):
            with suppress(PageError):
                fingerprint = read(snapshot, visit.watch, limits).fingerprint
                versions.set_fingerprint(connection, visit.page.id, number, fingerprint)
                filters.note_content(connection, visit.watch, fingerprint)


class SessionIds:
    """An id is dropped once it has made copies of two pages, unless it tells any two pages apart."""

    def __init__(self) -> None:
        self._witnesses: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
        self._texts: dict[tuple[int, str], int] = {}  # by the address less its ids

    def shown_by(self, connection: Connection, alias: Page, original_id: int) -> set[str]:
        original = get_page(connection, original_id)
        names = sessions.suspects(alias.url, canonical(original.url)) if original else set()
        return {
            name
            for name in self._witnessed(alias, names)
            if not sessions.tells_apart(name, origins.originals(connection, alias))
        }

    def renewed_by(self, links: PageLinks) -> set[str]:
        """Copies that show the time or the id itself are no aliases. They show by handing out a new id."""
        page, text = links.page, links.version.text
        urls = [url for url, _ in links.links]
        if not (names := sessions.handed_out(page.url, urls)):
            return set()
        for value in {
            value for url in (page.url, *urls) for name, value in sessions.ids(url) if name in names
        }:
            text = text.replace(value, "") if len(value) >= _SHORTEST_SHOWN_ID else text
        digest = hash(tuple(map(steady, text.split("\n"))))
        key = page.watch_id, sessions.without(page.url, names)
        is_copy = self._texts.get(key) == digest
        if len(self._texts) < _MOST_TEXTS:
            self._texts[key] = digest
        return self._witnessed(page, names) if is_copy else set()

    def _witnessed(self, copy: Page, names: set[str]) -> set[str]:
        """Those of the names that have now made a copy of their second page."""
        proved = set()
        for name in names:
            pages = self._witnesses[copy.watch_id, name]
            if len(pages) < 2:
                pages.add(sessions.without(copy.url, names))
                if len(pages) == 2:
                    proved.add(name)
        return proved


def _shared(version: Version, other: Version | None) -> float:
    """How much of a version's text, menus and sidebars aside, the other has too."""
    texts = {block.text for block in other.blocks} if other else set()
    own = [block.text for block in version.blocks if block.element is None or not in_chrome(block.element)]
    return sum(len(text) for text in own if text in texts) / (sum(map(len, own)) or 1)
