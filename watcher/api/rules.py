"""The rules of a watch."""

from collections.abc import Iterable

from watcher.api.base import Part
from watcher.watches.manage import WatchRef, find_watch
from watcher.watches.rules import set_rule


class Rules(Part):
    def set_rules(self, watch: WatchRef, rules: Iterable[tuple[str, str]], *, present: bool = True) -> None:
        """Add or take back `exclude`, `ignore` and `matters` rules, also for a watch that a file owns."""
        with self._write() as connection:
            for key, rule in rules:
                set_rule(connection, find_watch(connection, watch), key, rule, self.settings, present=present)
