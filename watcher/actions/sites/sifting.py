"""The third step: keeping a list quiet about what its site's new pages have done to it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from sqlalchemy import Connection

from watcher.actions.sites.plan import Plan
from watcher.actions.sites.survey import Survey
from watcher.actions.visit import Visit
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.policy.decide import FAILURES_TO_TELL
from watcher.policy.discovery import shifts
from watcher.policy.discovery.links import PageLinks
from watcher.policy.discovery.paging import is_same_list
from watcher.policy.urls import join
from watcher.store import origins, sites
from watcher.store.origins import Known
from watcher.store.pages import get_page

Edits = tuple[Edit, ...]
_NEW_FOR = 7 * 86400.0  # a list may be slower than the sitemap to show a page


def sift_page(
    connection: Connection,
    visit: Visit,
    survey: Survey,
    plan: Plan,
    links: tuple[PageLinks, PageLinks],
    compare: Callable[[Version, Version], Edits],
) -> Edits | None:
    """The edits between two versions of an HTML page; None if new pages explain nothing of them."""
    old, new = links
    gained = {url for url, _ in new.links} - {url for url, _ in old.links}
    new_pages = _announced(connection, visit, survey, plan, gained)
    paginated = old.paginated or new.paginated
    if not new_pages and not paginated:
        return None
    was, now = old.listing, new.listing
    elsewhere: dict[int, int] = {}
    if paginated:
        survey.departed = was.digests - now.digests
        places = sites.where_texts_were(connection, visit.watch.id, was.digests | now.digests)
        elsewhere = {digest: page_id for digest, page_id in places.items() if page_id != visit.page.id}
        survey.departed -= places.keys()
    others = filter(None, (get_page(connection, page_id) for page_id in set(elsewhere.values())))
    kin = {page.id for page in others if is_same_list(page.url, new.here)}
    in_same_list = {digest for digest, page_id in elsewhere.items() if page_id in kin}
    context = shifts.Context(
        new_pages, elsewhere, in_same_list, paginated, visit.page.role == "list", bool(new.pager.next)
    )
    found = shifts.explain(was, now, context)
    if not found.old and not found.new:
        return None
    survey.held |= found.links
    return (
        *compare(shifts.remainder(was, found.old), shifts.remainder(now, found.new)),
        *shifts.as_edits("added", now, found.new, was.texts),
        *shifts.as_edits("removed", was, found.old, now.texts),
    )


def sift_feed(connection: Connection, visit: Visit, survey: Survey, plan: Plan, edits: Edits) -> Edits:
    targets = {edit: join(edit.link, "") for edit in edits if edit.op == "added" and edit.link}
    urls = {edit: survey.scope.canonical(target) for edit, target in targets.items() if target}
    new_pages = _announced(connection, visit, survey, plan, urls.values())
    survey.held |= {url: edit.after or "" for edit, url in urls.items() if url in new_pages}
    return tuple(
        replace(edit, ignored=shifts.NEW_PAGE) if urls.get(edit) in new_pages else edit for edit in edits
    )


def _announced(
    connection: Connection, visit: Visit, survey: Survey, plan: Plan, urls: Iterable[str]
) -> set[str]:
    """The URLs of new pages that have been told or will be. Imported ones count as told."""
    wanted = set(urls)
    site = sites.get_site(connection, visit.watch.id)
    room = survey.scope.limit - (site.taken if site else 1)
    coming = sorted(plan.leads, key=lambda lead: -lead.priority)[: max(room, 0)]
    since = (visit.page.succeeded_at or time.time()) - _NEW_FOR

    def is_told(known: Known) -> bool:
        page, origin = known
        given_up = page.version is None and (page.result == "blocked" or page.failures >= FAILURES_TO_TELL)
        is_news = page.announce and origin.found_at > since and not given_up
        return origin.parked == "imported" or (is_news and origin.parked in (None, "language", "elsewhere"))

    told = {
        url for url, known in origins.known_at(connection, visit.watch.id, wanted).items() if is_told(known)
    }
    return told | {lead.url for lead in coming if lead.url in plan.news and lead.url in wanted}
