"""The web page's queries and changes: by id, and a screenful at a time."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from watcher.api.base import reads, writes
from watcher.api.browse_history import BrowseHistory
from watcher.api.browse_watches import BrowseWatches
from watcher.config.keys import read_table
from watcher.config.saved import KEYS
from watcher.errors import UsageError
from watcher.store import facts, logins, overview
from watcher.store.catalogue import Choice as Choice
from watcher.store.catalogue import Standing as Standing
from watcher.store.inbox import Entry as Entry
from watcher.store.inbox import Scope as Scope
from watcher.store.price_lists import Price as Price
from watcher.store.saved import get_saved, set_saved

_SECRET = "web secret"


class Browse(BrowseWatches, BrowseHistory):
    fact = reads(facts.get_fact)
    set_fact = writes(facts.set_fact)
    add_login = writes(logins.add_login)
    has_login = reads(logins.has_login)
    drop_login = writes(logins.drop_login)
    broken_sites = reads(overview.broken_sites)

    def secret(self) -> str:
        """A random key of this database. Servers that start at once all get the same."""
        if known := self.fact(_SECRET):
            return known
        with self.workspace.database.exclusive("web"), self._write() as connection:
            value = facts.get_fact(connection, _SECRET) or secrets.token_hex(32)
            facts.set_fact(connection, _SECRET, value)
        return value

    def save_settings(self, changes: Mapping[str, Any]) -> None:
        """Store these settings for every process of this database. A blank value unsets its key."""
        if owned := changes.keys() & self.settings.in_file:
            raise UsageError(f"{min(owned)}: it is set in the file {self.workspace.config}; change it there")
        given = read_table(changes, KEYS, "")
        with self._write() as connection:
            saved = get_saved(connection)
            kept = {name: value for name, value in saved.values.items() if name not in changes}
            set_saved(connection, replace(saved, values=kept | given))
        self.workspace.follow_saved()
