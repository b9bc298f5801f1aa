"""A watch's options as the text in a form's fields, and back."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from watcher.config import headers
from watcher.config.values import doubtful_amounts
from watcher.errors import UsageError
from watcher.noise.rules.rule import is_narrow
from watcher.watches.merging import Options, fitting, rebased
from watcher.web.screen import Screen
from watcher.web.state import Note
from watcher.web.wording import LABELS

# What the forms offer. Other options are for the API and the command line, and a form leaves them alone.
FIELDS = tuple(LABELS)
_DEFAULTS = {"kind": "page", "price_alert": "any", "stock_alert": "any"}
_BY_LINE = ("select", "exclude", "item", "matters", "quiet", "ignore", "trigger", "notify", "allow", "deny")
_BY_COMMA = ("tags", "only", "key")
_CONDITIONS = {
    'kind = "price"': "“Its price”",
    'kind = "site"': "“The whole site”",
    'price_alert = "any"': f"“Every change” under “{LABELS['price_alert']}”",
    "render": f"“{LABELS['render']}”",
}


def as_fields(options: Options) -> dict[str, str]:
    return {name: _as_text(name, options.get(name)) for name in FIELDS}


def sent_fields(screen: Screen) -> dict[str, str]:
    sent = {name: _sent(screen, name) for name in FIELDS} | {"only": ", ".join(screen.fields("only"))}
    second = {"second": "true"} if screen.field("second") else {}
    return {name: text or _DEFAULTS.get(name, "") for name, text in sent.items()} | second


def opened_fields(screen: Screen) -> dict[str, str]:
    """The fields that the form had, with their text at the time when it was opened."""
    return {name: _sent(screen, f"was-{name}") for name in FIELDS if f"was-{name}" in screen.form}


def touched_fields(screen: Screen, names: Iterable[str]) -> dict[str, str]:
    """Those of these fields that were sent, unless they still have the text that the form opened with."""
    sent = {name: screen.field(name) for name in names if name in screen.form}
    return {name: text for name, text in sent.items() if screen.fields(f"was-{name}") != [text]}


def typed(shown: Mapping[str, str], sent: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options whose fields were touched: as they were shown, and as they were sent."""
    touched = [name for name in shown if sent[name] != shown[name]]
    before, after = ({name: _as_option(name, fields[name]) for name in touched} for fields in (shown, sent))
    if "every" in after:
        refuse_bare_interval(sent["every"])
    if doubts := doubtful_amounts(fitting({**after, "kind": sent["kind"], "prices": sent["prices"]})):
        raise UsageError(doubts[0])
    for name, value in (after.get("headers") or {}).items():
        if value == headers.HIDDEN and name not in (before["headers"] or {}):
            raise UsageError(f"headers: give the value of {name}")
    return before, after


def edited(options: Options, sent: Mapping[str, str]) -> dict[str, Any]:
    """The options after a form was sent. Those of another kind of watch fall away."""
    changed = fitting(rebased(options, *typed(as_fields(options), sent)))
    return {name: value for name, value in changed.items() if name != "public_only"}


def refuse_bare_interval(every: str) -> None:
    """Refuse an interval without a unit. A file takes it for seconds, which no form's user means."""
    if re.fullmatch(r"\d+(?:[.,]\d+)?", every := every.strip()):
        raise UsageError(f"every: give a unit, as in {every} hours or {every} days")


def refusal(error: UsageError, labels: Mapping[str, str] = LABELS) -> Note:
    return Note(labelled(str(error), labels), problem=True)


def labelled(message: str, labels: Mapping[str, str] = LABELS) -> str:
    """A message about an option, with the words that the form has for it."""
    key, _, said = message.partition(": ")
    if key in labels:
        return f"{labels[key]}: {said}"
    conflict = re.search(r"(\w+) works only with (.*)$", message)
    if conflict and conflict[1] in LABELS and conflict[2] in _CONDITIONS:
        condition = _CONDITIONS[conflict[2]]
        return f"{message[: conflict.start()]}{LABELS[conflict[1]]}: this works only with {condition}"
    return message


def _sent(screen: Screen, name: str) -> str:
    return screen.field(name).replace("\r\n", "\n")


def _as_text(name: str, value: object) -> str:
    if name == "quiet" and isinstance(value, list):  # the rules that clicks made are on the watch's screen
        value = [each for each in value if not is_narrow(each)]
    if isinstance(value, list):
        return (", " if name in _BY_COMMA else "\n").join(value)
    if isinstance(value, dict):
        return "\n".join(f"{header}: {text}" for header, text in value.items())
    if isinstance(value, bool):
        return "true" if value else ""
    return _DEFAULTS.get(name, "") if value is None else str(value)


def _as_option(name: str, text: str) -> Any:
    """A field's text as an option. Lists and tables are split for merging; validation comes later."""
    if not text.strip():
        return None
    if name in _BY_LINE:
        return [line for line in text.split("\n") if line.strip()]
    if name in _BY_COMMA:
        return [word.strip() for word in text.split(",") if word.strip()]
    try:
        return headers.validate(text) if name == "headers" else text
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None
