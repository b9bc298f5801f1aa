"""Newly found addresses that turn out to be pages which the site has already."""

from __future__ import annotations

import re
from collections import defaultdict

from rapidfuzz import fuzz
from sqlalchemy import Connection

from watcher.documents.regions import in_boilerplate
from watcher.model.content import Version
from watcher.model.pages import Check, Page
from watcher.model.watch import Limits
from watcher.sites import sessions
from watcher.sites.links import HtmlLinks
from watcher.sites.naming import page_title
from watcher.sites.read import PageLinks, stored_version
from watcher.store import origins, sites
from watcher.store.pages import get_page
from watcher.urls import canonical
from watcher.words.senses import steady

_DECLARED_SHARE = 0.8  # of its text; some sites give their home page as every page's canonical address
_FOLDER_END = re.compile(r"/(?:index\.\w+|(?:print|amp)/?)?$")
_SHORTEST_SHOWN_ID = 8
_MOVED_SHARE, _MOST_MISSING = 0.8, 5
_MOST_TEXTS = 10_000


def holder_of(connection: Connection, page: Page, version: Version) -> int | None:
    """The known page that once had this very content, or None."""
    holder = sites.holder_of(connection, page.watch_id, version.fingerprint)
    # A page of a list may come to show just what the one before it used to.
    held = get_page(connection, holder) if holder else None
    if holder is None or held is None or held.result == "removed":
        return None
    if page.role == "list" and held.fingerprint != version.fingerprint:
        return None
    return origins.get_origin(connection, holder).alias_of or holder


def original_of(
    connection: Connection, limits: Limits, check: Check, links: PageLinks, version: Version
) -> int | None:
    """The known page that a new one redirects to, or whose main text it repeats; or None."""
    page = check.page
    # The share of its text that each of these must have to be the same page.
    candidates = {links.scope.canonical(version.url): 0.0}
    if page.announce and page.role == "page" and links.html:
        bare = _FOLDER_END.sub("", page.url.partition("?")[0])
        declared = {links.html.declared: _DECLARED_SHARE} if links.html.declared else {}
        candidates = {bare: 1.0, f"{bare}/": 1.0} | declared | candidates
    candidates.pop(page.url, None)
    for url, (other, origin) in origins.known_at(connection, page.watch_id, candidates).items():
        if other.version is not None and (
            not candidates[url]
            or text_share(version, stored_version(connection, check.watch, other, limits)) >= candidates[url]
        ):
            return origin.alias_of or other.id
    return _moved_here(connection, limits, check, version) if page.announce else None


def _moved_here(connection: Connection, limits: Limits, check: Check, version: Version) -> int | None:
    """The page that has just gone, and had much the same text. Those of a like address are tried first."""
    missing = origins.missing_pages(connection, check.watch.id)
    missing.sort(key=lambda other: -fuzz.ratio(other.url, check.page.url))
    for other in missing[:_MOST_MISSING]:
        last = stored_version(connection, check.watch, other, limits)
        is_namesake = last and page_title(last) == page_title(version)
        if last and is_namesake and min(text_share(version, last), text_share(last, version)) >= _MOVED_SHARE:
            return other.id
    return None


class SessionIds:
    """Learns a site's session ids: parameters that made copies of two pages, and tell no pages apart."""

    def __init__(self) -> None:
        self._copied_pages: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
        self._texts: dict[tuple[int, str], int] = {}  # by the address less its ids

    def shown_by(self, connection: Connection, alias: Page, original_id: int) -> set[str]:
        """The parameters that this alias confirms as session ids."""
        original = get_page(connection, original_id)
        names = sessions.suspects(alias.url, canonical(original.url)) if original else set()
        return {
            name
            for name in self._confirmed(alias, names)
            if not sessions.tells_apart(name, origins.originals(connection, alias))
        }

    def renewed_by(self, links: HtmlLinks) -> set[str]:
        """The session ids that a copy confirms which is no alias, since it shows the time or the id."""
        page, text = links.page, links.version.text
        urls = [url for url, _ in links.links]
        if not (names := sessions.renewed(page.url, urls)):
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
        return self._confirmed(page, names) if is_copy else set()

    def _confirmed(self, copy: Page, names: set[str]) -> set[str]:
        """Those of the names that have now made a copy of their second page."""
        proved = set()
        for name in names:
            pages = self._copied_pages[copy.watch_id, name]
            if len(pages) < 2:
                pages.add(sessions.without(copy.url, names))
                if len(pages) == 2:
                    proved.add(name)
        return proved


def text_share(version: Version, other: Version | None) -> float:
    """How much of a version's text, menus and sidebars aside, the other has too."""
    texts = {block.text for block in other.blocks} if other else set()
    own = [
        block.text for block in version.blocks if block.element is None or not in_boilerplate(block.element)
    ]
    return sum(len(text) for text in own if text in texts) / (sum(map(len, own)) or 1)
