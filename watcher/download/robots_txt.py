"""What a robots.txt allows, as RFC 9309 reads it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from protego import Protego

MOST_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
LONGEST_DELAY = 86400.0

_AGENT_LINE = re.compile(r"\s*user[- ]?agent\s*[:\s]\s*(\*(?!\w)|[\w-]*)", re.IGNORECASE | re.ASCII)
_RULE_LINE = re.compile(r"\s*(allow|d[ia]+s+a?l+[oa]w|crawl[- ]delay|site-?maps?)\s*[:\s]", re.IGNORECASE)
_US, _OTHERS = "us", "others"


@dataclass(frozen=True, slots=True)
class Robots:
    _rules: Protego
    crawl_delay: float
    sitemaps: tuple[str, ...]

    @classmethod
    def parse(cls, body: bytes, *agents: str) -> Robots:
        text = body[:MOST_BYTES].decode("utf-8-sig", errors="replace")
        lines = (
            _for_protego(line, [agent.lower() for agent in agents]) for line in re.split(r"[\r\n]", text)
        )
        rules = Protego.parse("\n".join(filter(None, lines)))
        return cls(rules, min(rules.crawl_delay(_US) or 0.0, LONGEST_DELAY), tuple(rules.sitemaps))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, _US)


def _for_protego(line: str, agents: list[str]) -> str | None:
    """Protego lets a group for `watch` capture `watcher`, and ends a group at an unknown line."""
    if named := _AGENT_LINE.match(line):
        token = named[1].lower()
        return f"user-agent: {_US if token in agents else token if token == '*' else _OTHERS}"
    return line if _RULE_LINE.match(line) else None
