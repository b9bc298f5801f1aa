"""The order in which a site's pages are fetched: shallow, much linked and often changing ones first."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from urllib.parse import unquote

from watcher.documents.folding import fold
from watcher.model.pages import Role

# All that makes a page important adds up to less than one level, so the crawl stays breadth first,
# unless it has a topic.
_LEVEL = 10.0
_ROLE: dict[Role, float] = {"list": 5.0, "feed": 5.0, "sitemap": 5.0}
_LINKS = 2.0
_CHANGES = 2.0
_TOPIC = 1000.0
_INHERITED = 0.3  # the share of a link's promise that comes from the page it is on
_UNSPACED = re.compile(r"[\u0e00-\u0e7f]")  # Thai; `fold` puts spaces into the other scripts that have none


def priority(role: Role, depth: int, promise: float = 0.0) -> float:
    return _ROLE.get(role, 0.0) - _LEVEL * depth + _TOPIC * promise


def for_links(count: int) -> float:
    return _LINKS * (1 - 1 / math.sqrt(max(count, 1)))


def for_changes(changes: float) -> float:
    return _CHANGES * changes / (changes + 3)


class Topic:
    """Scores texts from 0 to 1. A word also matches its longer forms, whatever their case and accents."""

    def __init__(self, words: Sequence[str]) -> None:
        folded = map(fold, words)
        self._patterns = [
            re.compile(
                ("" if _UNSPACED.match(word) else r"(?<![^\W_])") + re.escape(word).replace(r"\ ", r"[\W_]+")
            )
            for word in folded
            if word
        ]

    def relevance(self, text: str) -> float:
        if not self._patterns:
            return 0.0
        folded = fold(text)
        counts = [len(pattern.findall(folded)) for pattern in self._patterns]
        evidence = sum(1 + math.log(count) for count in counts if count)
        return evidence / (evidence + 1)

    def promise(self, words: str, url: str, page_relevance: float) -> float:
        """How likely a link is to lead to the topic."""
        if not self._patterns:
            return 0.0
        own = self.relevance(f"{words} {unquote(url.split('/', 3)[-1])}")
        return (1 - _INHERITED) * own + _INHERITED * page_relevance
