"""The rules of a watch."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from watcher.api.base import Part
from watcher.check.reader_process import is_heavy
from watcher.diff.reasons import Reason
from watcher.errors import DamagedError, PageError
from watcher.history.rules import Coverage, propose
from watcher.history.rules import Proposal as Proposal
from watcher.model.events import Edit
from watcher.model.pages import Page, VersionInfo, rules_for
from watcher.model.watch import Watch
from watcher.noise.rules.rule import id_of, is_narrow, name_of
from watcher.store import pages, silences, versions
from watcher.watches.manage import PageRef, WatchRef, find_page, find_watch
from watcher.watches.rules import RULE_KEYS, is_in_file, set_rules

_MOST_PAGES_READ = 4  # for one list of rules
_SHOWN = 3  # of the texts that a rule covers


@dataclass(frozen=True, slots=True)
class ListedRule:
    key: str
    value: str
    page_id: int  # where it last silenced an edit, or was made; or else the watch's first page
    matches: int | None  # places in that page's newest version; None where that was not read
    texts: tuple[str, ...]  # the first of those
    silenced: int | None  # edits; None for the rules that do not judge
    silenced_at: float | None
    in_file: bool  # it can be taken back only there

    @property
    def id(self) -> str:
        return id_of(self.value)

    @property
    def name(self) -> str | None:
        return name_of(self.value) if self.key == "quiet" and is_narrow(self.value) else None


class Rules(Part):
    def rules(self, watch: WatchRef) -> list[ListedRule]:
        """Its `quiet`, `matters`, `exclude` and `ignore` rules, with what they cover and have silenced."""
        with self._read() as connection:
            stored = find_watch(connection, watch)
            tallies = silences.tallies(connection, stored.id) if stored.watch.quiet else {}
            unused = silences.Tally(0, 0.0, pages.seed_of(connection, stored.id).id)
            rows = [
                (
                    key,
                    value,
                    tallies.get(Reason.by_rule(name_of(value)), unused) if key == "quiet" else unused,
                )
                for key in RULE_KEYS
                for value in stored.options.get(key, ())
            ]
            shown = list(dict.fromkeys(tally.page_id for *_, tally in rows))[:_MOST_PAGES_READ]
            read = list(filter(None, (pages.get_page(connection, page_id) for page_id in shown)))
        covered = {
            page.id: _covered(self, stored.watch, page.id, page.version, page.body_digest) for page in read
        }
        listed = []
        for key, value, tally in rows:
            matches, texts = covered.get(tally.page_id, {}).get((key, value), (None, ()))
            silenced, in_file = tally.edits if key == "quiet" else None, is_in_file(stored, key, value)
            listed.append(
                ListedRule(
                    key,
                    value,
                    tally.page_id,
                    matches,
                    texts,
                    silenced,
                    tally.time if silenced else None,
                    in_file,
                )
            )
        return listed

    def set_rules(
        self,
        watch: WatchRef,
        rules: Iterable[tuple[str, str]],
        *,
        present: bool = True,
        page: Page | None = None,
    ) -> None:
        """Add or take back rules, each a key and a value, also for a watch that a file owns."""
        with self._write() as connection:
            stored = find_watch(connection, watch)
            set_rules(
                connection, stored, rules, self.settings, present=present, page_id=page.id if page else None
            )

    def propose_rules(self, page: PageRef, edit: Edit, old: VersionInfo, new: VersionInfo) -> Proposal:
        """The narrow rules that would silence this edit between two versions, and the next of its kind."""
        with self._read() as connection:
            stored, found = find_page(connection, page)
            return propose(connection, rules_for(stored.watch, found), found, edit, (old, new), self.settings)

    def rules_on(self, page: PageRef) -> Watch:
        """The watch as it applies to this page."""
        with self._read() as connection:
            stored, found = find_page(connection, page)
            last = silences.last_silenced(connection, found.id)
        return replace(rules_for(stored.watch, found), last_silenced=last)

    def coverage(self, page: Page, *, heavy: bool = True) -> Coverage | None:
        """For the page's newest version. None if it has none, or without `heavy` if it is slow to read."""
        watch = self.rules_on(page)
        with self._read() as connection:
            snapshot = versions.get_baseline(connection, page.id, page.version) if page.version else None
        is_run = watch.kind == "spider" and page.role == "seed"
        if snapshot is None or is_run or (not heavy and is_heavy(snapshot)):
            return None
        return Coverage(snapshot, watch, self.settings.limits)


@lru_cache(256)  # reading a page takes most of the time that a screen has
def _covered(
    api: Rules, watch: Watch, page_id: int, version: int | None, digest: str | None
) -> dict[tuple[str, str], tuple[int, tuple[str, ...]]]:
    """How many places each rule covers, and the first of them. The last two arguments date the answer."""
    with api.workspace.database.read() as connection:
        page = pages.get_page(connection, page_id)
    found = {}
    with suppress(PageError, DamagedError):
        if page and (coverage := api.coverage(page, heavy=False)):
            for key in RULE_KEYS:
                for value in getattr(watch, key):
                    texts = coverage.texts(key, value)
                    found[key, value] = len(texts), tuple(texts[:_SHOWN])
    return found
