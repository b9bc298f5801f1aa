"""The WATCHER_* settings that steer a user's spider."""

import logging
import re
from dataclasses import dataclass
from datetime import timedelta

from scrapy.settings import BaseSettings

from watcher.config import options
from watcher.config.keys import Key, read_table
from watcher.config.values import choice, flag, nearest, several, text

logger = logging.getLogger(__name__)

NEVER = "never"
_PLACES = ("WATCHER_DATA", "WATCHER_CONFIG", "WATCHER_DATABASE_URL", "WATCHER_REDIS_URL")


def every(value: object) -> str:
    """As a watch's `every`, or "never"."""
    if isinstance(value, timedelta):
        value = value.total_seconds()
    return NEVER if str(value).strip().lower() == NEVER else options.every(value)


def _names(value: object) -> tuple[str, ...]:
    if isinstance(value, str) and value.lstrip().startswith("["):  # a list in `-s`
        value = re.sub(r"""[][ '"]""", "", value)
    return tuple(several(text, ",")(sorted(value) if isinstance(value, set | frozenset) else value))


SETTINGS = {
    "WATCHER_KEY": Key(_names, "The fields that identify an item."),
    "WATCHER_IGNORE_FIELDS": Key(_names, "Fields that never count."),
    "WATCHER_EVERY": Key(every, "When a seen URL is due again."),
    "WATCHER_ALL": Key(flag, "Every URL is due in this run."),
    "WATCHER_STOP_AT_SEEN": Key(flag, "A list page with nothing new leads no further."),
    "WATCHER_EMIT": Key(choice("changes", "all"), "Which items are passed on."),
}


@dataclass(frozen=True, slots=True)
class Options:
    key: tuple[str, ...] = ()
    ignore_fields: tuple[str, ...] = ()
    every: str = "auto"
    all: bool = False
    stop_at_seen: bool = False
    emit: str = "changes"

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> "Options":
        for name in settings:
            if name.startswith("WATCHER_") and name not in (*SETTINGS, *_PLACES):
                logger.warning(
                    "%s is not used. Is %s meant?",
                    name,
                    nearest(name, map(str.lower, (*SETTINGS, *_PLACES))).upper(),
                )
        values = read_table({name: settings[name] for name in SETTINGS}, SETTINGS, "")
        # Scrapy's media pipelines note whether they fetched a file or had it already.
        media = (
            f"{settings.get(f'{kind.upper()}_RESULT_FIELD', kind)}.status" for kind in ("files", "images")
        )
        values["WATCHER_IGNORE_FIELDS"] = (*values.get("WATCHER_IGNORE_FIELDS", ()), *media)
        return cls(**{name.removeprefix("WATCHER_").lower(): value for name, value in values.items()})
