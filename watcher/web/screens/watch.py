"""One watch: its state, its timeline, and a site's pages or a price's chart."""

from __future__ import annotations

import time
from typing import Any

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.browse import Browse, Scope
from watcher.model.pages import Page
from watcher.web import lookup
from watcher.web.chart import chart
from watcher.web.destinations import destinations
from watcher.web.lookup import Id, Number, Offset, Words
from watcher.web.rule_list import listed_rules
from watcher.web.screen import PER_SCREEN, Viewing, screenful
from watcher.web.wording import link

router = APIRouter()
_AT_A_GLANCE = 8
_MOST_STEPS = 500


@router.get("/watches/{watch_id}")
def show_watch(
    screen: Viewing, watch_id: Id, before: Number = None, item: str | None = None, page: Number = None
) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    seed, kind = screen.browse.seed(watch_id), stored.watch.kind
    rows, more = screenful(screen.browse.entries(Scope(watch_id=watch_id), PER_SCREEN + 1, before=before))
    site = _site(screen.browse, watch_id) if kind == "site" else None
    items = _items(screen.browse, seed) if kind == "spider" else None
    prices = _prices(screen.browse, seed, item, page) if stored.watch.has_offers else None
    due = stored.state == "active" and seed.due_at is not None and seed.due_at <= time.time()
    return screen.show(
        "watch.html",
        stored=stored,
        page=seed,
        rows=rows,
        older=more and link(f"/watches/{watch_id}", before=rows[-1].number),
        every=stored.watch.every or screen.settings.every,
        waiting=due and screen.server.is_checking(),
        site=site,
        items=items,
        prices=prices,
        rules=listed_rules(screen, stored, seed),
        destinations=destinations(screen, stored),
    )


@router.get("/watches/{watch_id}/pages")
def list_pages(
    screen: Viewing, watch_id: Id, q: Words = "", failing: bool = False, offset: Offset = 0
) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    after = screen.browse.seed(watch_id).id if stored.watch.kind == "spider" else 0
    found = screen.browse.pages(
        watch_id, PER_SCREEN + 1, words=q, failing=failing, offset=offset, after=after
    )
    rows, more = screenful(found)
    titles = screen.browse.titles([page.id for page in rows])
    later = more and link(
        f"/watches/{watch_id}/pages", q=q, failing=failing or None, offset=offset + PER_SCREEN
    )
    return screen.show(
        "pages.html", stored=stored, rows=rows, titles=titles, q=q, failing=failing, later=later
    )


@router.get("/watches/{watch_id}/offers")
def list_offers(screen: Viewing, watch_id: Id, q: Words = "", offset: Offset = 0) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    found = screen.browse.prices(PER_SCREEN + 1, watch_id=watch_id, words=q, offset=offset)
    rows, more = screenful(found)
    later = more and link(f"/watches/{watch_id}/offers", q=q, offset=offset + PER_SCREEN)
    return screen.show("offers.html", stored=stored, rows=rows, q=q, later=later)


def _site(browse: Browse, watch_id: int) -> dict[str, Any]:
    return {"coverage": browse.coverage(watch_id), "pages": browse.pages(watch_id, _AT_A_GLANCE)}


def _items(browse: Browse, seed: Page) -> dict[str, Any]:
    first = browse.pages(seed.watch_id, _AT_A_GLANCE, after=seed.id)
    return {
        "total": browse.count_items(seed.watch_id),
        "first": first,
        "titles": browse.titles([page.id for page in first]),
    }


def _prices(browse: Browse, seed: Page, item: str | None, page_id: int | None) -> dict[str, Any] | None:
    offered = browse.prices(_AT_A_GLANCE + 1, watch_id=seed.watch_id)
    if item is None:
        item = browse.first_offer(seed.watch_id)
    history = browse.offer_history(seed.watch_id, item, _MOST_STEPS, page_id) if item is not None else []
    if not history:
        return None
    return {
        "history": history,
        "chart": chart(history, (browse.page(history[-1].page_id) or seed).succeeded_at or 0.0),
        "offered": offered[:_AT_A_GLANCE],
        "more": len(offered) > _AT_A_GLANCE,
    }
