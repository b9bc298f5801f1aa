"""The rule that is offered beside each edit of a change."""

from collections.abc import Sequence

from watcher.diff.rules import Rule, insisting_rule, silencing_rule
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.pages import Page
from watcher.model.watch import StoredWatch
from watcher.web.anchors import origins


class OfferedRules:
    """`sides` are the old and the new version, or none where they were not read."""

    def __init__(self, stored: StoredWatch, page: Page, sides: Sequence[Version]) -> None:
        self._watch = stored.watch
        self._anchored = [origins(side.tree, stored.watch.exclude) for side in sides] or [{}, {}]

    def __call__(self, edit: Edit) -> Rule | None:
        """The one that would overturn the verdict on this edit."""
        if self._watch.kind in ("price", "spider"):
            return None
        if edit.ignored:
            return insisting_rule(edit)
        anchored = self._anchored[bool(edit.after)].get(edit.selector or "")
        return Rule("exclude", anchored) if anchored else silencing_rule(edit)
