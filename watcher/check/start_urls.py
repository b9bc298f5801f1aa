"""Makes watches of what was pushed to Redis."""

from __future__ import annotations

import json
import logging
import time
from typing import Any

from watcher.config.options import validate
from watcher.errors import UsageError
from watcher.frontier.shared import start_urls
from watcher.store import pages
from watcher.watches import manage
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)


def take_start_urls(workspace: Workspace) -> int:
    """Add a batch of watches, and make those that exist due now. Returns how many entries it took."""
    assert workspace.redis is not None
    entries = start_urls.peek(workspace.redis, workspace.redis_settings)
    if not entries:
        return 0
    wanted, refused = [], {}
    for entry in entries:
        try:
            wanted.append(_options(entry.value))
        except UsageError as error:
            refused[entry] = str(error)
            logger.warning("An entry of %s was moved to %s: %s", entry.key, start_urls.REFUSED, error)
    with workspace.database.write() as connection:
        for options in wanted:
            stored, is_new = manage.add(connection, options, workspace.settings)
            if not is_new:
                pages.set_due_times(connection, {pages.seed_of(connection, stored.id).id: time.time()})
    start_urls.remove(workspace.redis, entries, refused)
    return len(entries)


def _options(entry: bytes) -> dict[str, Any]:
    """An address, or a JSON object with the keys of a watch."""
    try:
        text = entry.decode("utf-8-sig").strip()
        options = json.loads(text) if text.startswith(("{", '"')) else text
    except (ValueError, RecursionError) as error:
        raise UsageError(f"it is neither an address nor JSON in UTF-8 ({error})") from error
    if not isinstance(options, dict):
        options = {"url": options}
    options.pop("meta", None)  # scrapy-redis's own, for callbacks
    if str(options.pop("method", "GET")).upper() != "GET":
        raise UsageError("watcher sends only GET requests")
    valid = validate(options, "")
    if "url" not in valid:
        raise UsageError("it needs a url")
    return valid
