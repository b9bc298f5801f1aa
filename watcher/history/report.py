"""A period summed up for each watch: what alerted, what did not and why, and what a rule could quieten."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.diff.reasons import Reason, is_by_rule
from watcher.diff.rules import Rule, silencing_rule
from watcher.diff.summary import summarise
from watcher.errors import DamagedError, PageError
from watcher.history.rules import propose
from watcher.model.events import Edit
from watcher.model.pages import rules_for
from watcher.model.watch import StoredWatch, Watch, has_tag
from watcher.store import report as store
from watcher.store.pages import get_page
from watcher.store.versions import list_versions
from watcher.store.watches import all_watches

RECURRING = 3  # versions in which a place must have changed before a rule is offered for it
MOST_RULES = 5
LATEST = 5  # events that are shown for a watch
# These edits are in the content. A rule for their place would hide the next real change there.
_OF_REAL_CHANGES = (Reason.ORDER, Reason.ROLLED_OFF, Reason.TOO_SMALL, Reason.NO_TRIGGER, Reason.SPACING)
_EDITS_STUDIED = 100  # a version with more was rewritten, which says nothing of what keeps changing


@dataclass(slots=True)
class Suggestion:
    rule: Rule  # it would leave the text out, and tells which edits are of one kind
    example: Edit
    page_id: int
    version: int  # that has the example
    quiet: tuple[str, ...] = ()  # the narrow rules that would silence it
    versions: int = 0  # in which it would have applied
    alerts: int = 0  # of those, in which the edit counted

    @property
    def summary(self) -> str:
        return summarise([self.example])


@dataclass(slots=True)
class WatchReport:
    stored: StoredWatch
    results: Counter[str] = field(default_factory=Counter)  # versions that were `changed` and `minor`
    events: Counter[str] = field(default_factory=Counter)
    latest: deque[tuple[float, str, str]] = field(default_factory=lambda: deque(maxlen=LATEST))
    ignored: Counter[str] = field(default_factory=Counter)  # edits, by reason
    failing: Counter[str] = field(default_factory=Counter)  # pages that fail now, by reason
    suggestions: list[Suggestion] = field(default_factory=list)

    @property
    def is_quiet(self) -> bool:
        return not (self.results or self.events or self.failing)


def report(
    connection: Connection, since: float, only: StoredWatch | None, tag: str | None, settings: Settings
) -> list[WatchReport]:
    """The busiest watches come first."""
    chosen = [only] if only else [each for each in all_watches(connection) if each.state != "removed"]
    reports = {each.id: WatchReport(each) for each in chosen if has_tag(each.watch.tags, tag)}
    candidates = defaultdict[int, dict[Rule, Suggestion]](dict)
    for watch_id, page_id, number, result, edits in store.versions_since(
        connection, since, only.id if only else None
    ):
        if found := reports.get(watch_id):
            found.results[result] += 1
            found.ignored.update(edit.ignored for edit in edits if edit.ignored)
            if found.stored.options.get("kind") not in ("price", "spider") and len(edits) <= _EDITS_STUDIED:
                _note_rules(candidates[watch_id], edits, page_id, number)
    for watch_id, noted in candidates.items():
        found = reports[watch_id]
        found.suggestions = _suggestions(connection, found.stored.watch, noted.values(), settings)
    for watch_id, kind, time, summary in store.events_since(connection, since):
        if found := reports.get(watch_id):
            found.events[kind] += 1
            found.latest.append((time, kind, summary))
    for watch_id, reason, count in store.failing_now(connection):
        if found := reports.get(watch_id):
            found.failing[reason] += count
    return sorted(reports.values(), key=lambda each: (-each.events.total(), -each.results.total()))


def _note_rules(
    candidates: dict[Rule, Suggestion], edits: tuple[Edit, ...], page_id: int, number: int
) -> None:
    """Each rule is counted once for a version, by an edit that alerted if there is one."""
    examples: dict[Rule, Edit] = {}
    for edit in sorted(edits, key=lambda edit: edit.ignored is not None):
        is_settled = edit.matters or is_by_rule(edit.ignored or "")
        if edit.ignored not in _OF_REAL_CHANGES and not is_settled and (rule := silencing_rule(edit)):
            examples.setdefault(rule, edit)
    for rule, edit in examples.items():
        suggestion = candidates.setdefault(rule, Suggestion(rule, edit, page_id, number))
        suggestion.example, suggestion.page_id, suggestion.version = edit, page_id, number
        suggestion.versions += 1
        suggestion.alerts += edit.ignored is None


def _suggestions(
    connection: Connection, watch: Watch, candidates: Iterable[Suggestion], settings: Settings
) -> list[Suggestion]:
    """Those that would have saved the most alerts come first."""
    recurring = [
        each
        for each in candidates
        if each.versions >= RECURRING and each.rule.value not in getattr(watch, each.rule.key)
    ]
    found = []
    for each in sorted(recurring, key=lambda each: (-each.alerts, -each.versions))[:MOST_RULES]:
        if quiet := tuple(
            rule for rule in _learned(connection, watch, each, settings) if rule not in watch.quiet
        ):
            found.append(replace(each, quiet=quiet))
            watch = replace(watch, quiet=(*watch.quiet, *quiet))
    return found


def _learned(connection: Connection, watch: Watch, suggestion: Suggestion, settings: Settings) -> list[str]:
    """The rules for its example. There are none where its two versions can no longer be read."""
    pair = [
        info for info in list_versions(connection, suggestion.page_id) if info.number <= suggestion.version
    ]
    with suppress(PageError, DamagedError):
        if len(pair) > 1 and (page := get_page(connection, suggestion.page_id)):
            old, new = pair[-2:]
            proposal = propose(
                connection, rules_for(watch, page), page, suggestion.example, (old, new), settings
            )
            return list(map(str, proposal.rules))
    return []
