"""Editing a watch. Only what was touched in the form is saved, so that it erases nothing newer."""

from __future__ import annotations

from fastapi import APIRouter
from starlette.responses import Response

from watcher.config.options import validate
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch
from watcher.watches.manage import SPIDER_OPTIONS
from watcher.web import forms, lookup
from watcher.web.lookup import Id
from watcher.web.masking import masked
from watcher.web.screen import Screen, Viewing

router = APIRouter()


@router.get("/watches/{watch_id}/edit")
def show_options(screen: Viewing, watch_id: Id) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    fields = forms.as_fields(masked(stored.options))
    return screen.show("edit.html", stored=stored, fields=fields, opened=_offered(stored), twins=())


@router.post("/watches/{watch_id}/edit")
def save_options(screen: Viewing, watch_id: Id) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    sent, opened = forms.sent_fields(screen), forms.opened_fields(screen) or _offered(stored)
    twins: list[StoredWatch] = []
    try:
        before, after = forms.typed(opened, sent)
        twins = _twins(screen, stored, after.get("url"))
        if twins and not screen.field("second"):
            raise UsageError("url: it is watched already. Tick the box below to watch it a second time.")
        screen.browse.revise(watch_id, before, after)
    except UsageError as error:
        shown = {"stored": stored, "fields": sent, "opened": opened, "twins": twins}
        return screen.show("edit.html", status=400, **shown, note=forms.refusal(error))
    if not after.keys() & {"url", "kind"} or stored.state != "active":
        return screen.go(f"/watches/{watch_id}", "Saved.")
    when = "now" if screen.server.is_checking() else "in the next run"
    return screen.go(f"/watches/{watch_id}", f"Saved. It is checked {when}.")


def _offered(stored: StoredWatch) -> dict[str, str]:
    """The form's fields and their text. Channels and a spider's rules are on the watch's screen."""
    names = set(SPIDER_OPTIONS) - {"quiet"} if stored.watch.kind == "spider" else forms.FIELDS
    fields = forms.as_fields(masked(stored.options))
    return {name: text for name, text in fields.items() if name in names and name != "notify"}


def _twins(screen: Screen, stored: StoredWatch, typed: str | None) -> list[StoredWatch]:
    """The watches that have the address to which this one is being moved."""
    found = screen.browse.watches_at(validate({"url": typed}, "")["url"]) if typed else []
    return [twin for twin in found if twin.state != "removed" and twin.address != stored.address]
