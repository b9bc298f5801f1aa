"""Adding rules to a watch, and taking them back."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection

from watcher.config.options import validate
from watcher.config.settings import Settings
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch
from watcher.store import silences
from watcher.store import watches as store
from watcher.watches.manage import change_options

RULE_KEYS = ("quiet", "matters", "exclude", "ignore")


def valid_rule(key: str, value: str) -> str:
    if key not in RULE_KEYS:
        raise UsageError(f"A rule's key is one of {', '.join(RULE_KEYS)}, and not {key!r}.")
    if not (valid := validate({key: [value]}, "").get(key)):
        raise UsageError("The rule is empty.")
    return str(valid[0])


def is_in_file(stored: StoredWatch, key: str, rule: str) -> bool:
    return bool(stored.origin) and rule in {*stored.options.get(key, ())} - {*stored.additions.get(key, ())}


def set_rules(
    connection: Connection,
    stored: StoredWatch,
    rules: Iterable[tuple[str, str]],
    settings: Settings,
    *,
    present: bool,
    page_id: int | None = None,
) -> None:
    """Add rules, made on `page_id`, or take them back. They outlive changes to the watch's file."""
    options, additions = stored.options, stored.additions
    for key, given in rules:
        rule = valid_rule(key, given) if present else given
        if stored.watch.kind == "spider" and key != "quiet":
            raise UsageError(f"{stored.watch.label} is a spider, whose only rules are `quiet` fields.")
        if not present and is_in_file(stored, key, rule):
            raise UsageError(f"This rule is written in {stored.origin}. Take it out there.")
        if present and rule in options.get(key, ()):
            continue
        options, additions = (_changed(each, key, rule, present) for each in (options, additions))
        if present and key == "quiet" and page_id:
            silences.note_origin(connection, page_id, rule)
    store.set_additions(connection, stored.id, additions)
    change_options(connection, stored, options, settings)


def _changed(options: Mapping[str, Any], key: str, rule: str, present: bool) -> dict[str, Any]:
    kept = [other for other in options.get(key, ()) if other != rule] + [rule] * present
    return {name: value for name, value in {**options, key: kept}.items() if name != key or kept}
