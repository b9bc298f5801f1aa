"""The settings that the web page has saved."""

from __future__ import annotations

from sqlalchemy import Connection

from watcher.config.saved import Saved
from watcher.store.facts import get_fact, set_fact

_FACT = "saved settings"


def get_saved(connection: Connection) -> Saved:
    return Saved.parse(get_fact(connection, _FACT))


def set_saved(connection: Connection, saved: Saved) -> None:
    set_fact(connection, _FACT, saved.as_text())
