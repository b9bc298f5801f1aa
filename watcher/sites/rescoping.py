"""Bringing a site's pages into line with new rules. No page loses its history by it."""

from __future__ import annotations

import time
from dataclasses import replace

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.errors import PageError, UsageError
from watcher.model.pages import SOURCES, Ticket
from watcher.model.watch import Watch
from watcher.sites.filters import new_stamp
from watcher.sites.scope import Scope
from watcher.store import origins, sites
from watcher.store.origins import Known
from watcher.store.pages import seed_of
from watcher.store.sites import Site
from watcher.urls import canonical


def follow_options(connection: Connection, watch: Watch, settings: Settings) -> None:
    """Called when a site watch is edited, so that what it now denies is never asked for."""
    site = sites.get_site(connection, watch.id, lock=True)
    if site is None:
        return
    seed = seed_of(connection, watch.id)
    if site.seed != watch.url:  # another first crawl
        site = replace(site, seed=watch.url, home=canonical(watch.url))
        origins.change_origins(connection, [seed.id], links_read=False)
    scope = Scope(watch, site.home, settings.limits)
    if scope.key == site.scope:
        origins.retire(
            connection,
            [k.page.id for k in origins.all_known(connection, watch.id) if _needs_no_checks(watch, k)],
        )
        return
    try:
        site, _ = rescope(connection, site, scope, time.time())
    except PageError as error:
        raise UsageError(f"{watch.label}: {error}") from None
    origins.wake(connection, [seed.id], time.time(), afresh=True)
    sites.save_site(connection, site)


def rescope(connection: Connection, site: Site, scope: Scope, now: float) -> tuple[Site, list[Ticket]]:
    """Park what is out, take up what is in, and have every page's links read again."""
    inside: list[Known] = []
    outside: list[Known] = []
    for known in origins.all_known(connection, site.watch_id):
        page, origin = known
        is_left_out = origin.parked == "other host" and not scope.watch.documents
        if origin.parked not in ("elsewhere", "imported", "forgotten") and not is_left_out:
            (inside if scope.holds(page.url, page.role, page.depth, origin.direct) else outside).append(known)
    sources = [known for known in inside if known.page.role in SOURCES]
    ranked = sorted(
        (known for known in inside if known.page.role not in SOURCES),
        key=lambda known: (known.page.version is None, -known.page.priority),
    )
    taken, waiting = ranked[: scope.limit - 1], ranked[scope.limit - 1 :]
    # Only the seed can say whether a sitemap or a search that it dropped is wanted again.
    active = [
        known for known in sources + taken if not (known.origin.with_seed and known.origin.parked == "scope")
    ]
    active = [Known(page, replace(origin, parked=None)) for page, origin in active]

    origins.park(connection, _ids(outside), "scope")
    origins.park(connection, _ids(waiting), "limit")
    origins.change_origins(connection, _ids(active), parked=None)
    # With no version to compare with, none of such a page's links could be told from a new one.
    origins.change_origins(connection, _ids([k for k in active if k.page.version is None]), links_read=False)
    origins.retire(connection, _ids([known for known in active if _needs_no_checks(scope.watch, known)]))
    due = _ids([known for known in active if not _needs_no_checks(scope.watch, known)])
    source_count = sum(known.page.role in SOURCES for known in active)
    site = replace(
        site,
        scope=scope.key,
        stamp=new_stamp(),
        taken=1 + len(active) - source_count,
        waiting=len(waiting),
        sources=source_count,
    )
    return site, origins.wake(connection, due, now, afresh=True)


def _needs_no_checks(watch: Watch, known: Known) -> bool:
    return known.origin.parked is not None or (watch.new_pages_only and not known.origin.is_hub)


def _ids(known: list[Known]) -> list[int]:
    return [page.id for page, _ in known]
