"""Adding a rule to a watch, and taking it back."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch
from watcher.store import watches as store
from watcher.watches.manage import change_options


def set_rule(
    connection: Connection, stored: StoredWatch, key: str, rule: str, settings: Settings, *, present: bool
) -> None:
    """Add or take back one `exclude`, `ignore` or `matters` rule. It outlives changes to the watch's file."""

    def changed(rules: Mapping[str, Any]) -> dict[str, Any]:
        kept = [other for other in rules.get(key, ()) if other != rule] + ([rule] if present else [])
        return {name: value for name, value in {**rules, key: kept}.items() if name != key or kept}

    if stored.watch.kind == "spider":
        raise UsageError(f"{stored.watch.label} is a spider. Use WATCHER_IGNORE_FIELDS in its project.")
    if (
        not present
        and stored.origin
        and rule in {*stored.options.get(key, ())} - {*stored.additions.get(key, ())}
    ):
        raise UsageError(f"This rule is written in {stored.origin}. Take it out there.")
    store.set_additions(connection, stored.id, changed(stored.additions))
    change_options(connection, stored, changed(stored.options), settings)
