"""Choosing what is watched on a page: in the preview of a new watch, or for one that exists."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from watcher.api.browse import Browse
from watcher.check.preview import preview
from watcher.errors import PageError, UsageError
from watcher.model.pages import Fetch, Page
from watcher.model.watch import Watch
from watcher.noise.rules.rule import id_of
from watcher.reading import reading_key
from watcher.watches import untrusted
from watcher.web import forms, lookup
from watcher.web.failures import explain
from watcher.web.lines import as_lines
from watcher.web.lookup import Id
from watcher.web.picking import MOST_LINES, Picked, fixed_lines, picked
from watcher.web.screen import Screen, Viewing
from watcher.web.screens.add import add_one
from watcher.web.state import Draft, Note
from watcher.web.wording import link
from watcher.words.plurals import count_of

router = APIRouter()
_LONGEST_NAME = 80


@router.get("/add/{key}")
def show_draft(screen: Viewing, key: str) -> Response:
    draft = _draft(screen, key)
    if not draft.fetch.done():
        response = screen.show("fetching.html", url=draft.options["url"])
        response.headers["Refresh"] = "1"
        return response
    seen = _seen(screen, Watch.from_options(draft.options), draft.fetch.result())
    twins = [twin for twin in screen.browse.watches_at(draft.options["url"]) if twin.state != "removed"]
    # A second watch needs a name of its own, and the first may have this title.
    title = seen["seen"].version.title if seen["seen"] and not twins else None
    fields = forms.as_fields({"name": title and title[:_LONGEST_NAME], **draft.options})
    return screen.show("preview.html", fields=fields, twins=twins, **seen)


@router.post("/add/{key}")
def take_draft(screen: Viewing, key: str) -> Response:
    draft, sent = _draft(screen, key), forms.sent_fields(screen)
    seen = _seen(screen, Watch.from_options(draft.options), draft.fetch.result())
    try:
        typed = untrusted.admit(forms.edited(draft.options, sent), screen.settings)
        admitted = _picked(screen, seen).applied_to(typed)
        if screen.field("do") == "watch":
            return add_one(screen, admitted)
    except UsageError as error:
        refused = {"fields": sent, "note": forms.refusal(error), "ticked": _ticked(screen)}
        return screen.show("preview.html", status=400, twins=(), **seen | refused)
    same_page = all(admitted.get(name) == draft.options.get(name) for name in ("url", "render"))
    fetch = draft.fetch if same_page and draft.fetch.result().snapshot else screen.server.fetch(admitted)
    return screen.go(
        link(f"/add/{screen.server.drafts.put(Draft(admitted, fetch))}", second=sent.get("second"))
    )


@router.get("/pages/{page_id}/blocks")
def show_blocks(screen: Viewing, page_id: Id) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    fetch = _as_stored(screen.browse, page)
    seen = _seen(screen, screen.watcher.rules_on(page), fetch)
    return screen.show("blocks.html", stored=stored, page=page, stamp=_stamp(stored.watch, page), **seen)


@router.post("/pages/{page_id}/blocks")
def save_blocks(screen: Viewing, page_id: Id) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    fetch = _as_stored(screen.browse, page)
    if screen.field("stamp") != _stamp(stored.watch, page):
        stale = Note("The page or its rules changed meanwhile, so nothing was saved. Choose again.", True)
        return screen.go(f"/pages/{page_id}/blocks", stale)
    rules = _picked(screen, _seen(screen, screen.watcher.rules_on(page), fetch))
    screen.watcher.set_rules(stored, rules.taken_back, present=False)
    screen.watcher.set_rules(stored, rules.made, page=page)
    done = (("Made", rules.made), ("Took back", rules.taken_back))
    said = " ".join(f"{verb} {count_of(len(each), 'rule')}." for verb, each in done if each)
    return screen.go(f"/watches/{stored.id}#rules", said)


def _draft(screen: Screen, key: str) -> Draft:
    if draft := screen.server.drafts.get(key):
        return draft
    raise HTTPException(404, "This preview is no longer kept. Add the address again.")


def _as_stored(browse: Browse, page: Page) -> Fetch:
    snapshot = browse.baseline(page.id, page.version) if page.version else None
    return Fetch(snapshot=snapshot, reason="it has not been fetched yet")


def _stamp(watch: Watch, page: Page) -> str:
    """All that the numbers of the lines, and their ticks, depend on."""
    return id_of(
        repr((page.version, reading_key(watch), watch.matters, watch.quiet, watch.item, watch.noise))
    )


def _seen(screen: Screen, watch: Watch, fetch: Fetch) -> dict[str, Any]:
    try:
        seen = preview(watch, fetch, screen.settings)
    except PageError as error:
        return {"seen": None, "lines": [], "problem": explain(str(error), getattr(error, "code", None))}
    lines = [] if watch.kind == "price" else as_lines(seen.blocks)
    ticked = {number for number, line in enumerate(lines) if not line.quiet}
    return {
        "seen": seen,
        "lines": lines,
        # The choices of a search form may be among them, and come first on the page.
        "items": sorted(seen.items, key=lambda item: not (item.link and len(item.fields) > 1)),
        "most": MOST_LINES,
        "ticked": ticked,
        "fixed": fixed_lines(lines),
        "rules_of": watch,
        "problem": None,
    }


def _ticked(screen: Screen) -> set[int]:
    return {int(number) for number in screen.fields("line") if number.isdecimal() and len(number) < 9}


def _picked(screen: Screen, seen: Mapping[str, Any]) -> Picked:
    if not seen["lines"]:
        return Picked()
    return picked(seen["lines"], _ticked(screen), seen["seen"].version, seen["rules_of"])
