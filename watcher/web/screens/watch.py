"""One watch: its state, its timeline, and a site's pages or a price's chart."""

from __future__ import annotations

import time
from decimal import Decimal
from typing import Any, Literal

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.browse import Browse, Scope
from watcher.api.browse_watches import PageState
from watcher.model.pages import Page, follows_links
from watcher.model.watch import Watch
from watcher.web import lookup
from watcher.web.chart import chart
from watcher.web.lookup import Id, Number, Offset, Words
from watcher.web.rule_list import listed_rules
from watcher.web.screen import PER_SCREEN, Viewing, screenful
from watcher.web.screens.watches import NO_WORKER
from watcher.web.wording import link, path

router = APIRouter()
_AT_A_GLANCE = 8
_QUIET_VERSIONS = 5
_MOST_STEPS = 500


@router.get("/watches/{watch_id}")
def show_watch(
    screen: Viewing, watch_id: Id, before: Number = None, item: str | None = None, page: Number = None
) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    seed, kind = screen.browse.seed(watch_id), stored.watch.kind
    rows, more = screenful(screen.browse.entries(Scope(watch_id=watch_id), PER_SCREEN + 1, before=before))
    site = _site(screen.browse, watch_id) if follows_links(stored.watch) else None
    items = _items(screen.browse, seed) if kind == "spider" else None
    prices = _prices(screen.browse, stored.watch, seed, item, page) if stored.watch.has_offers else None
    is_checked = stored.state == "active" and kind != "spider"
    due, last_due = screen.browse.waiting_pages(watch_id, time.time()) if is_checked else (0, None)
    return screen.show(
        "watch.html",
        stored=stored,
        page=seed,
        rows=rows,
        older=more and link(f"/watches/{watch_id}", before=rows[-1].number),
        every=stored.watch.every or screen.settings.every,
        due=due,
        waiting=last_due if due and screen.server.is_checking() else None,
        quiet=screen.browse.quiet_versions(watch_id, _QUIET_VERSIONS),
        site=site,
        items=items,
        prices=prices,
        rules=listed_rules(screen, stored, seed),
        destinations=screen.watcher.alerts.destinations_of(stored),
    )


@router.get("/watches/{watch_id}/pages")
def list_pages(
    screen: Viewing,
    watch_id: Id,
    q: Words = "",
    state: PageState | Literal[""] = "",
    failing: bool = False,
    offset: Offset = 0,
) -> Response:
    browse, state = screen.browse, "failing" if failing else state
    stored = lookup.watch(browse, watch_id)
    after = browse.seed(watch_id).id if stored.watch.kind == "spider" else 0
    rows, more = screenful(
        browse.pages(watch_id, PER_SCREEN + 1, words=q, state=state or None, offset=offset, after=after)
    )
    ids = [page.id for page in rows]
    later = more and link(f"/watches/{watch_id}/pages", q=q, state=state, offset=offset + PER_SCREEN)
    described: dict[str, Any] = {"titles": browse.titles(ids), "referrers": browse.referrers(ids)}
    return screen.show("pages.html", stored=stored, rows=rows, **described, q=q, state=state, later=later)


@router.post("/pages/{page_id}/check")
def check_page(screen: Viewing, page_id: Id) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    screen.browse.make_page_due(page)
    when = "is checked next." if screen.server.is_checking() else f"is due now. {NO_WORKER}"
    return screen.back(f"/watches/{stored.id}", f"The page {path(page.url)} {when}")


@router.get("/watches/{watch_id}/offers")
def list_offers(screen: Viewing, watch_id: Id, q: Words = "", offset: Offset = 0) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    found = screen.browse.prices(PER_SCREEN + 1, watch_id=watch_id, words=q, offset=offset)
    rows, more = screenful(found)
    later = more and link(f"/watches/{watch_id}/offers", q=q, offset=offset + PER_SCREEN)
    return screen.show("offers.html", stored=stored, rows=rows, q=q, later=later)


def _site(browse: Browse, watch_id: int) -> dict[str, Any]:
    broken = browse.broken_pages(watch_id, _AT_A_GLANCE)
    return {
        "coverage": browse.coverage(watch_id),
        "broken": broken,
        "broken_count": browse.count_broken([watch_id]).get(watch_id, 0),
        "referrers": browse.referrers([page.id for page in broken]),
        "new": browse.pages(watch_id, _AT_A_GLANCE, state="new"),
        "pages": browse.pages(watch_id, _AT_A_GLANCE),
    }


def _items(browse: Browse, seed: Page) -> dict[str, Any]:
    first = browse.pages(seed.watch_id, _AT_A_GLANCE, after=seed.id)
    return {
        "total": browse.count_items(seed.watch_id),
        "first": first,
        "titles": browse.titles([page.id for page in first]),
    }


def _prices(
    browse: Browse, watch: Watch, seed: Page, item: str | None, page_id: int | None
) -> dict[str, Any] | None:
    offered = browse.prices(_AT_A_GLANCE + 1, watch_id=seed.watch_id)
    if item is None:
        item = browse.first_offer(seed.watch_id)
    history = browse.offer_history(seed.watch_id, item, _MOST_STEPS, page_id) if item is not None else []
    if not history:
        return None
    is_comparable = watch.currency is None or history[-1].offer.currency in (None, watch.currency)
    targets = [Decimal(amount) for amount in (watch.below, watch.above) if amount and is_comparable]
    former = browse.former_offers(seed.watch_id, _AT_A_GLANCE) if len(offered) < 2 else []
    return {
        "history": history,
        "former": [seen for seen in former if seen.offer.item != item],
        "chart": chart(history, (browse.page(history[-1].page_id) or seed).succeeded_at or 0.0, targets),
        "offered": offered[:_AT_A_GLANCE],
        "more": len(offered) > _AT_A_GLANCE,
    }
