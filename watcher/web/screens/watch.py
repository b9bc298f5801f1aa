"""One watch: its state, its timeline, and a site's pages or a price's chart."""

from __future__ import annotations

import time
from typing import Any

from fastapi import APIRouter
from sqlalchemy import Connection
from starlette.responses import Response

from watcher.model.pages import Page
from watcher.sites.coverage import coverage
from watcher.store import catalogue, inbox, pages, price_lists
from watcher.store.inbox import Scope
from watcher.web import lookup
from watcher.web.chart import chart
from watcher.web.lookup import Id, Number, Offset, Words
from watcher.web.screen import PER_SCREEN, Viewing, screenful
from watcher.web.wording import link

router = APIRouter()
_AT_A_GLANCE = 8
_MOST_STEPS = 500


@router.get("/watches/{watch_id}")
def show_watch(screen: Viewing, watch_id: Id, before: Number = None, item: str | None = None) -> Response:
    with screen.database.read() as connection:
        stored = lookup.watch(connection, watch_id)
        seed, kind = pages.seed_of(connection, watch_id), stored.watch.kind
        rows, more = screenful(
            inbox.entries(connection, Scope(watch_id=watch_id), PER_SCREEN + 1, before=before)
        )
        site = _site(connection, watch_id) if kind == "site" else None
        prices = _prices(connection, seed, item) if kind == "price" else None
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
        prices=prices,
    )


@router.get("/watches/{watch_id}/pages")
def list_pages(
    screen: Viewing, watch_id: Id, q: Words = "", failing: bool = False, offset: Offset = 0
) -> Response:
    with screen.database.read() as connection:
        stored = lookup.watch(connection, watch_id)
        found = catalogue.site_pages(
            connection, watch_id, PER_SCREEN + 1, words=q, failing=failing, offset=offset
        )
    rows, more = screenful(found)
    later = more and link(
        f"/watches/{watch_id}/pages", q=q, failing=failing or None, offset=offset + PER_SCREEN
    )
    return screen.show("pages.html", stored=stored, rows=rows, q=q, failing=failing, later=later)


@router.get("/watches/{watch_id}/offers")
def list_offers(screen: Viewing, watch_id: Id, q: Words = "", offset: Offset = 0) -> Response:
    with screen.database.read() as connection:
        stored = lookup.watch(connection, watch_id)
        found = price_lists.listed_prices(
            connection, PER_SCREEN + 1, watch_id=watch_id, words=q, offset=offset
        )
    rows, more = screenful(found)
    later = more and link(f"/watches/{watch_id}/offers", q=q, offset=offset + PER_SCREEN)
    return screen.show("offers.html", stored=stored, rows=rows, q=q, later=later)


def _site(connection: Connection, watch_id: int) -> dict[str, Any]:
    return {
        "coverage": coverage(connection, watch_id),
        "pages": catalogue.site_pages(connection, watch_id, _AT_A_GLANCE),
    }


def _prices(connection: Connection, seed: Page, item: str | None) -> dict[str, Any] | None:
    offered = price_lists.listed_prices(connection, _AT_A_GLANCE + 1, watch_id=seed.watch_id)
    if item is None:
        item = price_lists.first_item(connection, seed.watch_id)
    history = (
        price_lists.item_history(connection, seed.watch_id, item, _MOST_STEPS) if item is not None else []
    )
    if not history:
        return None
    return {
        "history": history,
        "chart": chart(history, seed.succeeded_at or 0.0),
        "offered": offered[:_AT_A_GLANCE],
        "more": len(offered) > _AT_A_GLANCE,
    }
