"""Finding, adding, changing and pausing watches."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection

from watcher.config.options import validate
from watcher.config.settings import Settings
from watcher.errors import UsageError
from watcher.model.pages import Page
from watcher.model.watch import StoredWatch, Watch
from watcher.sites.rescoping import follow_options
from watcher.store import pages
from watcher.store import watches as store
from watcher.store.facts import get_fact, set_fact
from watcher.times import due_again, is_auto
from watcher.urls import canonical, parse_address

_NO_BEARING_ON_READING = {"name", "tags", "every", "notify", "keep_days", "keep_versions"}


def find_watch(connection: Connection, text: str) -> StoredWatch:
    """The watch with this name, URL or number."""
    return _the_one(_matching(connection, text), text)


def find_page(connection: Connection, text: str) -> tuple[StoredWatch, Page]:
    """A watch's seed, or the page of a site with this URL."""
    if found := _matching(connection, text):
        stored = _the_one(found, text)
        return stored, pages.seed_of(connection, stored.id)
    url = _as_address(text)
    for page in pages.pages_at(connection, canonical(url)) if url else ():
        if owner := store.get_watch(connection, page.watch_id):
            return owner, page
    raise _unknown(text)


def add(connection: Connection, options: Mapping[str, Any], settings: Settings) -> tuple[StoredWatch, bool]:
    """Add a watch from validated options, unless it is there. Returns it, and whether it is new.

    A second watch of one URL needs a name of its own. A removed one comes back with its history.
    """
    name = options.get("name")
    twins = [s for s in store.watches_at(connection, options["url"]) if name in (None, s.options.get("name"))]
    if present := [stored for stored in twins if stored.state != "removed"]:
        return present[0], False
    if twins:
        watch_id = twins[0].id
        change_options(connection, twins[0], options, settings)
        store.set_origin(connection, watch_id, None)
        store.set_state(connection, watch_id, "active")
    else:
        (watch_id,) = store.add_watches(connection, [options], None, time.time())
    return find_watch_by_id(connection, watch_id), True


def find_watch_by_id(connection: Connection, watch_id: int) -> StoredWatch:
    if stored := store.get_watch(connection, watch_id):
        return stored
    raise _unknown(str(watch_id))


def edit(
    connection: Connection,
    stored: StoredWatch,
    changes: Mapping[str, Any],
    unset: Sequence[str],
    settings: Settings,
) -> None:
    _refuse_if_owned(stored, "Change it there.")
    if absent := [key for key in unset if key not in stored.options]:
        raise UsageError(
            f"{stored.watch.label} has no option {absent[0]!r}; it has {', '.join(stored.options)}."
        )
    options = {key: value for key, value in stored.options.items() if key not in unset} | dict(changes)
    restricted = {"public_only": True} if options.pop("public_only", False) else {}
    options = validate(options, stored.watch.label) | restricted
    for twin in store.watches_at(connection, options["url"]):
        if (
            twin.id != stored.id
            and twin.state != "removed"
            and twin.options.get("name") == options.get("name")
        ):
            raise UsageError(f"{options['url']} is watched already. A second watch needs a name of its own.")
    store.set_additions(connection, stored.id, {})
    change_options(connection, stored, options, settings)


def set_rule(
    connection: Connection, stored: StoredWatch, key: str, rule: str, settings: Settings, *, present: bool
) -> None:
    """Add or take back one `exclude`, `ignore` or `matters` rule. It outlives changes to the watch's file."""

    def changed(rules: Mapping[str, Any]) -> dict[str, Any]:
        kept = [other for other in rules.get(key, ()) if other != rule] + ([rule] if present else [])
        return {name: value for name, value in {**rules, key: kept}.items() if name != key or kept}

    store.set_additions(connection, stored.id, changed(stored.additions))
    change_options(connection, stored, changed(stored.options), settings)


def pause(connection: Connection, stored: StoredWatch) -> None:
    if stored.state == "active":
        store.set_state(connection, stored.id, "paused")


def resume(connection: Connection, stored: StoredWatch) -> None:
    if stored.state in ("left", "removed"):
        store.set_origin(connection, stored.id, None)
    store.set_state(connection, stored.id, "active")


def remove(connection: Connection, stored: StoredWatch) -> None:
    """Stop watching and hide the watch. Its history stays."""
    _refuse_if_owned(stored, "Take it out of that file first, or pause it.")
    store.set_state(connection, stored.id, "removed")


def change_options(
    connection: Connection, stored: StoredWatch, options: Mapping[str, Any], settings: Settings
) -> None:
    changed = {key for key in {*options, *stored.options} if options.get(key) != stored.options.get(key)}
    if changed:
        store.set_options(connection, stored.id, options)
    if changed - _NO_BEARING_ON_READING:
        pages.forget_shortcuts(connection, stored.id)
    if changed & {"every", "kind"}:
        due = {
            page.id: _due_now_that(options, page, settings) for page in pages.pages_of(connection, stored.id)
        }
        pages.set_due_times(connection, due)
    if changed and options.get("kind") == "site":
        follow_options(connection, Watch.from_options(options, stored.id), settings)


def follow_default_interval(connection: Connection, settings: Settings) -> None:
    """A new `every` in the settings counts from each page's last check, as a watch's own does."""
    if (get_fact(connection, "every") or Settings().every) == settings.every:
        return
    set_fact(connection, "every", settings.every)
    for stored in list(store.all_watches(connection)):
        if "every" not in stored.options:
            seed = pages.seed_of(connection, stored.id)
            pages.set_due_times(connection, {seed.id: _due_now_that(stored.options, seed, settings)})


def _due_now_that(options: Mapping[str, Any], page: Page, settings: Settings) -> float | None:
    if page.role != "seed" and options.get("kind") != "site":
        return None
    every = options.get("every") or settings.every
    if page.checked_at is None or is_auto(every):
        return time.time()
    return due_again(every, page.failures, page.checked_at)


def _matching(connection: Connection, text: str) -> list[StoredWatch]:
    found = store.watches_named(connection, text)
    if not found and text.isascii() and text.isdigit() and len(text) < 10:
        found = list(filter(None, [store.get_watch(connection, int(text))]))
    if not found and (url := _as_address(text)):
        found = store.watches_at(connection, url)
    if not found:
        name = text.casefold()
        found = [
            s for s in store.all_watches(connection) if s.options.get("name", "").casefold() == name != ""
        ]
    # A watch whose address was changed in its file leaves one of the same name behind.
    live = [stored for stored in found if stored.state in ("active", "paused")]
    return live or [stored for stored in found if stored.state != "removed"] or found


def _the_one(found: Sequence[StoredWatch], text: str) -> StoredWatch:
    if len(found) > 1:
        choices = ", ".join(f"{stored.id} ({stored.watch.label})" for stored in found)
        raise UsageError(f"{text!r} fits several watches: {choices}. Give a name or a number.")
    if not found:
        raise _unknown(text)
    return found[0]


def _unknown(text: str) -> UsageError:
    return UsageError(f"No watch has the name, URL or number {text!r}. `watcher list` shows them all.")


def _as_address(text: str) -> str | None:
    try:
        return parse_address(text)
    except UsageError:
        return None


def _refuse_if_owned(stored: StoredWatch, advice: str) -> None:
    if stored.origin and stored.state in ("active", "paused"):
        raise UsageError(f"{stored.watch.label} comes from {stored.origin}. {advice}")
