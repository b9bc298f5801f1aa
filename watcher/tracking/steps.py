"""The steps for one reply of a user's spider: sift its requests, judge its items, and write both down."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from watcher.check.pacing import Pacing
from watcher.model.items import Fields, Item
from watcher.signals import announce
from watcher.store import requests
from watcher.tracking import commit, replies
from watcher.tracking.fields import BadItem, fields_of, make_item
from watcher.tracking.identity import callback_name, tag_of
from watcher.tracking.judge import Judge
from watcher.tracking.keys import Keys
from watcher.tracking.links import LinkFilter
from watcher.tracking.options import Options
from watcher.tracking.replay import isolated_copy, replay
from watcher.tracking.run import SpiderRun
from watcher.tracking.visit import Finding, Replay, Unwritten, Visit
from watcher.urls import canonical_url

# Replies are written together: one transaction for each costs more than the writing itself.
_WRITE_SECONDS, _WRITE_BYTES = 0.25, 2**20


class SpiderSteps:
    """The steps and their state, for one run that this process takes part in."""

    def __init__(
        self,
        crawler: Crawler,
        run: SpiderRun,
        options: Options,
        guarded: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._guarded = guarded
        self._crawler, self._run, self._options = crawler, run, options
        self.links, self._judge, self._pacing = LinkFilter(crawler, run, options), Judge(run), Pacing()
        self._keys = Keys(options.key, run.state.key_fields, may_learn=run.is_new_code)
        self.loose = Visit(None)  # for the items of `start` and of errbacks
        self.redirected: list[Request] = []  # dropped as duplicates, and not yet written
        self._unwritten: list[Unwritten] = []
        self._unwritten_bytes = 0

    def visit(self, request: Request, url: str) -> Visit:
        run, tag = self._run, tag_of(request)
        assert tag
        known = None
        # A retry has dont_filter.
        if not tag.is_new or request.dont_filter or "redirect_urls" in request.meta:
            with run.workspace.database.read() as connection:
                known = requests.get_request(connection, run.watch.id, tag.key)
        quiet = run.is_baseline or (known.quiet if known else tag.quiet)
        is_new_code = known.code != run.code if known else run.is_new_code and not run.is_baseline
        copy = isolated_copy(request) if is_new_code else None
        return Visit(tag, url, callback_name(request, self._crawler.spider), known, quiet, copy)

    async def replay(self, visit: Visit, response: Response, output: list[Any]) -> Replay | None:
        return await replay(
            self._crawler, self._run, visit, response, output, partial(self._by_identity, visit)
        )

    def write_redirected(self) -> None:
        """Write the requests that were redirected to a page already crawled, with that page's result."""
        run = self._run
        self.flush()
        while self.redirected:
            request = self.redirected.pop()
            visit = self.visit(request, request.url)
            if visit.known and visit.known.read_run == run.number:
                continue
            with run.workspace.database.read() as connection:
                target = requests.failure_at(connection, run.watch.id, run.number, canonical_url(request.url))
            if target and target.state:
                visit.fault = target.state, target.reason or ""
            elif (
                visit.known and visit.known.is_list and {302, 303, 307} & {*request.meta["redirect_reasons"]}
            ):
                visit.fault = "gone", f"it redirects to {request.url}"
            self.write(visit)
        self.flush()

    def rebuilt(self, fields: Fields) -> Any:
        """A stored item in the spider's own class, if its module has one that takes these fields."""
        module = sys.modules[type(self._crawler.spider).__module__]
        for name in self._keys.learned["types"]:
            with suppress(Exception):
                return getattr(module, name)(**fields)
        return dict(fields)

    def judge(self, visit: Visit, item: Any) -> Finding | None:
        """The item's finding; None for one that this run has had already. Raises BadItem."""
        finding = self._judge.judge(visit, *self._identify(visit, item, is_only=visit.item_count == 1))
        if finding:
            visit.findings.append(finding)
            visit.has_changes |= finding.notice is not None
        return finding

    def write(self, visit: Visit, response: Response | None = None, *, is_whole: bool = True) -> None:
        """Queue the findings so far, and once the visit `is_whole`, what came of its request."""
        if not self._unwritten:
            asyncio.get_running_loop().call_later(_WRITE_SECONDS, self._flush_soon)
        known = None
        if visit.tag and is_whole:
            is_list = self.links.is_list(visit.callback, visit.known)
            known = commit.outcome_of(self._run, self._pacing, visit, is_list=is_list)
        # Not the response itself, which holds its parsed tree.
        reply = (replies.describe(response), response.body) if response else None
        self._unwritten.append(Unwritten(visit.findings, known, visit.known is None, visit.replay, reply))
        self._unwritten_bytes += len(response.body) if response else 0
        visit.findings = []
        if not is_whole or visit.fault or self._unwritten_bytes > _WRITE_BYTES:
            self.flush()

    def flush(self) -> None:
        """One transaction for all that is queued. Until then its requests are not seen."""
        run, batch, events = self._run, self._unwritten, []
        if not batch:
            return
        self._unwritten, self._unwritten_bytes = [], 0
        self._save_learned()
        with run.writing() as connection:
            for entry in batch:
                events += commit.write_findings(connection, run, entry.findings)
                commit.write_request(connection, run, entry)
            requests.change_requests(connection, run.watch.id, self._judge.disputed, checked_at=None)
        self._judge.disputed.clear()
        written = [finding for entry in batch for finding in entry.findings]
        for finding in written:
            self._judge.unsaved.pop(finding.identity, None)
        self.links.mark_seen([e.known.url for e in batch if e.known and e.known.read_run == run.number])
        stored = (finding.page for finding in written if finding.page.result != "unchanged")
        run.filters.note_content(run.watch, [page.fingerprint for page in stored if page.fingerprint])
        announce(self._crawler, events)

    def _flush_soon(self) -> None:
        with self._guarded():
            self.flush()

    def _identify(self, visit: Visit, item: Any, *, is_only: bool) -> tuple[str, Item]:
        ignored = self._options.ignore_fields
        fields = fields_of(item, ignored)
        key, identity = self._keys.of(item, fields, visit.callback, visit.url if is_only else None)
        return identity, make_item(key, fields, visit.url, ignored)

    def _by_identity(self, visit: Visit, found: list[Any]) -> dict[str, Item]:
        pairs = []
        for item in found:
            with suppress(BadItem):
                pairs.append(self._identify(visit, item, is_only=len(found) == 1))
        return dict(pairs)

    def _save_learned(self) -> None:
        """Store what was learned of the callbacks and keys, before anything that rests on it."""
        own, learned = self._run.state, self._keys.learned
        if len(self.links.listers) > len(own.listers) or (learned["types"] and learned != own.key_fields):
            with self._run.changing_state() as (_, state):
                self.links.listers.update(state.listers)
                own.listers = state.listers = sorted(self.links.listers)
                own.key_fields = state.key_fields = learned if learned["types"] else state.key_fields
