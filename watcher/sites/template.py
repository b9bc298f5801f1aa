"""The texts that a site repeats on its pages, which are evidence of its template."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Callable

from watcher.model.pages import Check
from watcher.model.watch import Watch
from watcher.sites.read import stored_version
from watcher.store.origins import sample_pages
from watcher.workspace import Workspace

_SAMPLE = 6
_MOST_SITES = 16
_KEPT_SECONDS = 3600.0


class Templates:
    """Tells a site's repeated texts by a few stored pages, which are read when first needed."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._samples: OrderedDict[int, tuple[float, dict[int, frozenset[int]]]] = OrderedDict()

    def repeated(self, check: Check) -> Callable[[str], bool]:
        def is_repeated(text: str) -> bool:
            others = [
                texts for page_id, texts in self._sample(check.watch).items() if page_id != check.page.id
            ]
            # One other page is not enough: a list shows the first lines of its articles.
            return sum(hash(text) in texts for texts in others) >= 2

        return is_repeated

    def _sample(self, watch: Watch) -> dict[int, frozenset[int]]:
        kept = self._samples.get(watch.id)
        if kept is None or time.monotonic() - kept[0] > _KEPT_SECONDS:
            limits = self._workspace.settings.limits
            with self._workspace.database.read() as connection:
                sample = {
                    page.id: frozenset(hash(block.text) for block in version.blocks)
                    for page in sample_pages(connection, watch.id, _SAMPLE)
                    if (version := stored_version(connection, watch, page, limits))
                }
            kept = self._samples[watch.id] = time.monotonic(), sample
            if len(self._samples) > _MOST_SITES:
                self._samples.popitem(last=False)
        return kept[1]
