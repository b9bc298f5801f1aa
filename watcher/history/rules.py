"""Rules and stored versions: the rule for an edit, and what a rule covers and has silenced."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.diff.align import differences
from watcher.documents.html.read import left_out
from watcher.documents.ignoring import Eraser
from watcher.documents.listing import Listing
from watcher.errors import PageError
from watcher.history import past
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit
from watcher.model.pages import Page, VersionInfo
from watcher.model.watch import Limits, Watch
from watcher.noise.rules import apply, selectors
from watcher.noise.rules.learn import learn
from watcher.noise.rules.places import Places
from watcher.noise.rules.rule import QuietRule, is_narrow, named_apart, parse_rule
from watcher.reading import read
from watcher.sites.read import stored_version
from watcher.store.origins import sample_pages
from watcher.urls import canonical_url

_OTHER_PAGES = 5  # that show whether a text belongs to a site's template


@dataclass(frozen=True, slots=True)
class Proposal:
    """The rules for an edit, and the same for more or fewer rows and pages."""

    rules: list[QuietRule]
    other_rows: list[QuietRule]
    other_pages: list[QuietRule]


def propose(
    connection: Connection,
    watch: Watch,
    page: Page,
    edit: Edit,
    pair: tuple[VersionInfo, VersionInfo],
    settings: Settings,
) -> Proposal:
    old, new = (past.open_version(connection, watch, page, info, settings) for info in pair)
    lessons = learn(edit, old, new, watch)
    rules = [lesson.rule for lesson in lessons]
    other_rows = [lesson.other for lesson in lessons if lesson.other]
    other_pages: list[QuietRule] = []
    if watch.kind == "site" or page.role == "document":
        is_wide = watch.kind == "site" and (
            all(lesson.is_site_wide for lesson in lessons)
            or _is_repeated(connection, watch, page, edit, rules, settings.limits)
        )
        here, other = ("", canonical_url(new.url))[:: 1 if is_wide else -1]
        other_pages = [replace(rule, page=other) for rule in rules]
        rules, other_rows = ([replace(rule, page=here) for rule in each] for each in (rules, other_rows))
    return Proposal(*(named_apart(each, watch.quiet) for each in (rules, other_rows, other_pages)))


def _is_repeated(
    connection: Connection, watch: Watch, page: Page, edit: Edit, rules: Sequence[QuietRule], limits: Limits
) -> bool:
    """Whether the edit's very words stand in that place on at least half of the site's other pages."""
    pages = [other for other in sample_pages(connection, watch.id, _OTHER_PAGES + 1) if other.id != page.id]
    showing = 0
    for other in pages:
        if version := stored_version(connection, watch, other, limits):
            places = Places(Listing(version, watch.item))
            texts = {text for rule in rules for _, text in apply.covered(rule, places)}
            showing += not texts.isdisjoint((edit.before, edit.after))
    return 2 * showing >= len(pages) > 0


class Coverage:
    """What rules cover in one snapshot. Raises PageError where the watch cannot read it."""

    def __init__(self, snapshot: Snapshot, watch: Watch, limits: Limits) -> None:
        self._snapshot, self._watch, self._limits = snapshot, watch, limits

    def texts(self, key: str, rule: str) -> list[str]:
        """The texts that a rule covers."""
        if key in ("exclude", "ignore"):
            if rule in getattr(self._watch, key) and self._version.format == "html":
                return [text for text, by in self._left_out if by == f"{key} {rule}"]
            return self._erased(key, rule)[0]
        page = self._places.page
        if self._watch.kind == "spider":
            field = parse_rule(rule).field if is_narrow(rule) else rule
            return [block.labelled for block in page.blocks if block.column == field]
        if not is_narrow(rule):
            return [page.blocks[index].labelled for index in selectors.covered(page, rule)]
        narrow = parse_rule(rule)
        found = apply.covered(narrow, self._places, self._watch.last_silenced.get(narrow.reason, ()))
        return [page.blocks[at.start].labelled if narrow.unit == "field" else text for at, text in found]

    def share(self, key: str, rule: str) -> float:
        """The share that a rule covers of the text that the watch would read without it."""
        if key in ("exclude", "ignore"):
            return self._erased(key, rule)[1]
        whole = sum(len(block.labelled) for block in self._version.blocks)
        return sum(map(len, self.texts(key, rule))) / max(1, whole)

    def _erased(self, key: str, rule: str) -> tuple[list[str], float]:
        others = tuple(each for each in getattr(self._watch, key) if each != rule)
        without = replace(self._watch, **{key: others})  # type: ignore[arg-type]
        blocks = read(self._snapshot, without, self._limits).blocks
        if key == "ignore":
            eraser = Eraser([rule], self._limits.max_regex_seconds)
            kept = [eraser.erase(block.text) for block in blocks]
            erased = [text for text, _ in eraser.erased]
        else:
            try:
                rest = read(self._snapshot, replace(without, exclude=(*others, rule)), self._limits).blocks
            except PageError:
                rest = ()
            kept = [block.text for block in rest]
            hunks = differences([block.text for block in blocks], kept)
            erased = [blocks[index].labelled for gone, _ in hunks for index in gone]
        return erased, 1 - sum(map(len, kept)) / max(1, sum(len(block.text) for block in blocks))

    @cached_property
    def _version(self) -> Version:
        return read(self._snapshot, self._watch, self._limits)

    @cached_property
    def _places(self) -> Places:
        return Places(Listing(self._version, self._watch.item))

    @cached_property
    def _left_out(self) -> list[tuple[str, str]]:
        return left_out(self._snapshot, self._watch, self._limits)
