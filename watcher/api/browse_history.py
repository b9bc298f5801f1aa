"""The web page's queries of versions, items and the inbox."""

from watcher.api.base import Part, reads, writes
from watcher.history import past
from watcher.model.items import Item
from watcher.model.pages import Page, VersionInfo, rules_for
from watcher.noise.quiet import own_items
from watcher.store import catalogue, inbox, items, versions
from watcher.watches.manage import find_page


class BrowseHistory(Part):
    snapshot = reads(versions.get_snapshot)
    baseline = reads(versions.get_baseline)
    edits = reads(versions.get_edits)
    screenshot = reads(versions.get_screenshot)
    has_screenshot = reads(catalogue.has_screenshot)
    count_unindexed = reads(catalogue.count_unindexed)
    item = reads(past.stored_item)
    item_pages = reads(items.item_pages)
    versions = reads(versions.list_versions)

    entries = reads(inbox.entries)
    entry = reads(inbox.get_entry)
    latest_entries = reads(inbox.latest_entries)
    count_unread = reads(inbox.count_unread)
    set_unread = writes(inbox.set_unread)
    keep_unread = writes(inbox.keep_unread)
    mark_read = writes(inbox.mark_read)

    def listed_items(self, page: Page, info: VersionInfo) -> tuple[Item, ...]:
        """The items of a version's main lists, without those of its menus and teasers."""
        with self._read() as connection:
            watch = find_page(connection, page)[0].watch
            version = past.open_whole(connection, watch, page, info, self.settings)
        return own_items(version, rules_for(watch, page), model_path=self.settings.model)
