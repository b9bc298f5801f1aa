"""What the web page asks about versions and the inbox."""

from watcher.api.base import Part, reads, writes
from watcher.store import (
    catalogue,
    inbox,
    versions,
)


class BrowseHistory(Part):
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
