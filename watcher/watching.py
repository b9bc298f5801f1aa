"""Connects a run of checks to Scrapy: tickets become requests, replies items, and items commits."""

from dataclasses import replace
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response

from watcher import compat
from watcher import signals as watcher_signals
from watcher.check.decide import failure_of
from watcher.check.reader_process import Stopped, is_heavy
from watcher.check.readers import OwnProcess, Readers
from watcher.check.rotation import Glimpse
from watcher.check.run import Run
from watcher.check.steps import Finished
from watcher.download.hop import Stopping, hop_of
from watcher.errors import PageError
from watcher.items import PageItem
from watcher.model.pages import Check, CheckResult, Fetch, follows_links
from watcher.reading import is_current
from watcher.store import jobs
from watcher.tracker import Tracker

LINK = "watcher_link"  # in the meta of a link's request: the Link, and the item of the page that has it
_FULL_EVERY = 10  # checks
_HEAVY_ROOM = 100_000_000  # bytes


class WatchTracker(Tracker):
    def __init__(self, crawler: Crawler, run: Run) -> None:
        self.run, self._crawler, self._here = run, crawler, OwnProcess()
        self._readers = Readers(lambda: not crawler.engine.running)
        self._glimpses: dict[int, Glimpse] = {}  # of the pages that are fetched once more
        self._heavy: dict[Check, int] = {}  # the size of each body that has or awaits a reader process
        self._leases: dict[Check, bool] = {}  # each with whether the pipeline is through with it
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(self._item_ended, signal)
        crawler.signals.connect(self._release_lost, signals.scheduler_empty)
        crawler.signals.connect(self._readers.close, signals.spider_closed)

    def take(self) -> Check | None:
        check = self.run.queue.take() if self.run.has_work else None
        if check:
            self._leases[check] = False
        return check

    async def read(self, check: Check, fetch: Fetch) -> PageItem:
        steps, workspace = self.run.steps, self.run.workspace
        if item := steps.unread(check, fetch):
            return item
        assert fetch.snapshot
        if not is_heavy(fetch.snapshot):
            await self._here.hold(check)
            return steps.read(check, fetch, fetch.snapshot)
        if item := steps.with_same_markup(check, fetch, fetch.snapshot):
            return item
        self._heavy[check] = len(fetch.snapshot.body)
        self._allow_heavy_bodies()
        settings, place = workspace.settings, (workspace.folder, workspace.database.url, steps.started)
        try:
            links = await self._readers.call(check, settings.limits, "read", place, settings, check, fetch)
        except PageError as error:
            return PageItem(check, failure_of(fetch, error))
        return PageItem(check, fetch, elsewhere=links)

    def abort(self, check: Check, error: BaseException) -> None:
        """End a check without a result, as watcher failed or is stopping. The page stays due."""
        if not isinstance(error, Stopping | Stopped):
            self.run.health.report(error)
        if self._release(check):
            self.run.queue.give_back(check)

    def validators(self, request: Request) -> tuple[str | None, str | None]:
        check = hop_of(request).check
        # Some servers' validators never move, and would hide a change for ever.
        if not check or check.page.validators_stuck or check.page.revision % _FULL_EVERY == _FULL_EVERY - 1:
            return None, None
        if request.url == check.page.final_url and is_current(check.watch, check.page):
            return check.page.etag, check.page.last_modified
        return None, None

    async def unseen(self, response: Response, output: list[Any], error: Exception | None) -> list[Any]:
        links = {
            entry.meta[LINK][0].url: entry
            for entry in output
            if isinstance(entry, Request) and LINK in entry.meta
        }
        if not links:
            return output
        check = next(iter(links.values())).meta[LINK][1].check
        try:
            unseen = set(self.run.steps.sites.filters.unseen(check.watch, list(links)))
        except Exception as fault:
            self.abort(check, fault)
            return []
        seen = {request for url, request in links.items() if url not in unseen}
        self._crawler.stats.inc_value("watcher/requests/seen", len(seen))
        return [entry for entry in output if not (isinstance(entry, Request) and entry in seen)]

    async def store(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item  # a result that another process got for us
        result = None
        try:
            result = await self._finish(item)
        except Exception as error:
            self.abort(item.check, error)
        else:
            self._leases[item.check] = True
        if result is None:
            raise DropItem("no result to show", log_level="DEBUG")
        return result

    async def _finish(self, item: PageItem) -> CheckResult | None:
        run, check = self.run, item.check
        if not run.frontier.holds(check.ticket):
            raise Stopping
        if check.ticket.job is not None:
            with run.workspace.database.write() as connection:
                jobs.answer_fetch(connection, check.ticket.job, item.fetch)
            return None
        finished = await self._decide_and_commit(item, self._glimpses.pop(check.page.id, {}))
        if finished.glimpse is not None:
            self._glimpses[check.page.id] = finished.glimpse
            run.queue.push(finished.written.tickets, urgent=check.ticket.urgent)
            run.queue.push([replace(check.ticket, confirming=True)])
        if (result := finished.result) is None:
            return None
        if follows_links(check.watch):
            run.steps.site_writer.committed(check, finished.written)
        run.frontier.checked += 1
        self._crawler.stats.inc_value(f"watcher/pages/{result['result']}")
        watcher_signals.announce(self._crawler, finished.events)
        is_own = run.awaited is None or run.awaited.claim(check.page.id)
        if is_own:
            run.on_result(result)
        if tickets := finished.written.tickets:
            run.queue.push(tickets, urgent=check.ticket.urgent)
        return result if is_own else None

    async def _decide_and_commit(self, item: PageItem, glimpse: Glimpse) -> Finished:
        run, check = self.run, item.check
        # A single run in a fleet checks others' pages too. Its own wish is in its job.
        joined = run.awaited is not None
        notify, for_others = run.notify or joined, run.forever or joined
        if item.elsewhere is not None:
            limits, arguments = run.workspace.settings.limits, (item.unseen, glimpse, notify, for_others)
            try:
                finished: Finished = await self._readers.call(check, limits, "finish", *arguments)
                return finished
            except PageError as error:
                item = PageItem(check, failure_of(item.fetch, error))
        return run.steps.finish(item, glimpse, notify=notify, for_others=for_others)

    def _allow_heavy_bodies(self) -> None:
        """Exempt heavy pages from the 5 MB of unparsed replies at which Scrapy stops sending requests."""
        compat.allow_unparsed(self._crawler, min(sum(self._heavy.values()), _HEAVY_ROOM))

    def _item_ended(self, item: Any, response: Any) -> None:
        """End an item's check. `response` is a Failure for an errback's item, and None for `start`'s."""
        check = hop_of(response.request).check if response is not None else None
        if check in self._leases and (self._leases[check] or isinstance(item, PageItem)):
            self._end(check)

    def _release_lost(self) -> None:
        """End the checks whose items a spider middleware has swallowed, for which there is no signal."""
        engine = self._crawler.engine
        if (
            self._leases
            and not engine.downloader.active
            and engine.scraper.slot
            and engine.scraper.slot.is_idle()
        ):
            for check in list(self._leases):
                self._end(check)

    def _end(self, check: Check) -> None:
        if self._leases[check]:
            self.run.queue.done(check)
        else:
            self.run.queue.quarantine(check, "another component of the project dropped it")
        self._release(check)

    def _release(self, check: Check) -> bool:
        self._here.release(check)
        self._readers.release(check)
        if self._heavy.pop(check, None):
            self._allow_heavy_bodies()
        compat.wake_engine(self._crawler)
        return self._leases.pop(check, None) is not None
