"""The list of watches, and what can be done to one or to several."""

from __future__ import annotations

from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from starlette.responses import Response

from watcher.api.browse import Choice, Standing
from watcher.errors import UsageError
from watcher.model.pages import follows_links
from watcher.model.watch import Watch
from watcher.watches.actions import Action, ActionName, ActionResult
from watcher.web import forms, lookup
from watcher.web.lookup import AnyKind, Id, Offset, Words
from watcher.web.screen import PER_SCREEN, Screen, Viewing
from watcher.web.state import CANNOT_UNDO, Note
from watcher.web.wording import called, first_few, link
from watcher.words.plurals import count_of

router = APIRouter()
SingleAction = Literal["check", "pause", "resume", "mute", "unmute", "remove"]
_DONE_TO_ONE = {
    "check": "{} is checked next.",
    "pause": "{} is paused: it is not checked until you resume it.",
    "resume": "{} is checked again.",
    "mute": "{} is muted: its changes show here, and are sent nowhere.",
    "unmute": "Changes to {} are sent again.",
    "remove": "{} is removed. Its history is kept.",
}
# The words in the menu, and those for what was done.
_ACTIONS: dict[ActionName, tuple[str, str]] = {
    "tag": ("Add tags", "Tagged {}."),
    "untag": ("Take tags off", "Took the tags off {}."),
    "reschedule": ("Reschedule", "Rescheduled {}."),
    "check": ("Check now", "Checking {}."),
    "pause": ("Pause", "Paused {}."),
    "resume": ("Resume", "Resumed {}."),
    "mute": ("Mute", "Muted {}."),
    "unmute": ("Unmute", "Unmuted {}."),
    "remove": ("Remove", "Removed {}. The history is kept."),
}
_REFUSALS_SHOWN = 10
NO_WORKER = "No worker is running, so it waits for the next run."


def _choice(q: Words = "", tag: Words = "", kind: AnyKind = "", state: Standing | Literal[""] = "") -> Choice:
    return Choice(q, tag or None, kind or None, state or None)


Filter = Annotated[Choice, Depends(_choice)]


@router.get("/watches")
def list_watches(screen: Viewing, choice: Filter, offset: Offset = 0) -> Response:
    browse = screen.browse
    total, failing = browse.count_chosen(choice)
    # An action may have emptied this screenful.
    offset = min(offset, max(0, total - 1) // PER_SCREEN * PER_SCREEN)
    rows = browse.chosen_watches(choice, PER_SCREEN, offset=offset)
    chosen = {
        "q": choice.words,
        "tag": choice.tag or "",
        "kind": choice.kind or "",
        "state": choice.standing or "",
    }
    return screen.show(
        "watches.html",
        rows=rows,
        latest=browse.latest_entries([stored.id for stored, _ in rows]),
        broken=browse.count_broken([stored.id for stored, _ in rows if follows_links(stored.watch)]),
        offers=browse.own_offers([seed.id for stored, seed in rows if _has_one_price(stored.watch)]),
        tags=browse.tags(),
        actions=[(name, words) for name, (words, _) in _ACTIONS.items()],
        later=offset + PER_SCREEN < total and link("/watches", **chosen, offset=offset + PER_SCREEN),
        total=total,
        failing=failing,
        chosen=chosen,
    )


@router.post("/watches")
def act_on_several(screen: Viewing, choice: Filter) -> Response:
    name = screen.field("action")
    ticked = [int(text) for text in screen.fields("watch") if text.isdecimal() and len(text) < 10]
    try:
        if not (watch_ids := screen.browse.chosen_ids(choice) if screen.field("all") else ticked):
            raise UsageError("Tick the watches first.")
        if name not in _ACTIONS:
            raise UsageError("Choose what to do with the watches.")
        if name == "reschedule":
            forms.refuse_bare_interval(screen.field("every"))
        action = Action.of(name, screen.field("tags"), screen.field("every"))
    except UsageError as error:
        return screen.back("/watches", forms.refusal(error))
    return screen.back("/watches", _summary(screen, action, screen.browse.act(action, watch_ids)))


@router.post("/undo/{key}")
def undo(screen: Viewing, key: str) -> Response:
    if (changes := screen.server.undos.take(key)) is None:
        return screen.back("/watches", Note(CANNOT_UNDO, True))
    return screen.back("/watches", f"Undone for {count_of(len(screen.browse.undo(changes)), 'watch')}.")


@router.post("/watches/{watch_id}/{action}")
def act_on_one(screen: Viewing, watch_id: Id, action: SingleAction) -> Response:
    name = called(lookup.watch(screen.browse, watch_id).watch)
    done, said = screen.browse.act(Action(action), [watch_id]), _DONE_TO_ONE[action].format(name)
    if done.refused:
        raise UsageError(done.refused[watch_id])
    if action == "remove":
        return screen.go("/watches", Note(said, undo=_undo_address(screen, done)))
    if action == "check" and not screen.server.is_checking():
        said = f"{name} is due now. {NO_WORKER}"
    return screen.back(f"/watches/{watch_id}", said)


def _has_one_price(watch: Watch) -> bool:
    return watch.kind == "price" and not (watch.preset or watch.feed)


def _summary(screen: Screen, action: Action, done: ActionResult) -> Note:
    changed, reasons = count_of(len(done.changes), "watch"), list(done.refused.values())
    said = _ACTIONS[action.name][1].format(changed) if done.changes else "Nothing has changed."
    if action.name == "check" and done.changes and not screen.server.is_checking():
        said = f"Made {changed} due. No worker is running, so they wait for the next run."
    said += f" Already so: {len(done.unchanged):,}." if done.unchanged else ""
    said += f" Left as they were: {len(reasons):,}." if reasons else ""
    address = None if action.name == "check" else _undo_address(screen, done)
    return Note(said, bool(reasons) and not done.changes, first_few(reasons, _REFUSALS_SHOWN), address)


def _undo_address(screen: Screen, done: ActionResult) -> str | None:
    return f"/undo/{screen.server.undos.put(done.changes)}" if done.changes else None
