"""Finding, adding, changing and pausing watches."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from sqlalchemy import Connection

from watcher.config.options import validate
from watcher.config.settings import Settings
from watcher.errors import UsageError
from watcher.model.pages import Page
from watcher.model.watch import StoredWatch, Watch
from watcher.prices.alerts import next_mark
from watcher.sites.rescoping import follow_options
from watcher.store import items, origins, pages, price_lists, site_lists
from watcher.store import watches as store
from watcher.store.facts import get_fact, set_fact
from watcher.times import due_again, is_auto
from watcher.urls import canonical, parse_address
from watcher.watches.merging import pair, revived

_NOT_READING_OPTIONS = {"name", "tags", "every", "notify", "keep_days", "keep_versions"}
# With these, a watch asks for addresses that it did not ask for before.
REACHING = (
    "url",
    "sitemaps",
    "allow",
    "deny",
    "depth",
    "form",
    "form_values",
    "render",
    "headers",
    "documents",
)
SPIDER_OPTIONS = ("name", "tags", "notify", "quiet", "keep_days", "keep_versions")

WatchRef = str | int | StoredWatch  # a name, a URL or a number
PageRef = WatchRef | Page  # also the URL of a site's page, or an item's link, key or "spider#key"


def find_watch(connection: Connection, watch: WatchRef) -> StoredWatch:
    if isinstance(watch, str):
        return _only_match(_matching(connection, watch), watch)
    watch_id = watch if isinstance(watch, int) else watch.id
    if stored := store.get_watch(connection, watch_id):
        return stored
    raise _unknown(str(watch_id))


def find_page(connection: Connection, page: PageRef) -> tuple[StoredWatch, Page]:
    """A watch's seed, a site's page or a spider's item, with its watch."""
    if isinstance(page, str):
        found = _matching(connection, page)
        page = _only_match(found, page) if found else _page_named(connection, page)
    if isinstance(page, Page):
        return find_watch(connection, page.watch_id), page
    stored = find_watch(connection, page)
    return stored, pages.seed_of(connection, stored.id)


def _page_named(connection: Connection, text: str) -> Page:
    if (url := _as_address(text)) and (found := pages.pages_at(connection, canonical(url))):
        return found[0]
    name, _, key = text.partition("#")
    spiders = _matching(connection, name) if key else []
    found = items.find_items(connection, key, _only_match(spiders, name).id) if spiders else []
    if len(found := found or items.find_items(connection, text)) > 1:
        choices = ", ".join(
            f"{find_watch(connection, one.watch_id).watch.label}#{one.key}" for one in found[:5]
        )
        raise UsageError(f"{text!r} fits several items. Name one, as in: {choices}")
    if spiders and not found:
        raise UsageError(f"{name} has no item with the key {key!r}. `watcher list {name}` shows them all.")
    if not found:
        raise _unknown(text)
    return found[0]


def add(connection: Connection, options: Mapping[str, Any], settings: Settings) -> tuple[StoredWatch, bool]:
    """Add a watch from validated options, unless it is there. Returns it, and whether it is new.

    A second watch of one URL needs a name of its own. A removed one comes back with its history.
    """
    name = options.get("name")
    twins = [s for s in store.watches_at(connection, options["url"]) if name in (None, s.options.get("name"))]
    if present := [stored for stored in twins if stored.state != "removed"]:
        return present[0], False
    return _start(connection, options, next(iter(twins), None), settings), True


def watches_of_page(connection: Connection, url: str) -> list[StoredWatch]:
    """The watches of this address under http or https, since one that is typed bare gets https."""
    rest = url.partition("://")[2]
    return [
        stored
        for scheme in ("https", "http")
        for stored in store.watches_at(connection, f"{scheme}://{rest}")
    ]


def add_missing(
    connection: Connection, entries: Sequence[Mapping[str, Any]], settings: Settings
) -> list[tuple[StoredWatch, bool]]:
    """As `add`, for a list's entries of one address. A new name alone makes no new watch."""
    twins = watches_of_page(connection, entries[0]["url"])
    pairs = list(pair(entries, [stored for stored in twins if stored.state != "removed"]))
    missing = [options for options, present in pairs if not present]
    return [(present, False) for _, present in pairs if present] + [
        (_start(connection, options, removed, settings), True)
        for options, removed in pair(missing, [stored for stored in twins if stored.state == "removed"])
    ]


def _start(
    connection: Connection, options: Mapping[str, Any], removed: StoredWatch | None, settings: Settings
) -> StoredWatch:
    """Add a watch, or revive a removed one: with its history and options, neither paused nor muted."""
    if removed is None:
        return find_watch(connection, store.add_watches(connection, [options], None, time.time())[0])
    whole = revived(removed.options, options)
    inherits_reach = any(whole.get(key) != options.get(key) for key in (*REACHING, "notify"))
    if removed.watch.public_only and inherits_reach:  # the operator has not vouched for those
        whole["public_only"] = True
    change_options(connection, removed, whole, settings)
    store.set_origin(connection, removed.id, None)
    store.set_state(connection, removed.id, "active")
    store.set_muted(connection, removed.id, False)
    pages.set_due_times(connection, {pages.seed_of(connection, removed.id).id: time.time()})
    return find_watch(connection, removed.id)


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
    if stored.watch.kind == "spider":
        store.set_options(connection, stored.id, _spider_options(stored, options) | restricted)
        return
    options = validate(options, "") | restricted
    if has_twin(connection, stored.id, options):
        raise UsageError(f"{options['url']} is watched already. A second watch needs a name of its own.")
    additions = {
        key: kept
        for key, rules in stored.additions.items()
        if (kept := [rule for rule in rules if rule in options.get(key, ())])
    }
    if additions != stored.additions:
        store.set_additions(connection, stored.id, additions)
    change_options(connection, stored, options, settings)


