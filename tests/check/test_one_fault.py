"""One bad page, stored row, name server or network costs that one alone."""

import socket
import sqlite3
import threading
from contextlib import closing

import psutil
import pytest

from tests.support.documents import pdf, word
from tests.support.engine import ABSENT, engine
from tests.support.servers import until
from tests.support.site import Reply, page, terms
from watcher.api import Watcher
from watcher.download.hop import Refusal
from watcher.errors import StoreError
from watcher.watches.sync import sync


def table(fee):
    rows = "".join(f"<tr><td>Berth {n}</td><td>{fee if n == 77 else n} euros</td></tr>" for n in range(4500))
    return page(f'<a href="/guide">Guide</a><table><tr><th>Berth</th><th>Fee</th></tr>{rows}</table>')


def checker(watcher, workspace, replies, *watches, **settings):
    """`replies` has a body, a Reply or an exception for each address. Returns a function that checks all."""
    watcher.configure(*watches or replies, **settings)
    workspace.reload_settings()

    def answer(request):
        if isinstance(reply := replies.get(request.url, ABSENT), Exception):
            raise reply
        return reply if isinstance(reply, Reply) else Reply(reply)

    return lambda: {line["url"]: line for line in engine(workspace, answer).check(everything=True)}


def events(lines):
    return [(event["type"], event["summary"]) for line in lines.values() for event in line["events"]]


def test_a_heavy_site_is_crawled_and_compared_in_reader_processes(watcher, workspace):
    home, guide = "https://port.example/", "https://port.example/guide"
    replies, before = {home: table(5), guide: word("Report within 72 hours.")}, psutil.Process().children()
    check = checker(watcher, workspace, replies, {"url": home, "kind": "site"})
    assert [line["result"] for line in check().values()] == ["new", "new"]
    replies |= {home: table(9), guide: word("Report within 24 hours.")}
    assert sorted(summary for _, summary in events(check())) == [
        "Berth 77, Fee: 5 → 9 euros",
        "Breaches: 72 → 24 hours",
    ]
    assert psutil.Process().children() == before


@pytest.mark.parametrize("limit", [{"max_reader_mb": 200}, {"max_reader_seconds": 0.3}])
def test_a_page_that_passes_a_limit_of_its_reader_fails_alone(watcher, workspace, limit):
    strokes = b"1 1 m 2 2 l S\n" * 3_000_000
    plan, note = "https://a.example/plan", "https://b.example/note"
    replies = {plan: pdf(strokes), note: terms(), "https://c.example/": pdf(["Open at nine."])}
    lines = checker(watcher, workspace, replies, **limit)()
    assert [lines[url]["result"] for url in (plan, note)] == ["failed", "new"]
    assert next(iter(limit)) in lines[plan]["reason"]


def test_a_reader_that_is_killed_costs_one_page(watcher, workspace):
    def kill_it():
        known = set(before)
        (reader,) = until(lambda: {*psutil.Process().children()} - known, "the reader starts")
        until(lambda: reader.memory_info().rss > 200e6, "it is at work")
        reader.kill()

    before, replies = psutil.Process().children(), {"https://a.example/": pdf(b"1 1 m 2 2 l S\n" * 4_000_000)}
    threading.Thread(target=kill_it).start()
    (line,) = checker(watcher, workspace, replies)().values()
    assert (line["result"], "crashed" in line["reason"]) == ("failed", True)


def test_a_damaged_version_is_reported_and_replaced(watcher, workspace, tmp_path):
    replies = {"https://a.example/": terms(30), "https://b.example/": terms(30)}
    check = checker(watcher, workspace, replies, keep_versions=2)
    check()
    with closing(sqlite3.connect(workspace.database.path)) as connection, connection:
        where = "WHERE url = 'https://a.example/'"
        (body,) = connection.execute(f"SELECT body FROM snapshots {where}").fetchone()
        connection.execute(
            f"UPDATE snapshots SET body = ? {where}", [body[:-9] + bytes([body[-9] ^ 1]) + body[-8:]]
        )
    with pytest.raises(StoreError, match=r"was written, but 1 of .* version 1 of https://a.example/"):
        Watcher(workspace).backup(tmp_path / "copy.db")

    replies.update(dict.fromkeys(replies, terms(14)))
    lines = check()
    assert "damaged" in lines["https://a.example/"]["events"][0]["summary"]
    assert lines["https://b.example/"]["events"][0]["summary"] == "Payment: 30 → 14 days"
    replies.update(dict.fromkeys(replies, terms(7)))
    assert events(check()) == [("page.changed", "Payment: 14 → 7 days")] * 2
    Watcher(workspace).backup(tmp_path / "copy.db")


@pytest.mark.parametrize("code", ["dns", "connection", "timeout"])
def test_the_machines_own_outage_is_one_notice_and_hides_no_dead_host(watcher, workspace, code):
    urls, silence = [f"https://s{n}.example/" for n in range(8)], Refusal.failed("no answer", code)
    replies = dict.fromkeys([*urls, "https://intranet.example/"], terms())
    check = checker(watcher, workspace, replies)
    check()
    replies.update(dict.fromkeys(urls, silence))
    alerted = [(url, event) for _ in range(5) for url, line in check().items() for event in line["events"]]
    ((speaker, event),) = alerted
    assert (event["type"], "may be offline" in event["summary"]) == ("page.failing", True)

    dead = {speaker, next(url for url in urls if url != speaker)}
    replies.update(dict.fromkeys({*urls} - dead, terms()))
    later = [(url, e["type"]) for _ in range(3) for url, line in check().items() for e in line["events"]]
    assert sorted(later) == sorted((url, "page.failing") for url in dead)


def test_dead_name_servers_hold_up_no_other_name(watcher, workspace, site, monkeypatch):
    real, freed = socket.getaddrinfo, threading.Event()

    def resolve(host, *more, **options):
        if "dead" in host:
            freed.wait(60)
            raise socket.gaierror(socket.EAI_AGAIN, "no answer")
        return real(site.host, *more, **options)

    site.pages["/"] = terms()
    watcher.configure(
        *(f"http://{name}.test:{site.port}/" for name in [*(f"dead{n}" for n in range(25)), "live"])
    )
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    results = []
    Watcher(workspace).check(on_result=lambda line: (results.append(line["result"]), freed.set()))
    assert results == ["new", *["failed"] * 25]


def test_a_pause_outlasts_an_emptied_configuration(watcher, workspace):
    urls = "https://a.example/", "https://b.example/"
    for watches in (urls, "pause", (), urls):
        if watches == "pause":
            Watcher(workspace).pause(urls[0])
        else:
            watcher.configure(*watches)
            sync(workspace)
    assert [Watcher(workspace).page(url)[0].state for url in urls] == ["paused", "active"]


def test_a_first_check_that_fails_says_so_in_a_pipe_and_only_once(watcher, site):
    assert "first check" in watcher.run("check", site.url()).stderr
    assert watcher.run("check", site.url()).stderr == ""
