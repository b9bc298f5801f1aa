"""A site watch that is crawled in process: all but the HTTP, which costs a second to start."""

import hashlib
import time
from contextlib import closing
from dataclasses import dataclass, field, replace
from urllib.parse import urljoin

from tests.support.site import Reply
from watcher.actions import watches
from watcher.actions.commit import Overtaken, commit, judge
from watcher.actions.discovery import Discovery
from watcher.actions.sites.coverage import coverage
from watcher.actions.visit import Visit
from watcher.config.options import validate
from watcher.frontier.local import LocalFrontier
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch
from watcher.policy.reading import is_current, same_bytes
from watcher.store import pages

HOME = "https://norrow.example"


@dataclass
class Crawled:
    paths: list = field(default_factory=list)  # asked for, in order
    lines: dict = field(default_factory=dict)  # by path

    @property
    def events(self):
        """Each event's type and path, sorted."""
        return sorted((event["type"], path) for path, line in self.lines.items() for event in line["events"])

    def edits(self, path):
        edits = self.lines[path]["edits"]
        return [(edit["before"], edit["after"]) for edit in edits if not edit.get("ignored")]


def added(*paths):
    return sorted(("page.added", path) for path in paths)


class Rig:
    """`pages` maps a path to HTML or a Reply. `answer`, a function of the path, serves the others."""

    def __init__(self, workspace):
        self.workspace, self.pages, self.robots_sitemaps = workspace, {}, ()
        self.answer = lambda path: None

    def watch(self, path="/", **options):
        options = validate({"url": urljoin(HOME, path), "kind": "site", **options}, "test")
        with self.workspace.database.write() as connection:
            self.id = watches.add(connection, options, self.workspace.settings)[0].id

    def edit(self, *unset, **changes):
        with self.workspace.database.write() as connection:
            stored = watches.find_watch_by_id(connection, self.id)
            watches.edit(connection, stored, changes, unset, self.workspace.settings)

    def first(self, path="/", **options):
        self.watch(path, **options)
        crawled = self.check()
        assert crawled.events == [], "a first crawl is silent"
        return crawled

    def check(self, most=3000):
        """As `watcher check URL`."""
        return self._crawl(self.read(pages.tickets_for_watches, [self.id], time.time()), most)

    def check_all(self):
        return self._crawl(self.read(pages.tickets_for_all))

    def check_due(self):
        return self._crawl(self.read(pages.tickets_nearly_due, time.time()))

    def read(self, query, *arguments):
        with self.workspace.database.read() as connection:
            return query(connection, *arguments)

    def page(self, path):
        return next(page for page in self.read(pages.pages_of, self.id) if page.url == HOME + path)

    @property
    def coverage(self):
        return self.read(coverage, self.id)

    def discovery(self):
        return closing(Discovery(self.workspace, forever=False))

    def visit(self, discovery, ticket, crawled):
        """One check, in the steps of the spider, its middleware and the pipeline. Returns new tickets."""
        found = self.read(pages.load_for_check, ticket.page_id)
        if found is None or found[1].revision != ticket.revision:
            return []
        visit = Visit(ticket, *found, time.time())
        visit.fetch = self._fetch(visit, crawled)
        if snapshot := visit.fetch.snapshot:
            visit.reading = same_bytes(visit.watch, visit.page, snapshot)
            if visit.reading is None:
                discovery.read(visit, snapshot)
        if visit.leads:
            visit.unseen = discovery.unseen(visit)
        outcome = judge(self.workspace, discovery, visit)
        if outcome is None:
            return [replace(ticket, confirming=True)]
        try:
            line, tickets = commit(self.workspace, discovery, visit, outcome, notify=True, for_others=False)
        except Overtaken:
            return []
        discovery.committed(visit)
        crawled.lines[line["url"].removeprefix(HOME)] = line
        return tickets

    def _crawl(self, tickets, most=3000):
        frontier, crawled = LocalFrontier(30), Crawled()
        frontier.push(tickets)
        with self.discovery() as discovery:
            while len(crawled.paths) < most and (ticket := frontier.pop()):
                frontier.push(self.visit(discovery, ticket, crawled))
                frontier.done(ticket)
        return crawled

    def _fetch(self, visit, crawled):
        url = visit.page.request_url
        while True:
            crawled.paths.append(path := url.removeprefix(HOME))
            reply = self.pages.get(path) or self.answer(path) or Reply(status=404)
            reply = Reply(reply) if isinstance(reply, str) else reply
            if "Location" not in reply.headers:
                break
            url = urljoin(url, reply.headers["Location"])
        if reply.status != 200:
            return Fetch(reply.status, refusal="failed", reason=f"HTTP {reply.status}")
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        tag, page = hashlib.sha256(body).hexdigest(), visit.page
        if is_current(visit.watch, page) and (url, tag) == (page.final_url, page.etag):
            return Fetch(304, not_modified=True, sitemaps=self.robots_sitemaps)
        snapshot, robots_tag = Snapshot(url, body, reply.type), reply.headers.get("X-Robots-Tag")
        return Fetch(200, snapshot, etag=tag, sitemaps=self.robots_sitemaps, robots_tag=robots_tag)
