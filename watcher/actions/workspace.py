"""One data folder, with its settings, its database and, where there is one, its Redis."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from watcher import settings as project_settings
from watcher.config.file import read_settings
from watcher.config.places import config_path, data_folder, remember_config
from watcher.config.settings import Settings
from watcher.errors import StoreError
from watcher.store.database import Database

if TYPE_CHECKING:
    from redis import Redis


@dataclass
class Workspace:
    folder: Path
    config: Path | None
    settings: Settings
    database: Database
    redis_settings: Mapping[str, Any]  # scrapy-redis's REDIS_* settings

    @classmethod
    def open(cls, scrapy_settings: Mapping[str, Any] | None = None) -> Workspace:
        """Open what the environment names. `scrapy_settings` are those of a `scrapy crawl`."""
        folder = data_folder()
        config = config_path(folder)
        settings = read_settings(config)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            remember_config(folder, config)
            database = Database.open(os.environ.get("WATCHER_DATABASE_URL"), folder)
        except OSError as error:
            raise StoreError(
                f"The data folder {folder} cannot be written: {error.strerror}. "
                "Make it writable, or name another with --data."
            ) from error
        return cls(folder, config, settings, database, _redis_settings(scrapy_settings))

    @property
    def uses_redis(self) -> bool:
        return any(self.redis_settings.get(name) for name in ("REDIS_URL", "REDIS_HOST"))

    @cached_property
    def redis(self) -> Redis | None:
        if not self.uses_redis:
            return None
        from watcher.frontier.connection import connect

        return connect(self.redis_settings)

    def reload_settings(self) -> None:
        self.settings = read_settings(self.config)

    def close(self) -> None:
        self.database.close()


def _redis_settings(scrapy_settings: Mapping[str, Any] | None) -> dict[str, Any]:
    source = vars(project_settings) if scrapy_settings is None else scrapy_settings
    found = {name: source[name] for name in source if name.startswith("REDIS_")}
    if url := os.environ.get("WATCHER_REDIS_URL"):
        found["REDIS_URL"] = url
    return found
