"""A site whose pages a test sets, and a watch of it."""

import hashlib
from dataclasses import dataclass, field, replace
from urllib.parse import urljoin

from tests.support.engine import ABSENT, engine, stop_after
from tests.support.site import Reply
from watcher.config.options import validate
from watcher.sites.coverage import coverage
from watcher.store import pages
from watcher.watches import manage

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
            self.id = manage.add(connection, options, self.workspace.settings)[0].id

    def edit(self, *unset, **changes):
        with self.workspace.database.write() as connection:
            stored = manage.find_watch(connection, self.id)
            manage.edit(connection, stored, changes, unset, self.workspace.settings)

    def first(self, path="/", **options):
        self.watch(path, **options)
        crawled = self.check()
        assert crawled.events == [], "a first crawl is silent"
        return crawled

    def check(self, *paths, most=3000):
        """As `watcher check URL`: the seed, or these pages."""
        return self._crawl(
            *[HOME + path for path in paths] or [self.read(manage.find_watch, self.id).watch.url],
            most=most,
        )

    def check_all(self):
        return self._crawl(everything=True)

    def check_due(self):
        return self._crawl()

    def read(self, query, *arguments):
        with self.workspace.database.read() as connection:
            return query(connection, *arguments)

    def page(self, path):
        return next(page for page in self.read(pages.pages_of, self.id) if page.url == HOME + path)

    @property
    def coverage(self):
        return self.read(coverage, self.id)

    def _crawl(self, *targets, most=3000, everything=False):
        crawled = Crawled()

        def answer(request):
            if request.url.endswith("/robots.txt"):
                return Reply("".join(f"Sitemap: {url}\n" for url in self.robots_sitemaps), type="text/plain")
            crawled.paths.append(path := request.url.removeprefix(HOME))
            reply = self.pages.get(path) or self.answer(path) or ABSENT
            reply = Reply(reply) if isinstance(reply, str) else reply
            tag = hashlib.sha256(repr(reply.body).encode()).hexdigest()
            if reply.status == 200 and request.headers.get("If-None-Match") == tag.encode():
                return Reply(status=304)
            return replace(reply, headers=reply.headers | {"ETag": tag})

        for line in engine(self.workspace, answer, **stop_after(most)).check(*targets, everything=everything):
            crawled.lines[line["url"].removeprefix(HOME)] = line
        return crawled
