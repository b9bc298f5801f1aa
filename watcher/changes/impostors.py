"""Pages that are not the page."""

from __future__ import annotations

import re

from watcher.model.content import Version
from watcher.model.watch import Watch


def impostor(new: Version, old: Version | None, watch: Watch) -> str | None:
    """Why a reply with status 200 is not the page, if it is not."""
    if new.format == "html" and len(new.blocks) < 10 and len(new.text) < 500:
        if re.search("verify you are human", new.text, re.IGNORECASE):
            return "a bot wall stands in for the page"
        if re.search("down for maintenance", new.text, re.IGNORECASE):
            return "a maintenance notice stands in for the page"
    return None


def vanished(old: Version, new: Version) -> bool:
    """Whether most of the content went at once."""
    return len(new.text) < len(old.text) / 2
