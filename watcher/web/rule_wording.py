"""A rule that a click made, in words for someone who reads neither expressions nor selectors."""

from __future__ import annotations

import re

from watcher.noise.rules import patterns
from watcher.noise.rules.rule import parse_rule
from watcher.web.anchors import neighbours

_VARYING = (r"-?\d+(?:[.,:]\d+)*", r"\d+(?:[.,:]\d+)*", r"[^.!?。]+", r"\S+")
_LITERAL = re.compile(r"(?:\\\W|[^\\.^$*+?()\[\]{}|])*")
_EDITS = {
    "presence": "When it comes or goes",
    "moved": "When the order there changes",
    "relinked": "When this link leads to another file",
    "entries": "When entries there come, go or move",
    "any": "When it changes",
}


def described(value: str) -> str:
    """The edits that a narrow rule is for."""
    rule = parse_rule(value)
    if rule.edits != "changed":
        edits = _EDITS[rule.edits]
    elif patterns.is_whole(rule.text):
        edits = "When another text of this kind takes its place"
    else:
        edits = (
            "When only these words change"
            if patterns.has_words(rule.text)
            else "When only the figure changes"
        )
    rows = "wherever this field stands" if rule.unit == "field" and not rule.row else ""
    return ", ".join(filter(None, (edits, rows, rule.page and f"on {rule.page}"))) + "."


def rule_in_words(value: str, key: str) -> str | None:
    """None for any other rule: whoever wrote it can read it."""
    if key == "ignore":
        return _text_like(value)
    around = {side: words.rstrip(".,:;") for side, words in neighbours(value).items()}
    before, after = (around.get(side) for side in ("preceding", "following"))
    if own := around.get("."):
        return f"“{own}…”"
    if before and after:
        return f"What stands between “{before}…” and “{after}…”"
    if before or after:
        return f"What stands {'after' if before else 'before'} “{before or after}…”"
    return None


def _text_like(pattern: str) -> str | None:
    text = pattern.removeprefix("^").removesuffix("$")
    for varying in _VARYING:
        text = text.replace(varying, "…")
    if not _LITERAL.fullmatch(text):
        return None
    return "“{}”".format(re.sub("…+", "…", re.sub(r"\\(\W)", r"\1", text)))
