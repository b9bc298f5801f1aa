"""What a web page asks: rows by their numbers, a screenful at a time, and changes by its visitors."""

from watcher.api.base import reads, writes
from watcher.api.browse_history import BrowseHistory
from watcher.api.browse_watches import BrowseWatches
from watcher.store import (
    facts,
    logins,
)
from watcher.store.catalogue import Choice as Choice
from watcher.store.catalogue import Standing as Standing
from watcher.store.inbox import Entry as Entry
from watcher.store.inbox import Scope as Scope
from watcher.store.price_lists import Price as Price


class Browse(BrowseWatches, BrowseHistory):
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
