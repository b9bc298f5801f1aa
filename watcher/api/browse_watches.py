"""What the web page asks about watches, their pages and prices, and its visitors' changes to them."""

from collections.abc import Iterable, Mapping
from typing import Any

from watcher.api.base import Part, reads
from watcher.history.prices import compare_prices
from watcher.model.watch import StoredWatch
from watcher.sites.coverage import coverage
from watcher.store import (
    catalogue,
    items,
    pages,
    price_lists,
    watches,
)
from watcher.watches import untrusted


class BrowseWatches(Part):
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

    prices = reads(price_lists.listed_prices)
    compare_prices = reads(compare_prices)
    first_offer = reads(price_lists.first_item)
    offer_history = reads(price_lists.item_history)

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
