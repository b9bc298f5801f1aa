"""Adding, changing, trying and removing a channel, for all watches, for tags or for one watch."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any, Literal

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.channels import Destination
from watcher.config.mail import MailAccount
from watcher.config.places import CONFIG_NAME
from watcher.errors import DeliveryError, UsageError
from watcher.model.watch import Watch
from watcher.web import lookup
from watcher.web.forms import refusal, touched_fields
from watcher.web.lookup import Number
from watcher.web.screen import Screen, Viewing
from watcher.web.state import Note
from watcher.words.plurals import count_of

router = APIRouter()

Kind = Literal["mail", "chat"]
_MAIL_FIELDS = [field.name for field in fields(MailAccount)]
_BLANK = asdict(MailAccount()) | {"url": "", "tags": "", "label": ""}
_LABELS = {
    "server": "Mail server",
    "port": "Port",
    "tls": "Encryption",
    "user": "User name",
    "password": "Password",
    "from": "From",
    "to": "To",
    "url": "Address",
    "tags": "Only for these tags",
    "label": "Name",
}


@router.get("/channels/new/{kind}")
def show_new(screen: Viewing, kind: Kind, watch: Number = None) -> Response:
    return _show(screen, kind, _BLANK, _owner(screen, watch), None)


@router.post("/channels/new/{kind}")
def add(screen: Viewing, kind: Kind, watch: Number = None) -> Response:
    return _save(screen, kind, _owner(screen, watch), None)


@router.get("/channels/{id}")
def show_channel(screen: Viewing, id: str) -> Response:
    old = _changeable(screen, id)
    account = MailAccount.of(old.rule.url)
    shown = _BLANK | asdict(account or MailAccount()) | _tags_and_label(old)
    return _show(screen, "mail" if account else "chat", shown, old.watch, old)


@router.post("/channels/{id}")
def change(screen: Viewing, id: str) -> Response:
    old = _changeable(screen, id)
    return _save(screen, "mail" if MailAccount.of(old.rule.url) else "chat", old.watch, old)


@router.post("/channels/{id}/test")
def try_channel(screen: Viewing, id: str) -> Response:
    row = lookup.channel(screen.watcher, id)
    try:
        screen.watcher.alerts.test(row)
    except DeliveryError as error:
        return screen.back(_home(row.watch), Note(f"The test did not arrive. {error}", problem=True))
    return screen.back(_home(row.watch), f"A test was sent: {row.title}")


@router.post("/channels/{id}/retry")
def retry(screen: Viewing, id: str) -> Response:
    row = lookup.channel(screen.watcher, id)
    if error := screen.watcher.alerts.retry(row.rule.url):
        return screen.back(_home(row.watch), Note(f"It still fails. {error}", problem=True))
    return screen.back(_home(row.watch), f"What was due has been sent: {row.title}")


@router.post("/channels/{id}/remove")
def remove(screen: Viewing, id: str) -> Response:
    row = _changeable(screen, id)
    screen.watcher.alerts.remove(row)
    note = Note(f"Removed: {row.title}", undo=f"/channels/{screen.server.removed_channels.put(row)}/restore")
    if row.waiting:
        waiting = count_of(row.waiting, "alert")
        kept = f"What waited for it is kept for a channel that takes its place: {waiting}."
        note = replace(note, details=(kept,), see=("See what waits", "/status#channels"))
    return screen.go(_home(row.watch), note)


@router.post("/channels/{key}/restore")
def restore(screen: Viewing, key: str) -> Response:
    row = lookup.found(screen.server.removed_channels.take(key), "such channel")
    screen.watcher.alerts.save(row)
    return screen.go(_home(row.watch), f"It is back: {row.title}")


def _save(screen: Screen, kind: Kind, watch: Watch | None, old: Destination | None) -> Response:
    alerts, typed = screen.watcher.alerts, {name: screen.field(name) for name in _BLANK}
    typed |= _tags_and_label(old) | touched_fields(screen, ("tags", "label"))  # what is newer stays
    tested = screen.field("do") == "test"
    try:
        # A blank address stands for the one that is kept, since that is never shown.
        url = _mail_address(typed, old) if kind == "mail" else typed["url"].strip() or (old and old.rule.url)
        if kind == "chat" and re.fullmatch(r"[^\s:/]+@[^\s:/]+", url or ""):
            raise UsageError("url: that is an e-mail address. Cancel, and choose “Add e-mail”.")
        new = alerts.draft(url or "", typed["tags"], typed["label"], watch)
        if tested:
            alerts.test(new)
        alerts.save(new, old)
    except UsageError as error:
        return _show(screen, kind, typed, watch, old, status=400, note=refusal(error, _LABELS))
    except DeliveryError as error:
        note = Note(f"The test did not arrive, so nothing was saved. {error}", problem=True)
        return _show(screen, kind, typed, watch, old, status=400, note=note)
    return screen.go(_home(watch), f"Saved{', and a test was sent' * tested}: {new.title}")


def _tags_and_label(row: Destination | None) -> dict[str, str]:
    return {"tags": ", ".join(row.rule.tags if row else ()), "label": (row and row.label) or ""}


def _mail_address(typed: Mapping[str, str], old: Destination | None) -> str:
    account = MailAccount(**{name: typed[name] for name in _MAIL_FIELDS})
    before = MailAccount.of(old.rule.url) if old else None
    if before and before.password and account.user.strip() and not account.password:
        if not account.signs_in_as(before):
            raise UsageError(
                "password: give it again, since the server, its encryption or the user has changed"
            )
        account = replace(account, password=before.password)
    return account.address()


def _show(
    screen: Screen,
    kind: Kind,
    shown: Mapping[str, str],
    watch: Watch | None,
    old: Destination | None,
    **more: Any,
) -> Response:
    workspace = screen.server.workspace
    return screen.show(
        "channel.html",
        kind=kind,
        fields={**shown, "password": ""},
        opened=_tags_and_label(old),
        names=_LABELS,
        watch=watch,
        old=old,
        home=_home(watch),
        tags=[] if watch else screen.browse.tags(),
        allows_private=screen.settings.web_allow_private,
        has_config=workspace.config is not None,
        config=workspace.config or workspace.folder / CONFIG_NAME,
        **more,
    )


def _owner(screen: Screen, watch_id: int | None) -> Watch | None:
    return None if watch_id is None else lookup.watch(screen.browse, watch_id).watch


def _changeable(screen: Screen, id: str) -> Destination:
    row = lookup.channel(screen.watcher, id)
    row.refuse_if_owned()
    return row


def _home(watch: Watch | None) -> str:
    return f"/watches/{watch.id}" if watch else "/settings"
