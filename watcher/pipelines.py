"""The item pipeline: fingerprint, compare, decide, commit."""

from typing import Any

from watcher.extensions import Component


class ChangePipeline(Component):
    """Passes on a user's item if it is new or changed, and for a page of `watch` its result line."""

    async def process_item(self, item: Any) -> Any:
        return await self.services.tracker.store(item)
