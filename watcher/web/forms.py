"""A watch's options as the text in a form's fields, and back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from watcher.config.options import KIND_OF_OPTION
from watcher.errors import UsageError
from watcher.web.screen import Screen
from watcher.web.state import Note
from watcher.web.wording import LABELS

# What the forms offer. Other options are for the API and the command line, and a form leaves them alone.
FIELDS = (*LABELS, "kind", "render", "price_alert", "new_pages_only")
_DEFAULTS = {"kind": "page", "price_alert": "any"}


def as_fields(options: Mapping[str, Any]) -> dict[str, str]:
    return {name: _as_text(name, options.get(name)) for name in FIELDS}


def sent_fields(screen: Screen) -> dict[str, str]:
    sent = {name: screen.field(name).replace("\r\n", "\n") for name in FIELDS}
    return {name: text or _DEFAULTS.get(name, "") for name, text in sent.items()}


def edited(options: Mapping[str, Any], sent: Mapping[str, str]) -> dict[str, Any]:
    """The options after a form was sent. Those of another kind of watch fall away."""
    shown, kinds = (
        as_fields(options),
        {sent["kind"], *["price"] * bool(options.get("prices") and sent["kind"] == "site")},
    )
    if (shown["price_alert"], sent["price_alert"]) == ("lowest", "any"):  # the form's box knows only "drop"
        sent = {**sent, "price_alert": "lowest"}
    if (every := sent["every"].strip()).isdecimal():  # in a file that means seconds, and here nobody does
        raise UsageError(f"every: give a unit, as in {every} hours or {every} days")
    changed = {**options, **{name: text for name, text in sent.items() if text != shown[name]}}
    return {
        name: value
        for name, value in changed.items()
        if name != "public_only"
        and not (isinstance(value, str) and not value.strip())
        and KIND_OF_OPTION.get(name, sent["kind"]) in kinds
        and (name != "wait_for" or sent["render"])
    }


def refusal(error: UsageError) -> Note:
    """It names the field as the form does."""
    key, _, said = str(error).partition(": ")
    return Note(f"{LABELS[key]}: {said}" if key in LABELS else str(error), problem=True)


def _as_text(name: str, value: object) -> str:
    if isinstance(value, list):
        return (", " if name == "tags" else "\n").join(value)
    if isinstance(value, bool):
        return "true" if value else ""
    return _DEFAULTS.get(name, "") if value is None else str(value)
