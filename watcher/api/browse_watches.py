"""The web page's queries of watches, pages and prices, and its changes to watches."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from watcher.api.base import Part, reads, writes
from watcher.batches import batches
from watcher.history.prices import compare_prices
from watcher.model.watch import StoredWatch
from watcher.sites.coverage import coverage
from watcher.store import catalogue, items, pages, price_lists, site_lists, watches
from watcher.store.site_lists import PageState as PageState
from watcher.urls import canonical
from watcher.watches import actions, manage, untrusted
from watcher.watches.actions import Action, ActionResult, Change
from watcher.watches.merging import Options

_BATCH_SIZE = 100  # watches: few, so that a crawl's commits hardly wait


class BrowseWatches(Part):
    watch = reads(watches.get_watch)
    watches_at = reads(manage.watches_of_page)
    count_watches = reads(watches.count_watches)
    chosen_watches = reads(catalogue.chosen_watches)
    chosen_ids = reads(catalogue.chosen_ids)
    count_chosen = reads(catalogue.count_chosen)
    tags = reads(catalogue.all_tags)
    count_tags = reads(catalogue.count_tags)
    sends_credentials = reads(catalogue.sends_credentials)

    page = reads(pages.get_page)
    seed = reads(pages.seed_of)
    pages = reads(site_lists.site_pages)
    broken_pages = reads(site_lists.broken_pages)
    count_broken = reads(site_lists.count_broken)
    referrers = reads(site_lists.referrers)
    waiting_pages = reads(site_lists.waiting_pages)
    quiet_versions = reads(site_lists.quiet_versions)
    make_page_due = writes(manage.make_page_due)
    coverage = reads(coverage)
    count_items = reads(items.count_items)
    titles = reads(items.titles)

    prices = reads(price_lists.listed_prices)
    compare_prices = reads(compare_prices)
    first_offer = reads(price_lists.first_item)
    own_offers = reads(price_lists.own_offers)
    former_offers = reads(price_lists.former_offers)
    offer_history = reads(price_lists.item_history)

    def add(
        self, admitted: Iterable[Options], *, second: bool = False, **switches: bool | None
    ) -> list[tuple[StoredWatch, bool]]:
        """Each watch, and whether it is new. `paused` and `muted` apply to the new ones.

        An address that is watched gets another watch only with `second` and a name of its own.
        """
        by_address: dict[str, list[Options]] = {}
        for options in admitted:
            by_address.setdefault(canonical(options["url"]), []).append(options)
        added = []
        for batch in batches(by_address.values(), _BATCH_SIZE):
            with self._write() as connection:
                for entries in batch:
                    for stored, is_new in untrusted.add(connection, entries, self.settings, second=second):
                        added.append((stored, is_new))
                        if is_new:
                            untrusted.switch(connection, stored.id, **switches)
        return added

    def edit(self, watch_id: int, changes: Mapping[str, Any], **switches: bool | None) -> None:
        """Change options, where None unsets one, and set `paused` and `muted`."""
        with self._write() as connection:
            if changes:
                untrusted.edit(connection, watch_id, changes, self.settings)
            untrusted.switch(connection, watch_id, **switches)

    def revise(self, watch_id: int, before: Options, after: Options) -> None:
        """Make the changes that lead from `before` to `after`. What others changed meanwhile stays."""
        with self._write() as connection:
            untrusted.revise(connection, watch_id, before, after, self.settings)

    def act(self, action: Action, watch_ids: Iterable[int]) -> ActionResult:
        done = ActionResult()
        for batch in batches(dict.fromkeys(watch_ids), _BATCH_SIZE):
            with self._write() as connection:
                actions.act(connection, action, batch, self.settings, done)
        return done

    def undo(self, changes: Sequence[Change]) -> list[int]:
        """Take these changes back. Returns the ids of the watches that were restored."""
        restored = []
        for batch in batches(changes, _BATCH_SIZE):
            with self._write() as connection:
                restored += actions.undo(connection, batch, self.settings)
        return restored
