"""The settings and channels that are saved in the database, as the web page does it."""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from watcher.config.file import SETTINGS
from watcher.config.keys import read_table
from watcher.config.settings import Channel, Settings
from watcher.errors import UsageError

logger = logging.getLogger(__name__)

# None of these widens what a visitor of the page can reach.
KEYS = {
    name: SETTINGS[name]
    for name in ("digest_at", "heartbeat", "timezone", "language", "contact", "contact_email")
}


@dataclass(frozen=True, slots=True)
class Saved:
    values: Mapping[str, Any] = field(default_factory=dict)
    channels: tuple[Channel, ...] = field(default=(), repr=False)
    labels: Mapping[str, str] = field(default_factory=dict)  # by channel id, for a watch's own too

    @classmethod
    def parse(cls, text: str | None) -> Saved:
        stored = json.loads(text or "{}")
        channels = (Channel(c["url"], tuple(c["tags"]), saved=True) for c in stored.get("channels", ()))
        return cls(stored.get("values", {}), tuple(channels), stored.get("labels", {}))

    def as_text(self) -> str:
        channels = [{"url": channel.url, "tags": channel.tags} for channel in self.channels]
        return json.dumps(asdict(self) | {"channels": channels})

    def under(self, from_file: Settings) -> Settings:
        """The settings in force: a key of the file wins, and the channels add up."""
        values: dict[str, Any] = {}
        for name in self.values.keys() - from_file.in_file:
            try:
                values |= read_table({name: self.values[name]}, KEYS, "")
            except UsageError as error:  # such as a time zone that only another machine knows
                logger.warning("A setting from the web page is left out: %s", error)
        return replace(from_file, channels=(*from_file.channels, *self.channels), **values)