def has_twin(connection: Connection, watch_id: int, options: Mapping[str, Any]) -> bool:
    """Whether another watch, which is not removed, has the address and the name in these options."""
    return options.get("kind") != "spider" and any(
        twin.id != watch_id and twin.state != "removed" and twin.options.get("name") == options.get("name")
        for twin in store.watches_at(connection, options["url"])
    )


def _spider_options(stored: StoredWatch, options: Mapping[str, Any]) -> dict[str, Any]:
    """A spider's validated options. Raises UsageError for those that only its code can set."""
    fixed = {key: stored.options[key] for key in ("url", "kind")}
    if any(options.get(key) != fixed.get(key) for key in {*options, *fixed}.difference(SPIDER_OPTIONS)):
        raise _not_for_spiders(stored)
    return fixed | validate({key: options[key] for key in SPIDER_OPTIONS if key in options}, "")


def _not_for_spiders(stored: StoredWatch) -> UsageError:
    return UsageError(
        f"{stored.watch.label} is a spider, so only these can be set here: {', '.join(SPIDER_OPTIONS)}. "
        "The rest is up to its code and its Scrapy settings, such as WATCHER_EVERY and WATCHER_IGNORE_FIELDS."
    )


def pause(connection: Connection, stored: StoredWatch) -> None:
    if stored.state == "active":
        store.set_state(connection, stored.id, "paused")


def resume(connection: Connection, stored: StoredWatch) -> None:
    if stored.state == "removed" and has_twin(connection, stored.id, stored.options):
        raise UsageError(f"{stored.watch.url} has another watch by now. Give that one a name first.")
    if stored.state in ("left", "removed"):
        store.set_origin(connection, stored.id, None)
    store.set_state(connection, stored.id, "active")


def make_due(connection: Connection, stored: StoredWatch) -> None:
    """Make all the watch's pages due now."""
    _refuse_unless_checked(stored)
    site_lists.make_pages_due(connection, stored.id, time.time())


def make_page_due(connection: Connection, page: Page) -> None:
    _refuse_unless_checked(find_watch(connection, page.watch_id))
    if page.role != "seed" and origins.get_origin(connection, page.id).parked:
        raise UsageError(f"{page.url} is outside what this watch checks.")
    pages.set_due_times(connection, {page.id: time.time()})


def _refuse_unless_checked(stored: StoredWatch) -> None:
    refuse_spider(stored)
    if stored.state != "active":
        state = "removed" if stored.state == "removed" else "paused"
        raise UsageError(f"{stored.watch.label} is {state}. Resume it first.")


def refuse_spider(stored: StoredWatch) -> None:
    if stored.watch.kind == "spider":
        raise UsageError(f"{stored.watch.label} is a spider. Run it with `scrapy crawl`, in its own project.")


def remove(connection: Connection, stored: StoredWatch) -> None:
    """Stop watching and hide the watch. Its history stays."""
    _refuse_if_owned(stored, "Take it out of that file first, or pause it.")
    store.set_state(connection, stored.id, "removed")


def change_options(
    connection: Connection, stored: StoredWatch, options: Mapping[str, Any], settings: Settings
) -> None:
    """Store validated options, and update the due times, caches and scope that depend on them."""
    changed = {key for key in {*options, *stored.options} if options.get(key) != stored.options.get(key)}
    if changed:
        store.set_options(connection, stored.id, options)
    if changed - _NOT_READING_OPTIONS:
        pages.forget_shortcuts(connection, stored.id)
    if changed & {"every", "kind"}:
        due = {page.id: _due_time(options, page, settings) for page in pages.pages_of(connection, stored.id)}
        pages.set_due_times(connection, due)
    if changed - _NOT_READING_OPTIONS and options.get("kind") != "spider":
        _recheck_after_edit(connection, stored, Watch.from_options(options, stored.id))
    if changed and (options.get("kind") == "site" or options.get("documents") or "documents" in changed):
        follow_options(connection, Watch.from_options(options, stored.id), settings)


def _recheck_after_edit(connection: Connection, before: StoredWatch, after: Watch) -> None:
    """Make the seed due if its address or kind changed, or if it fails and may now work."""
    seed, was = pages.seed_of(connection, before.id), before.watch
    if (was.url, was.kind) != (after.url, after.kind):
        store.forget_failure(connection, seed.id)
    elif seed.result != "failed":
        return
    pages.set_due_times(connection, {seed.id: time.time()})
    # A feed's offers have keys of their own. A page's are "its product", which may now be another.
    if canonical(after.url) != before.address and not (after.preset or after.feed):
        price_lists.close_history(connection, seed, time.time(), partial(next_mark, watch=was))
        if after.kind == "price":
            store.forget_baseline(connection, seed.id)


def follow_default_interval(connection: Connection, settings: Settings) -> None:
    """Reschedule the watches that use the settings' `every`, if that has changed."""
    if (get_fact(connection, "every") or Settings().every) == settings.every:
        return
    set_fact(connection, "every", settings.every)
    for stored in list(store.all_watches(connection)):
        if "every" not in stored.options:
            seed = pages.seed_of(connection, stored.id)
            pages.set_due_times(connection, {seed.id: _due_time(stored.options, seed, settings)})


def _due_time(options: Mapping[str, Any], page: Page, settings: Settings) -> float | None:
    if options.get("kind") == "spider" or (
        page.role != "seed" and options.get("kind") != "site" and not options.get("documents")
    ):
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


def _only_match(found: Sequence[StoredWatch], text: str) -> StoredWatch:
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
    if stored.is_owned_by_file:
        raise UsageError(f"{stored.watch.label} comes from {stored.origin}. {advice}")
