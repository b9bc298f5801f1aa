"""An open data folder, with all parts of the API."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from watcher.api.alerts import Alerts
from watcher.api.browse import Browse
from watcher.api.checks import Checks
from watcher.api.history import History
from watcher.api.rules import Rules
from watcher.api.watches import Watches
from watcher.workspace import Workspace, project_defaults


class Watcher(Watches, Checks, History, Rules):
    """An open data folder. Each method is one transaction, and may be called from any thread."""

    @property
    def browse(self) -> Browse:
        return Browse(self.workspace)

    @property
    def alerts(self) -> Alerts:
        return Alerts(self.workspace)


def open(
    folder: str | PathLike[str] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    database_url: str | None = None,
    redis_url: str | None = None,
    scrapy_settings: Mapping[str, Any] | None = None,
) -> Watcher:
    """Open a data folder, and bring its watches up to date from their files.

    What is not given is read from the environment, as the commands do.
    """
    given = {"DATA": folder, "CONFIG": config, "DATABASE_URL": database_url, "REDIS_URL": redis_url}
    named = {f"WATCHER_{name}": value for name, value in given.items() if value is not None}
    return Watcher.synced(Workspace.open({**project_defaults(), **(scrapy_settings or {}), **named}))
