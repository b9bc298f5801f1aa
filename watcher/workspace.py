"""One data folder, with its settings, its database and, where there is one, its Redis."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from watcher import settings as project_settings
from watcher.config.file import read_settings
from watcher.config.places import config_path, data_folder, remember_config
from watcher.config.saved import Saved
from watcher.config.settings import Settings
from watcher.errors import StoreError
from watcher.frontier.connection import connect
from watcher.store.database import Database
from watcher.store.saved import get_saved
from watcher.times import use_zone

if TYPE_CHECKING:
    from redis import Redis

_LONGEST_WAIT = 30.0


@dataclass
class Workspace:
    folder: Path
    config: Path | None
    settings: Settings
    database: Database
    scrapy_settings: Mapping[str, Any]  # with scrapy-redis's REDIS_* among them

    def __post_init__(self) -> None:
        self._from_file = self.settings
        self._saved: Saved | None = None  # as it was last applied
        self._applying = threading.Lock()

    @classmethod
    def open(cls, scrapy_settings: Mapping[str, Any] | None = None) -> Workspace:
        """Open what Scrapy's settings name, or else the environment's variables of the same names."""
        given = project_defaults() if scrapy_settings is None else scrapy_settings
        folder = data_folder(given.get("WATCHER_DATA"))
        config = config_path(folder, given.get("WATCHER_CONFIG"))
        settings = read_settings(config)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            remember_config(folder, config)
            database = Database.open(named(given, "WATCHER_DATABASE_URL"), folder)
        except OSError as error:
            raise StoreError(
                f"The data folder {folder} cannot be written: {error.strerror}. "
                "Make it writable, or name another with --data."
            ) from error
        workspace = cls(folder, config, settings, database, given)
        workspace.follow_saved()
        return workspace

    @cached_property
    def redis_settings(self) -> dict[str, Any]:
        given = self.scrapy_settings
        found = {name: given[name] for name in given if name.startswith("REDIS_")}
        return found | ({"REDIS_URL": url} if (url := named(given, "WATCHER_REDIS_URL")) else {})

    @cached_property
    def uses_redis(self) -> bool:
        return any(self.redis_settings.get(name) for name in ("REDIS_URL", "REDIS_HOST"))

    @cached_property
    def redis(self) -> Redis | None:
        if not self.uses_redis:
            return None
        return connect(self.redis_settings)

    @property
    def longest_wait(self) -> float:
        """How long a single run waits for a host. With less than `delay`, none would get past robots.txt."""
        return max(_LONGEST_WAIT, self.settings.delay)

    def reload_settings(self) -> None:
        from_file = read_settings(self.config)
        with self._applying:
            self._from_file = from_file
            self._apply(self._saved or Saved())
        self.follow_saved()

    def follow_saved(self) -> None:
        """Apply the settings that the web page has saved, in this process or in another."""
        with self._applying:
            with self.database.read() as connection:
                saved = get_saved(connection)
            if saved != self._saved:
                self._apply(saved)

    def _apply(self, saved: Saved) -> None:
        self._saved, self.settings = saved, saved.under(self._from_file)
        use_zone(self.settings.timezone)

    def close(self) -> None:
        self.database.close()


def project_defaults() -> dict[str, Any]:
    """The Scrapy settings in watcher/settings.py, which users may edit."""
    return {name: value for name, value in vars(project_settings).items() if name.isupper()}


def named(scrapy_settings: Mapping[str, Any], name: str) -> str | None:
    return scrapy_settings.get(name) or os.environ.get(name)
