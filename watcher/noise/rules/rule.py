"""A narrow rule, and the line of JSON that stands for it among a watch's `quiet` selectors."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from itertools import chain, count
from typing import Any, Literal, get_args

from watcher.diff import sentences
from watcher.diff.reasons import Reason, is_by_rule
from watcher.errors import UsageError
from watcher.model.events import Edit

Unit = Literal["sentence", "block", "item", "field", "box"]
EditKind = Literal["changed", "presence", "moved", "relinked", "entries", "any"]
# Words that stay, with "#" for a figure; examples of what varies; or None, for any words that stay.
Pattern = tuple[str | tuple[str, ...] | None, ...]
GONE = -1  # among digests
_OPENING = 80  # characters
_MOST_DIGESTS = 50


@dataclass(frozen=True, slots=True)
class QuietRule:
    name: str  # the words that it silences
    unit: Unit
    edits: EditKind
    at: str = ""  # the tags and classes around the place, or its path in a data file
    text: Pattern = ()
    field: str = ""
    row: str = ""  # the one item or row; without it, all of them
    under: str = ""  # a heading
    around: tuple[str, ...] = ()  # how the text before it began, how it did, and how the text after it did
    alone: bool = False  # nothing else in such a place could be taken for it
    page: str = ""  # the one page of a site; without it, all of them

    @property
    def reason(self) -> Reason:
        return Reason.by_rule(self.name)

    @property
    def examples(self) -> list[str]:
        return [text for part in self.text if isinstance(part, tuple) for text in part]

    def as_table(self) -> dict[str, Any]:
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name))}

    def __str__(self) -> str:
        return json.dumps(self.as_table(), ensure_ascii=False)


def is_narrow(value: str) -> bool:
    """No selector begins with a brace."""
    return value.startswith("{")


def narrow_rules(quiet: Iterable[str]) -> list[QuietRule]:
    return [parse_rule(value) for value in quiet if is_narrow(value)]


def name_of(value: str) -> str:
    return parse_rule(value).name if is_narrow(value) else value


def id_of(value: str) -> str:
    """Short enough for an address, which a rule's value may not be."""
    return hashlib.sha256(value.encode(errors="replace")).hexdigest()[:12]


def named_apart(rules: Iterable[QuietRule], quiet: Iterable[str]) -> list[QuietRule]:
    """An edit's reason names its rule, so twins are numbered. A rule that `quiet` has keeps its name."""
    known = {replace(rule, name=""): rule for rule in narrow_rules(quiet)}
    names, found = {rule.name for rule in known.values()}, []
    for rule in rules:
        if (nameless := replace(rule, name="")) not in known:
            numbered = chain([rule.name], (f"{rule.name} ({n})" for n in count(2)))
            known[nameless] = replace(rule, name=next(name for name in numbered if name not in names))
            names.add(known[nameless].name)
        found.append(known[nameless])
    return found


@lru_cache(maxsize=4096)
def parse_rule(value: str) -> QuietRule:
    """Raises UsageError."""
    try:
        table = json.loads(value)
        json.dumps(table, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise UsageError(f"a rule in braces must be JSON on one line: {error}") from None
    known = {each.name: each for each in fields(QuietRule)}
    if missing := [name for name in ("name", "unit", "edits") if not table.get(name)]:
        raise UsageError(f"the rule has no {missing[0]!r}")
    for name, given in table.items():
        if name not in known:
            raise UsageError(f"a rule has no key {name!r}; its keys are {', '.join(known)}")
        if not _is_valid(name, given):
            raise UsageError(f"a rule's {name!r} cannot be {json.dumps(given, ensure_ascii=False)[:60]}")
    text = tuple(tuple(part) if isinstance(part, list) else part for part in table.get("text", ()))
    return QuietRule(**table | {"text": text, "around": tuple(table.get("around", ()))})


def _is_valid(name: str, given: object) -> bool:
    def is_text(value: object) -> bool:
        return isinstance(value, str) and "\0" not in value

    def are_texts(value: object) -> bool:
        return isinstance(value, list) and bool(value) and all(map(is_text, value))

    match name:
        case "unit" | "edits":
            return given in get_args(Unit if name == "unit" else EditKind)
        case "alone":
            return isinstance(given, bool)
        case "around":
            return isinstance(given, list) and len(given) == 3 and are_texts(given)
        case "text":
            return isinstance(given, list) and all(p is None or is_text(p) or are_texts(p) for p in given)
    return is_text(given)


def opening(text: str) -> str:
    return text[:_OPENING]


def digests(text: str) -> set[int]:
    """Those of its sentences. They follow a place through versions without quoting one that is erased."""
    return {zlib.crc32(opening(each).encode(errors="replace")) for each in sentences.split(text)}


def followed(last: Mapping[str, Collection[int]], edits: Sequence[Edit]) -> dict[str, list[int]]:
    """For each rule that these edits concern, by its reason: the digests by which its text is known now.

    A text that leaves the page is marked as GONE. Only one that has come since can be its return.
    """
    silenced: dict[str, set[int]] = {}
    for edit in edits:
        if edit.ignored and is_by_rule(edit.ignored):
            silenced.setdefault(edit.ignored, set()).update(digests(edit.after or ""))
    found = {reason: sorted(known or {GONE}) for reason, known in silenced.items()}
    for reason in last.keys() - silenced.keys():
        known = set(last[reason])
        own = [edit for edit in edits if not known.isdisjoint(digests(edit.before or ""))]
        if GONE in known or any(edit.op == "removed" for edit in own):
            come = [*own, *(edit for edit in edits if edit.op == "added")]
            brought = (digest for edit in come for digest in digests(edit.after or ""))
            found[reason] = list(dict.fromkeys([GONE, *brought, *last[reason]]))
    return {reason: known[:_MOST_DIGESTS] for reason, known in found.items()}
