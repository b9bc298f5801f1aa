"""Reading the databases of urlwatch and webchanges, which are never written to."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgpack

from watcher.errors import UsageError
from watcher.store.database import open_read_only

# For each monitor's table: the query for its index, and for one row.
_QUERIES = {
    "CacheEntry": (
        "SELECT guid, timestamp, rowid FROM CacheEntry",
        "SELECT data, tries FROM CacheEntry WHERE rowid = ?",
    ),
    "webchanges": (
        "SELECT uuid, timestamp, rowid FROM webchanges",
        "SELECT msgpack_data FROM webchanges WHERE rowid = ?",
    ),
}
_LATEST_TIME = 10**11


class ForeignHistory:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._rows: dict[str, list[tuple[float, int]]] = defaultdict(list)
        try:
            self._connection = open_read_only(path)
            self._connection.text_factory = lambda raw: raw.decode(errors="replace")
            self._connection.execute("PRAGMA trusted_schema = OFF")
            self._row_query = self._index()
        except sqlite3.Error as error:
            raise UsageError(f"{path} cannot be read: {error}.") from None

    def _index(self) -> str:
        # A view of the same name could run any query.
        for (name,) in self._connection.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            if name in _QUERIES:
                for key, time, row_id in self._connection.execute(_QUERIES[name][0]):
                    if isinstance(time, int | float) and 0 < time < _LATEST_TIME:
                        self._rows[key].append((time, row_id))
                return _QUERIES[name][1]
        self.close()
        raise UsageError(f"{self.path} is not a database of urlwatch or webchanges.")

    def close(self) -> None:
        self._connection.close()

    def holds(self, keys: Sequence[str]) -> bool:
        return any(key in self._rows for key in keys)

    def texts(self, keys: Sequence[str], lost: list[str]) -> Iterator[tuple[float, str]]:
        """The texts under these keys, oldest first, without the failed checks."""
        damaged = 0
        for time, row_id in sorted(row for key in set(keys) for row in self._rows.get(key, ())):
            try:
                text = _text(self._connection.execute(self._row_query, (row_id,)).fetchone())
            except (sqlite3.Error, ValueError, TypeError, AttributeError):
                damaged += 1
                continue
            if text:
                yield time, text
        if damaged:
            lost.append(f"{damaged:,} of its versions: they are damaged in {self.path}")


def _text(row: Sequence[Any]) -> str | None:
    data, failures = row[0], row[-1]
    if len(row) == 1:
        packed = msgpack.unpackb(data, unicode_errors="replace")
        data, failures = packed.get("d"), packed.get("t")
    if failures or data is None:
        return None
    return data.decode(errors="replace") if isinstance(data, bytes) else str(data)
