"""Adding watches: one with a preview, or many at once."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import UploadFile
from starlette.responses import Response

from watcher.config.lists import WatchList, parse_list
from watcher.errors import UsageError
from watcher.watches import untrusted
from watcher.web import forms
from watcher.web.pasting import read_pasted
from watcher.web.screen import Screen, Viewing
from watcher.web.state import Draft, Note
from watcher.web.wording import called, counted

router = APIRouter()
MOST_AT_ONCE = 10_000
_A_TRANSACTION = 100  # so few that a crawl hardly waits for its own
_PROBLEMS_SHOWN = 50


@router.get("/add")
def show_form(screen: Viewing, url: str = "") -> Response:
    return screen.show("add.html", fields=forms.as_fields({"url": url}))


@router.post("/add")
def take_form(screen: Viewing) -> Response:
    sent = forms.sent_fields(screen)
    try:
        common = forms.edited({}, sent | {"url": ""})
        listed = _listed(screen, sent["url"])
        if len(listed.watches) != 1 or listed.problems:
            return _add_all(screen, listed, common)
        admitted = untrusted.admit(_merged(common, listed.watches[0]), screen.settings)
        if screen.field("do") == "watch":
            return add_one(screen, admitted)
    except UsageError as error:
        return screen.show("add.html", status=400, fields=sent, note=forms.refusal(error))
    return screen.go(f"/add/{screen.server.drafts.put(Draft(admitted, screen.server.fetch(admitted)))}")


def add_one(screen: Screen, admitted: Mapping[str, Any]) -> Response:
    ((stored, is_new),) = screen.browse.add([admitted])
    if is_new:
        said = f"Watching {called(stored.watch)}. The first check stores it; later ones tell what changed."
    else:
        said = (
            "This address is watched already. To watch it a second time, give that watch a name of its own."
        )
    return screen.go(f"/watches/{stored.id}", Note(said, problem=not is_new))


def _listed(screen: Screen, pasted: str) -> WatchList:
    lists = [read_pasted(pasted)] if pasted.strip() else []
    upload = screen.form.get("list")
    if isinstance(upload, UploadFile) and upload.filename:
        lists.append(parse_list(upload.file.read(), upload.filename))
    if not lists:
        raise UsageError("Paste an address, or choose a list.")
    found = [watch for each in lists for watch in each.watches]
    if len(found) > MOST_AT_ONCE:
        raise UsageError(f"That is more than {MOST_AT_ONCE:,} addresses. Name the list in the configuration.")
    return WatchList(found, [problem for each in lists for problem in each.problems])


def _merged(common: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A row's own options win over the form's, and tags add up."""
    tags = ",".join([common.get("tags", ""), *own.get("tags", ())])
    return {**common, **own, "tags": tags}


def _add_all(screen: Screen, listed: WatchList, common: Mapping[str, Any]) -> Response:
    problems, admitted, added = list(listed.problems), [], 0
    shared = {name: value for name, value in common.items() if name != "name"}
    for own in listed.watches:
        try:
            admitted.append(untrusted.admit(_merged(shared, own), screen.settings))
        except UsageError as error:
            problems.append(f"{own['url']}: {error}")
    for start in range(0, len(admitted), _A_TRANSACTION):
        batch = admitted[start : start + _A_TRANSACTION]
        added += sum(is_new for _, is_new in screen.browse.add(batch))
    said = f"Added {counted(added, 'watch')}."
    said += f" Watched already: {len(admitted) - added:,}." if added < len(admitted) else ""
    said += f" {counted(len(problems), 'problem')}:" if problems else ""
    rest = [f"and {len(problems) - _PROBLEMS_SHOWN:,} more"] if problems[_PROBLEMS_SHOWN:] else []
    note = Note(said, bool(problems), (*problems[:_PROBLEMS_SHOWN], *rest))
    if not admitted:
        return screen.show("add.html", status=400, fields=forms.sent_fields(screen), note=note)
    return screen.go("/watches", note)
