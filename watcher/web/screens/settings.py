"""The settings: the list of channels, the digest's hour, language and time zone, and the contact."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from babel import Locale
from fastapi import APIRouter
from starlette.responses import Response

from watcher.config.places import CONFIG_NAME
from watcher.config.saved import KEYS
from watcher.config.settings import LANGUAGES, Settings
from watcher.errors import UsageError
from watcher.model.watch import has_tag
from watcher.notify.deliver import next_digest
from watcher.web.forms import refusal, touched_fields
from watcher.web.screen import INBOX_ONLY, PER_SCREEN, Screen, Viewing, screenful
from watcher.web.screens.login import may_be_open

router = APIRouter()

# By a cron line's last field.
_DAYS = {"": "As changes are found", "*": "Every day", "1-5": "Monday to Friday", "1": "Every Monday"}
_LABELS = {
    "digest_at": "Send",
    "heartbeat": "Also with no news",
    "timezone": "Time zone",
    "language": "Language",
    "contact": "Contact",
    "contact_email": "E-mail for site owners",
}


@router.get("/settings")
def show_settings(screen: Viewing) -> Response:
    return _show(screen, {})


@router.post("/settings")
def save_settings(screen: Viewing) -> Response:
    """Only what was touched is saved, so that a form erases nothing newer."""
    typed = touched_fields(screen, (*KEYS, "days", "hour"))
    try:
        changes = {name: text for name, text in typed.items() if name in KEYS and name != "digest_at"}
        if typed.keys() & {"days", "hour"}:
            wanted = _as_fields(screen.settings) | typed
            changes["digest_at"] = _cron_line(wanted["days"], wanted["hour"])
        if changes.get("digest_at") == "" and "heartbeat" in screen.form:  # its box is hidden then
            changes["heartbeat"] = ""
        screen.browse.save_settings(changes)
    except UsageError as error:
        return _show(screen, typed, status=400, note=refusal(error, _LABELS))
    return screen.go("/settings", "Saved.")


@router.post("/settings/inbox-only")
def decline_channels(screen: Viewing) -> Response:
    screen.browse.set_fact(INBOX_ONLY, "yes")
    return screen.back("/", "Changes show in the inbox. Mail and chat can be added under Settings.")


def _show(screen: Screen, typed: Mapping[str, str], **more: Any) -> Response:
    rows, workspace = screen.watcher.alerts.destinations(PER_SCREEN + 1), screen.server.workspace
    own, more_own = screenful([row for row in rows if row.watch])
    opened, tags = _as_fields(screen.settings), screen.browse.tags()
    return screen.show(
        "settings.html",
        shared=[row for row in rows if not row.watch],
        own=own,
        more_own=more_own,
        fields={**opened, **typed},
        opened=opened,
        unused_tags={tag for row in rows for tag in row.rule.tags if not has_tag(tags, tag)},
        names=_LABELS,
        settings=screen.settings,
        config=workspace.config or workspace.folder / CONFIG_NAME,
        days=_DAYS.items(),
        languages=[(code, Locale(code).display_name) for code in LANGUAGES],
        zones=[("", f"The server\N{RIGHT SINGLE QUOTATION MARK}s own ({time.strftime('%Z')})"), *_zones()],
        next_digest=next_digest([screen.settings], time.time()),
        password_is_fixed=screen.server.access.password_is_fixed,
        may_be_open=may_be_open(screen),
        has_watches=bool(screen.browse.count_watches()),
        **more,
    )


def _as_fields(settings: Settings) -> dict[str, str]:
    fields = {name: str(getattr(settings, name) or "") for name in KEYS}
    fields["heartbeat"] = fields["heartbeat"].lower()  # as its box sends it
    if timed := re.fullmatch(r"(\d+) (\d+) \* \* (\S+)", fields["digest_at"]):
        return fields | {"days": timed[3], "hour": f"{timed[2]:0>2}:{timed[1]:0>2}"}
    return fields | {"days": "", "hour": "08:00"}


def _cron_line(days: str, hour: str) -> str:
    if not days:
        return ""
    timed = re.fullmatch(r"([01]?[0-9]|2[0-3])(?:[:.]([0-5][0-9]))?", hour.strip())
    if not timed or days not in _DAYS:
        raise UsageError("digest_at: choose the days, and give a time such as 08:00")
    return f"{int(timed[2] or 0)} {int(timed[1])} * * {days}"


@cache
def _zones() -> list[tuple[str, str]]:
    named = (zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return [(zone, zone.replace("_", " ")) for zone in ("UTC", *sorted(named))]
