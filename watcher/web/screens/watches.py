"""The list of watches, and what can be done to each."""

from __future__ import annotations

from typing import Any, Literal

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.browse import Choice, Standing
from watcher.errors import UsageError
from watcher.watches.manage import SPIDER_OPTIONS
from watcher.web import forms, lookup
from watcher.web.lookup import AnyKind, Id, Offset, Words
from watcher.web.masking import masked, unmasked
from watcher.web.screen import PER_SCREEN, Viewing
from watcher.web.state import Note
from watcher.web.wording import called, link

router = APIRouter()
Deed = Literal["check", "pause", "resume", "mute", "unmute", "remove"]
_DONE = {
    "check": "{} is checked next.",
    "pause": "{} is paused: it is not checked until you resume it.",
    "resume": "{} is checked again.",
    "mute": "{} is muted: its changes show here, and are sent nowhere.",
    "unmute": "Changes to {} are sent again.",
    "remove": "{} is removed. Its history is kept.",
}


@router.get("/watches")
def list_watches(
    screen: Viewing,
    q: Words = "",
    tag: Words = "",
    kind: AnyKind = "",
    state: Standing | Literal[""] = "",
    offset: Offset = 0,
) -> Response:
    choice = Choice(q, tag or None, kind or None, state or None)
    rows = screen.browse.chosen_watches(choice, PER_SCREEN, offset=offset)
    total, failing = screen.browse.count_chosen(choice)
    latest = screen.browse.latest_entries([stored.id for stored, _ in rows])
    tags = screen.browse.tags()
    chosen: dict[str, Any] = {"q": q, "tag": tag, "kind": kind, "state": state}
    later = offset + PER_SCREEN < total and link("/watches", **chosen, offset=offset + PER_SCREEN)
    counts = {"total": total, "failing": failing}
    return screen.show("watches.html", rows=rows, latest=latest, tags=tags, later=later, **counts, **chosen)


@router.get("/watches/{watch_id}/edit")
def show_options(screen: Viewing, watch_id: Id) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    return screen.show("edit.html", stored=stored, fields=forms.as_fields(masked(stored.options)))


@router.post("/watches/{watch_id}/edit")
def save_options(screen: Viewing, watch_id: Id) -> Response:
    sent = forms.sent_fields(screen)
    stored = lookup.watch(screen.browse, watch_id)
    if stored.watch.kind == "spider":  # its form has only some of the fields
        sent = forms.as_fields(stored.options) | {name: sent[name] for name in sent if name in SPIDER_OPTIONS}
    try:
        wanted = unmasked(forms.edited(masked(stored.options), sent), stored.watch)
        unset = [name for name in stored.options if name not in wanted and name != "public_only"]
        screen.browse.edit(watch_id, wanted | dict.fromkeys(unset))
    except UsageError as error:
        return screen.show("edit.html", status=400, stored=stored, fields=sent, note=forms.refusal(error))
    return screen.go(f"/watches/{watch_id}", "Saved.")


@router.post("/watches/{watch_id}/{deed}")
def act(screen: Viewing, watch_id: Id, deed: Deed) -> Response:
    stored = lookup.watch(screen.browse, watch_id)
    if deed in ("mute", "unmute"):
        screen.watcher.mute(stored, muted=deed == "mute")
    else:
        getattr(screen.watcher, "make_due" if deed == "check" else deed)(stored)
    said = _DONE[deed].format(called(stored.watch))
    if deed == "remove":
        return screen.go("/watches", Note(said, undo=f"/watches/{watch_id}/resume"))
    if deed == "check" and not screen.server.is_checking():
        said = f"{called(stored.watch)} is due now. No worker is running, so it waits for the next run."
    return screen.back(f"/watches/{watch_id}", said)
