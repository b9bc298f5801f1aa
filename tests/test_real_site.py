"""`scrapy crawl watch`, and a project of its own, on python3.11-doc behind nginx."""

import json
from pathlib import Path

import pytest

from tests.support.servers import Process, free_port, missing, program
from tests.support.site import page

DOCS = Path("/usr/share/doc/python3.11/html")
EDITED, NEW = "tutorial/appetite.html", "tutorial/seconds.html"
DELETED = "tutorial/whatnow.html"
BEFORE = "Python is just the language for you."
AFTER = "Python is hardly the language for you."
SPIDER = """
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

class Docs(CrawlSpider):
    name = "docs"
    start_urls = ["START"]
    rules = [Rule(LinkExtractor(allow="^START.*html$"), "page", follow=True)]

    def page(self, response):
        text = " ".join(response.css("[role=main] p::text, main p::text").getall())
        yield {"url": response.url, "title": response.css("title::text").get(), "text": text}
"""
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  types { text/html html; } default_type text/plain; access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen 127.0.0.1:PORT;
    location / { root edits; if (-f $request_filename.gone) { return 404; } try_files $uri @docs; }
    location @docs { root DOCS; }
  }
}
"""


@pytest.fixture
def nginx(tmp_path):
    """Files in `nginx.edits` stand in for those of the package."""
    if not (DOCS / EDITED).exists():
        missing("python3.11-doc")
    port, folder = free_port(), tmp_path / "nginx"
    (folder / "edits/tutorial").mkdir(parents=True)
    (folder / "nginx.conf").write_text(CONFIGURATION.replace("PORT", str(port)).replace("DOCS", str(DOCS)))
    server = Process([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"], port)
    server.url, server.edits = f"http://127.0.0.1:{port}/", folder / "edits"
    yield server
    server.stop()


def edit(nginx):
    text = (DOCS / EDITED).read_text()
    assert BEFORE in text
    link = '<p><a href="seconds.html">Second helpings</a></p>'
    (nginx.edits / EDITED).write_text(text.replace(f"{BEFORE}</p>", f"{AFTER}</p>{link}"))
    (nginx.edits / NEW).write_text(page("<p>There is always room for one more chapter.</p>"))


@pytest.mark.parametrize("with_redis", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_the_whole_site_and_then_only_what_changed(watcher, nginx, hook, smtp, request, with_redis):
    def crawl(*arguments):
        watcher.scrapy(*arguments, "-O", items := watcher.home / "items.jsonl")
        lines = [json.loads(line) for line in items.read_text().splitlines()]
        by_path = {line["url"].removeprefix(nginx.url): line for line in lines}
        assert len(by_path) == len(lines), "no page is checked twice"
        return by_path

    if with_redis:
        redis = request.getfixturevalue("redis_server")
        watcher.variables["WATCHER_REDIS_URL"] = redis.url
    watcher.configure({"url": nginx.url, "kind": "site"}, notify=[hook.url(), smtp.url])

    first = crawl()
    fetched = {path for path, line in first.items() if line["result"] == "new"}
    files = {str(file.relative_to(DOCS)) for file in DOCS.rglob("*.html")}
    assert len(files - fetched) < 10, "all but the few that nothing links to"
    assert all(first[path]["http"] == 404 for path in first.keys() - fetched)
    assert (hook.digests, smtp.messages) == ([], [])

    edit(nginx)
    second = crawl("-a", "all=1")

    assert {second[path]["http"] for path in fetched - {EDITED}} == {304}
    assert second.keys() - first.keys() == {NEW}
    [digest], [mail] = hook.digests, smtp.messages
    events = {event["type"]: event for event in digest["data"]["events"]}
    assert len(digest["data"]["events"]) == 2
    assert (events["page.changed"]["url"], events["page.added"]["url"]) == (
        nginx.url + EDITED,
        nginx.url + NEW,
    )
    assert [(edit["before"], edit["after"]) for edit in events["page.changed"]["edits"]] == [(BEFORE, AFTER)]
    said = mail.get_body(["plain"]).get_content()
    assert "hardly" in said
    assert "always room for one more chapter" in said
    if with_redis:
        elsewhere = watcher.lines("list")[0]["coverage"]["missing"]["documents on other hosts"]
        assert int(redis.client.hget("watcher:seen:1:meta", "count:0")) == len(second) + elsewhere
        assert not (watcher.data / "seen").exists()
    else:
        assert (watcher.data / "seen/1.bloom").exists()


@pytest.mark.timeout(600)
@pytest.mark.parametrize("on_scrapyd", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_project_of_the_user_s_own(watcher, nginx, hook, request, on_scrapyd):
    """The whole site with `scrapy crawl`, and its tutorial on Scrapyd with Redis and PostgreSQL."""
    watcher.configure(notify=[hook.url()])
    watcher.run("startproject", "pydocs", program="scrapy")
    project, start = watcher.home / "pydocs", nginx.url + "tutorial/" * on_scrapyd
    with (project / "pydocs/settings.py").open("a") as settings:
        settings.write('ADDONS = {"watcher.Addon": 0}\nDOWNLOAD_DELAY = 0\n')
        settings.write("TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n")
    (project / "pydocs/spiders/docs.py").write_text(SPIDER.replace("START", start))
    if on_scrapyd:
        watcher.variables["WATCHER_DATABASE_URL"] = request.getfixturevalue("postgres_url")
        scrapyd = request.getfixturevalue("scrapyd")
        (project / "scrapy.cfg").write_text(
            f"[settings]\ndefault = pydocs.settings\n[deploy]\nurl = {scrapyd.url}"
        )
        watcher.run("-p", "watcher", program="scrapyd-deploy", cwd=project)

    def crawl(setting):
        if on_scrapyd:
            scrapyd.wait_for(job := scrapyd.schedule(spider="docs", setting=setting))
            return scrapyd.items(job)
        watcher.run("crawl", "docs", "-s", setting, "-O", "new.json", program="scrapy", cwd=project)
        return json.loads((project / "new.json").read_text())

    assert len(crawl("WATCHER_ALL=0")) > (15 if on_scrapyd else 500)
    assert hook.digests == []
    edit(nginx)
    (nginx.edits / f"{DELETED}.gone").touch()
    assert sorted(item["url"] for item in crawl("WATCHER_ALL=1")) == [nginx.url + EDITED, nginx.url + NEW]
    [digest] = hook.digests
    events = {event["type"]: event for event in digest["data"]["events"]}
    assert len(digest["data"]["events"]) == 3
    told = {kind: event["key"].removeprefix(nginx.url) for kind, event in events.items()}
    assert told == {"item.changed": EDITED, "item.added": NEW, "item.removed": DELETED}
    assert [(edit["before"], edit["after"]) for edit in events["item.changed"]["edits"]] == [(BEFORE, AFTER)]
