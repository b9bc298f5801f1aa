"""Which of the requests that a callback gives are dropped as seen."""

import logging
import time
from collections.abc import Container, Sequence

from scrapy import Request
from scrapy.crawler import Crawler

from watcher.errors import UsageError
from watcher.frontier.connection import explained
from watcher.sites.imported import Imported
from watcher.store import requests
from watcher.store.pages import EARLY_SHARE
from watcher.store.requests import KnownRequest
from watcher.times import is_auto, next_due
from watcher.tracking.identity import TAG, Tag, callback_name, input_digest, new_tag
from watcher.tracking.options import NEVER, Options, every
from watcher.tracking.run import SpiderRun
from watcher.tracking.visit import Visit

logger = logging.getLogger(__name__)


class LinkFilter:
    def __init__(self, crawler: Crawler, run: SpiderRun, options: Options) -> None:
        self._crawler, self._run, self._options = crawler, run, options
        self._seen = run.filters.current(run.watch)
        self.listers = set(run.state.listers)
        with run.workspace.database.read() as connection:
            self._mostly_lists = set(requests.listing_callbacks(connection, run.watch.id))
            self._unseen_rows = requests.unseen_keys(connection, run.watch.id)
            self._imported: Container[str] = Imported().of(connection, run.watch.id)
        self._refused: set[str] = set()

    def is_list(self, callback: str, known: KnownRequest | None) -> bool:
        return callback in self.listers or callback in self._mostly_lists or bool(known and known.is_list)

    def start(self, request: Request) -> None:
        """Tag a request that no callback gave."""
        tag, run = new_tag(request, self._crawler), self._run
        request.meta[TAG] = list(tag._replace(quiet=run.is_new_code))
        with run.writing() as connection:
            requests.change_requests(
                connection, run.watch.id, [tag.key], linked_run=run.number, linked_code=run.code
            )

    def unseen(self, visit: Visit, given: Sequence[Request]) -> list[Request]:
        """The requests that go on, tagged. All of the given ones are noted as still linked."""
        run, spider = self._run, self._crawler.spider
        if not visit.fault:
            self.listers.add(visit.callback)
        tagged = [
            (request, new_tag(request, self._crawler), callback_name(request, spider)) for request in given
        ]
        with explained(run.workspace.redis):
            new = set(self._seen.unseen([tag.url for _, tag, _ in tagged]))
        new = {url for url in new if url not in self._imported}
        with run.workspace.database.read() as connection:
            wanted = {
                tag.key
                for _, tag, callback in tagged
                if tag.url not in new or callback in self.listers or tag.key in self._unseen_rows
            }
            rows = requests.known_requests(connection, run.watch.id, wanted)
            # A list of URLs was imported as plain GETs, whose keys may not be these requests' own.
            others = {tag.url for _, tag, _ in tagged if tag.url not in new and tag.key not in rows}
            at_others = requests.requests_at(connection, run.watch.id, others)
            imported = {known.url: known.parked == "imported" for known in at_others}
        kept: list[Request] = []
        onward: list[Request] = []
        now = time.time()
        for request, tag, callback in tagged:
            known = rows.get(tag.key)
            is_list = self.is_list(callback, known)
            is_imported = (
                known.parked == "imported" if known else imported.get(tag.url, tag.url in self._imported)
            )
            if not is_list:
                visit.note_entry(
                    is_new=not is_imported and (known is None or known.first_run > run.state.complete_run)
                )
            if (
                is_list
                or request.dont_filter
                or not (is_imported or self._is_fresh(request, tag, known, now))
            ):
                replay = visit.replay
                quiet = visit.quiet or bool(replay and (replay.is_same or tag.key in replay.links))
                same = bool(replay and (replay.is_same or replay.links.get(tag.key) == input_digest(request)))
                tag = tag._replace(parent=visit.source, quiet=quiet, is_new=known is None, same_input=same)
                request.meta[TAG] = list(tag)
                is_held = is_list and self._options.stop_at_seen and not request.dont_filter
                (onward if is_held else kept).append(request)
            elif known is None or known.linked_run != run.number:
                self._crawler.stats.inc_value("watcher/requests/seen")
        visit.held = onward
        held = {request.meta[TAG][0] for request in onward}
        if linked := [
            key for key, known in rows.items() if known.linked_run != run.number and key not in held
        ]:
            with run.writing() as connection:
                marks = {"linked_run": run.number, "linked_code": run.code, "parent": visit.source}
                requests.change_requests(connection, run.watch.id, linked, **marks)
        return kept

    def mark_seen(self, urls: Sequence[str]) -> None:
        with explained(self._run.workspace.redis):
            self._seen.add(urls)

    def _is_fresh(self, request: Request, tag: Tag, known: KnownRequest | None, now: float) -> bool:
        if known is None or known.checked_at is None or self._options.all:
            return False
        # Where two pages link to it with other arguments, the first counts, as in Scrapy's own filter.
        if known.kwargs != tag.kwargs and known.linked_run != self._run.number:
            return False
        if (schedule := self._every(request)) == NEVER:
            return True
        due_at = (known.due_at or 0.0) if is_auto(schedule) else next_due(schedule, known.checked_at)
        return known.checked_at <= now < due_at - (due_at - known.checked_at) * EARLY_SHARE

    def _every(self, request: Request) -> str:
        if (given := request.meta.get("watcher_every")) is None:
            return self._options.every
        try:
            return every(given)
        except UsageError as error:
            if str(error) not in self._refused:
                self._refused.add(str(error))
                logger.warning('meta["watcher_every"] of %s is not used: %s', request.url, error)
            return self._options.every
