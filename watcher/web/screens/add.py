"""Adding watches: one with a preview, or many at once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import UploadFile
from starlette.responses import Response

from watcher.config.lists import WatchList, parse_list
from watcher.config.options import validate
from watcher.errors import UsageError
from watcher.urls import canonical_url
from watcher.watches import untrusted
from watcher.watches.merging import fitting
from watcher.web import forms
from watcher.web.lookup import AnyKind
from watcher.web.pasting import read_pasted
from watcher.web.screen import Screen, Viewing
from watcher.web.state import Draft, Note
from watcher.web.wording import called, first_few, link
from watcher.words.plurals import count_of

router = APIRouter()
MOST_AT_ONCE = 10_000
_PROBLEMS_SHOWN = 500


@router.get("/add")
def show_form(screen: Viewing, url: str = "", kind: AnyKind = "", report: str = "") -> Response:
    """The form. `report` is the key of a note on a list that had bad rows."""
    shown: dict[str, Any] = {"note": note} if (note := screen.server.notes.get(report)) else {}
    return screen.show("add.html", fields=forms.as_fields({"url": url, "kind": kind or None}), **shown)


@router.post("/add")
def take_form(screen: Viewing) -> Response:
    sent = forms.sent_fields(screen)
    try:
        common = validate(forms.edited({}, sent | {"url": ""}), "")
        listed = _listed(screen, sent["url"], common)
        if len(listed.watches) != 1 or listed.problems:
            return _add_all(screen, listed, common)
        admitted = untrusted.admit(_merged(common, listed.watches[0]), screen.settings)
        if screen.field("do") == "watch":
            return add_one(screen, admitted)
    except UsageError as error:
        return screen.show("add.html", status=400, fields=sent, note=forms.refusal(error))
    key = screen.server.drafts.put(Draft(admitted, screen.server.fetch(admitted)))
    return screen.go(link(f"/add/{key}", second=sent.get("second")))


def add_one(screen: Screen, admitted: Mapping[str, Any]) -> Response:
    ((stored, is_new),) = screen.browse.add([admitted], second=bool(screen.field("second")))
    home, name = f"/watches/{stored.id}", called(stored.watch)
    if not is_new and screen.field("second"):
        raise UsageError("name: a second watch of this address needs a name of its own")
    if not is_new:
        form = link("/add", url=admitted["url"], kind=admitted.get("kind"), second="true")
        again = "Watch it a second time", form
        return screen.go(home, Note("This address is watched already. Nothing was changed.", True, see=again))
    if screen.browse.seed(stored.id).checked_at:
        return screen.go(
            home, f"Watching {name} again, with the history, rules, tags and channels that it had."
        )
    return screen.go(home, f"Watching {name}. The first check stores it; later ones tell what changed.")


def _listed(screen: Screen, pasted: str, common: Mapping[str, Any]) -> WatchList:
    lists = [read_pasted(pasted, common)] if pasted.strip() else []
    upload = screen.form.get("list")
    if isinstance(upload, UploadFile) and upload.filename:
        lists.append(parse_list(upload.file.read(), upload.filename, common))
    if not lists:
        raise UsageError("Paste an address, or choose a list.")
    found = lists[-1].watches
    if len(lists) > 1:  # an address that is both pasted and uploaded counts once
        uploaded = {canonical_url(watch["url"]) for watch in found}
        found = [watch for watch in lists[0].watches if canonical_url(watch["url"]) not in uploaded] + found
    if len(found) > MOST_AT_ONCE:
        raise UsageError(f"That is more than {MOST_AT_ONCE:,} addresses. Name the list in the configuration.")
    return WatchList(found, [problem for each in lists for problem in each.problems])


def _merged(common: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """The form's options with a row's own on top. Tags add up."""
    return fitting({**common, **own}) | {**own, "tags": [*common.get("tags", ()), *own.get("tags", ())]}


def _add_all(screen: Screen, listed: WatchList, common: Mapping[str, Any]) -> Response:
    problems, admitted = list(map(forms.labelled, listed.problems)), []
    shared = {name: value for name, value in common.items() if name != "name"}
    for own in listed.watches:
        try:
            admitted.append(untrusted.admit(_merged(shared, own), screen.settings))
        except UsageError as error:
            problems.append(f"{own['url']}: {forms.labelled(str(error))}")
    added = sum(is_new for _, is_new in screen.browse.add(admitted, second=bool(screen.field("second"))))
    said = f"Added {count_of(added, 'watch')}."
    said += f" Watched already: {len(admitted) - added:,}." if added < len(admitted) else ""
    if not problems:
        return screen.go("/watches", said)
    note = Note(f"{said} {count_of(len(problems), 'problem')}:", True, first_few(problems, _PROBLEMS_SHOWN))
    if not admitted:
        return screen.show("add.html", status=400, fields=forms.sent_fields(screen), note=note)
    report = screen.server.notes.put(replace(note, see=("See the watches", "/watches")))
    return screen.go(link("/add", kind=common.get("kind"), report=report))
