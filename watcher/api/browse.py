"""What a web page asks: rows by their numbers, a screenful at a time, and changes by its visitors."""

from collections.abc import Iterable, Mapping
from typing import Any

from watcher.api.base import Part, reads, writes
from watcher.history.prices import compare_prices
from watcher.model.watch import StoredWatch
from watcher.sites.coverage import coverage
from watcher.store import (
    catalogue,
    facts,
    inbox,
    items,
    logins,
    pages,
    price_lists,
    versions,
    watches,
)
from watcher.store.catalogue import Choice as Choice
from watcher.store.catalogue import Standing as Standing
from watcher.store.inbox import Entry as Entry
from watcher.store.inbox import Scope as Scope
from watcher.store.price_lists import Price as Price
from watcher.watches import untrusted


class Browse(Part):
    watch = reads(watches.get_watch)
    watches_at = reads(watches.watches_at)
    count_watches = reads(watches.count_watches)
    chosen_watches = reads(catalogue.chosen_watches)
    count_chosen = reads(catalogue.count_chosen)
    tags = reads(catalogue.all_tags)
    sends_credentials = reads(catalogue.sends_credentials)

    page = reads(pages.get_page)
    seed = reads(pages.seed_of)
    pages = reads(catalogue.site_pages)
    coverage = reads(coverage)
    count_items = reads(items.count_items)
    titles = reads(items.titles)

    snapshot = reads(versions.get_snapshot)
    baseline = reads(versions.get_baseline)
    edits = reads(versions.get_edits)
    screenshot = reads(versions.get_screenshot)
    has_screenshot = reads(catalogue.has_screenshot)
    count_unindexed = reads(catalogue.count_unindexed)

    entries = reads(inbox.entries)
    entry = reads(inbox.get_entry)
    latest_entries = reads(inbox.latest_entries)
    count_unread = reads(inbox.count_unread)
    set_unread = writes(inbox.set_unread)
    mark_read = writes(inbox.mark_read)

    prices = reads(price_lists.listed_prices)
    compare_prices = reads(compare_prices)
    first_offer = reads(price_lists.first_item)
    offer_history = reads(price_lists.item_history)

    fact = reads(facts.get_fact)
    set_fact = writes(facts.set_fact)
    add_login = writes(logins.add_login)
    has_login = reads(logins.has_login)
    drop_login = writes(logins.drop_login)

    def first_fact(self, name: str, value: str) -> str:
        """The stored value; this one if there is none yet, also where several servers start at once."""
        with self.workspace.database.exclusive("web"), self._write() as connection:
            facts.set_fact(connection, name, value := facts.get_fact(connection, name) or value)
        return value

    def add(
        self, admitted: Iterable[Mapping[str, Any]], **switches: bool | None
    ) -> list[tuple[StoredWatch, bool]]:
        """Each watch, and whether it is new. `paused` and `muted` apply to the new ones."""
        with self._write() as connection:
            added = [untrusted.add(connection, options, self.settings) for options in admitted]
            for stored in (stored for stored, is_new in added if is_new):
                untrusted.switch(connection, stored.id, **switches)
        return added

    def edit(self, watch_id: int, changes: Mapping[str, Any], **switches: bool | None) -> None:
        """None unsets an option."""
        with self._write() as connection:
            if changes:
                untrusted.edit(connection, watch_id, changes, self.settings)
            untrusted.switch(connection, watch_id, **switches)
