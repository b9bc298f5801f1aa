"""Alerts leave the outbox when they are delivered or dropped, and nobody gets one twice."""

import json
import time
from contextlib import closing
from dataclasses import replace
from email.utils import formatdate

import pytest
from sqlalchemy import event as sql_events
from sqlalchemy import insert, update

from tests.support.cli import Cli
from tests.support.offline import URL
from tests.support.servers import start_smtp
from tests.support.site import Hook, Reply
from watcher.api import Watcher
from watcher.check.runs import close_run
from watcher.errors import DeliveryError
from watcher.model.events import Edit
from watcher.notify import webhook
from watcher.notify.routing import channel_key
from watcher.store import outbox, schema


@pytest.fixture
def other():
    with closing(Hook()) as second:
        yield second


def summaries(hook):
    return [event["summary"] for event in hook.take_events()]


def test_an_emptied_configuration_drops_neither_old_nor_new_alerts(desk, watcher, hook, caplog):
    desk.configure(notify=[hook.url()])
    desk.tell("old")
    hook.up = False
    assert desk.deliver()
    saved, hook.up = watcher.config.read_text(), True
    watcher.config.write_text("")
    desk.tell("new")
    assert (desk.deliver(), desk.queued(), hook.digests) == ([], 2, [])
    assert "1 alert waits for http://" in caplog.text
    assert "The configuration is empty" in caplog.text
    watcher.config.write_text(saved)
    assert (desk.deliver(), summaries(hook), desk.queued()) == ([], ["old", "new"], 0)


def test_a_watchs_own_channel_gets_it_once_while_the_configuration_is_empty(desk, watcher, hook, other):
    Watcher(desk.workspace).add(URL, notify=[other.url()])
    desk.configure(notify=[hook.url()])
    desk.deliver()
    saved = watcher.config.read_text()
    watcher.config.write_text("")
    desk.tell("new")
    desk.deliver()
    assert summaries(other) == ["new"]
    watcher.config.write_text(saved)
    desk.deliver()
    assert (summaries(hook), summaries(other)) == (["new"], [])


def test_an_emptied_configuration_can_be_meant(desk, watcher, hook):
    Watcher(desk.workspace).add(URL)
    desk.configure(notify=[hook.url()])
    desk.deliver()
    watcher.config.write_text("")
    desk.tell("kept")
    desk.deliver()
    assert desk.queued() == 1
    Cli().run("notify", "drop", "--taken-out")
    assert desk.queued() == 0
    desk.tell("not kept")
    assert (desk.deliver(), desk.queued()) == ([], 0)


def test_with_no_configuration_a_watchs_former_channel_holds_nothing(desk, watcher, hook):
    watcher.config.write_text("")
    desk.workspace.reload_settings()
    opened = Watcher(desk.workspace)
    opened.add(URL, notify=[hook.url()])
    desk.deliver()
    opened.browse.edit(1, {"notify": None})
    desk.tell("news")
    assert (desk.deliver(), desk.queued(), hook.hits) == ([], 0, [])


def test_a_removed_watchs_channel_gets_what_it_is_owed_and_is_then_forgotten(desk, hook):
    opened = Watcher(desk.workspace)
    opened.add(URL, notify=[hook.url()])
    desk.tell("last")
    opened.remove(URL)
    assert (desk.deliver(), summaries(hook), opened.alerts.channels()) == ([], ["last"], [])


def test_without_channels_nothing_piles_up(desk, hook):
    for channels in ([], [hook.url()], []):
        desk.configure(notify=channels)
        desk.tell("news")
        assert (desk.deliver(), desk.queued()) == ([], 0)


@pytest.mark.parametrize("dead_one", ["stays", "goes", "is corrected"])
def test_editing_a_working_channel_repeats_nothing(desk, hook, other, site, dead_one):
    desk.configure(notify=[site.url("/typo"), hook.url("/a")])
    desk.tell("one")
    assert desk.deliver()
    assert summaries(hook) == ["one"]
    first = {"stays": [site.url("/typo")], "goes": [], "is corrected": [other.url()]}[dead_one]
    desk.configure(notify=[*first, hook.url("/b")])
    desk.tell("two")
    desk.deliver()
    assert summaries(hook) == ["two"]
    assert summaries(other) == (["one", "two"] if dead_one == "is corrected" else [])
    assert desk.queued() == {"stays": 2, "goes": 1, "is corrected": 0}[dead_one]


def test_what_waits_for_a_channel_that_was_taken_out_is_listed_and_dropped(desk, hook, site):
    desk.configure(notify=[site.url("/hunter2"), hook.url()])
    desk.tell("one")
    desk.deliver()
    desk.configure(notify=[hook.url()])
    assert desk.deliver() == []
    cli = Cli()
    assert [(row["gets"], row["waiting"]) for row in cli.lines("notify", "list")] == [
        ("everything", 0),
        ("taken out", 1),
    ]
    assert [line["summary"] for line in cli.lines("notify", "waiting", "2")] == ["one"]
    (problem,) = Watcher(desk.workspace).status().problems
    assert "taken out" in problem
    assert "hunter2" not in problem
    assert "Name a channel" in cli.refusal("notify", "drop")
    assert cli.lines("notify", "drop", "2") == [{"dropped": 1}]
    assert (desk.queued(), Watcher(desk.workspace).status().problems) == (0, [])


def test_what_release_1_delivered_is_not_sent_again(desk, hook, other):
    desk.configure(notify=[hook.url(), other.url()])
    desk.tell("one")
    with desk.workspace.database.write() as connection:
        (queued,) = list(outbox.load(connection, list(outbox.unrouted(connection))))
        connection.execute(
            insert(schema.deliveries), {"event": queued.number, "channel": channel_key(hook.url())}
        )
    desk.deliver()
    assert (summaries(hook), summaries(other), desk.queued()) == ([], ["one"], 0)


def test_a_retry_keeps_its_id_though_more_has_come(desk, hook):
    desk.configure(notify=[hook.url()])
    for hook.up, summary in ((False, "one"), (False, "two"), (True, "three")):
        desk.tell(summary)
        desk.deliver()
    ids = [hit.headers["webhook-id"] for hit in hook.hits]
    assert ids[0] == ids[1] == ids[2] != ids[3]
    assert summaries(hook) == ["one", "two", "three"]


def test_a_dead_channels_backlog_is_not_read(desk, hook, monkeypatch):
    desk.configure(notify=[hook.url()])
    hook.up, costs = False, []
    for count in (1, 1, 300):
        desk.tell(*["news"] * count)
        desk.deliver()
        statements = []
        listener = lambda *arguments, noted=statements: noted.append(arguments[2])  # noqa: E731
        sql_events.listen(desk.workspace.database.engine, "before_cursor_execute", listener)
        desk.deliver()
        sql_events.remove(desk.workspace.database.engine, "before_cursor_execute", listener)
        costs.append((len(statements), len(hook.refused[-1]["data"]["events"])))
    assert costs[0] == costs[1] == costs[2]


def long_edits(count):
    return tuple(Edit("added", None, None, f"Row {number} of a long table " * 4) for number in range(count))


def test_parts_are_bounded_by_bytes(desk, hook, monkeypatch):
    monkeypatch.setattr(webhook, "MOST_BYTES", 10_000)
    desk.configure(notify=[hook.url()])
    desk.tell(*map(str, range(20)), edits=long_edits(10))
    assert desk.deliver() == []
    assert 8000 < max(len(hit.body) for hit in hook.hits) < 10_100
    assert summaries(hook) == list(map(str, range(20)))


def test_a_413_halves_and_cuts_only_what_cannot_go_alone(desk, hook):
    take = hook.default
    hook.default = lambda hit: Reply(status=413) if len(hit.body) > 20_000 else take(hit)
    desk.configure(notify=[hook.url()])
    for name, count in (("fits", 100), ("huge", 1000), ("small", 1)):
        desk.tell(name, edits=long_edits(count))
    assert desk.deliver() == []
    fits, huge, small = hook.take_events()
    assert (len(fits["edits"]), "truncated" in fits, len(small["edits"])) == (100, False, 1)
    assert (huge["truncated"], len(huge["edits"]) + huge["more_edits"]) == (True, 1000)
    assert len(huge["edits"]) > 40


def test_a_chat_that_says_413_gets_a_shorter_message(desk, site):
    site.default = lambda hit: Reply(status=413 if len(hit.body) > 2000 else 200)
    desk.configure(notify=[site.url().replace("http", "json")])
    desk.tell("long", edits=long_edits(50))
    assert (desk.deliver(), desk.queued()) == ([], 0)
    assert "left out" in json.loads(site.hits[-1].body)["message"]


@pytest.mark.parametrize("status", [400, 413])
def test_a_part_that_is_always_refused_holds_up_no_other(desk, hook, status):
    take = hook.default
    hook.default = lambda hit: Reply(status=status) if b"poison" in hit.body else take(hit)
    desk.configure(notify=[hook.url()])
    for summary in ("poison", "one", "two"):
        desk.tell(summary)
        assert f"HTTP {status}" in desk.deliver()[0]
    assert (summaries(hook), desk.queued()) == (["one", "two"], 1)


@pytest.mark.parametrize("header", [lambda: "600", lambda: formatdate(time.time() + 600, usegmt=True)])
def test_retry_after_is_kept(desk, site, header):
    site.default = Reply(status=429, headers={"Retry-After": header()})
    desk.configure(notify=[site.url()])
    desk.tell("one")
    assert desk.deliver() == desk.deliver() == desk.deliver(flush=True) != []
    assert len(site.hits) == 1
    site.default = Reply()
    desk.set_channels(not_before=time.time() - 1)
    assert (desk.deliver(), desk.queued()) == ([], 0)


def test_a_channel_that_is_gone_is_left_alone_until_a_flush(desk, site):
    site.default = Reply(status=410)
    desk.configure(notify=[site.url()])
    for _ in range(2):
        desk.tell("news")
        assert "410" in desk.deliver()[0]
    assert (len(site.hits), desk.queued()) == (1, 2)
    site.default = Reply()
    assert (desk.deliver(flush=True), desk.queued()) == ([], 0)


@pytest.mark.parametrize("refusal", ["452 4.2.2 Over quota", "552 5.2.2 Mailbox full"])
def test_a_full_mailbox_waits_alone(desk, refusal):
    full, got = {"b@example.com"}, {"a@example.com": "", "b@example.com": ""}

    class Office:
        async def handle_RCPT(self, server, session, envelope, address, options):
            if address in full:
                return refusal
            envelope.rcpt_tos.append(address)
            return "250 OK"

        async def handle_DATA(self, server, session, envelope):
            for address in envelope.rcpt_tos:
                got[address] += envelope.content.decode()
            return "250 OK"

    server = start_smtp(Office())
    try:
        desk.configure(notify=[f"mailto://127.0.0.1:{server.port}?from=w@example.com&to={','.join(got)}"])
        for name in ("Ant", "Bee", "Cat"):
            desk.tell("news", edits=(Edit("added", after=name),))
            assert "b@example.com" in desk.deliver()[0]
        full.clear()
        assert (desk.deliver(), desk.queued()) == ([], 0)
    finally:
        server.stop()
    assert [[text.count(f"Added: {n}") for n in ("Ant", "Bee", "Cat")] for text in got.values()] == [
        [1] * 3
    ] * 2


def test_events_wait_for_their_channels_hour(desk, hook, other):
    desk.configure(notify=[other.url()], channels=[{"url": hook.url(), "digest_at": "0 8 29 2 *"}])
    for summary in ("one", "two"):
        desk.tell(summary)
        assert desk.deliver() == []
    assert (summaries(hook), summaries(other)) == ([], ["one", "two"])
    desk.set_channels(released_at=time.time() - 9 * 366 * 86400)
    desk.deliver()
    assert [len(digest["data"]["events"]) for digest in hook.digests] == [2]
    desk.tell("three")
    desk.deliver()
    assert desk.queued() == 1
    assert [line["sent"] for line in Cli().lines("notify", "flush")] == [0, 1]


def test_a_heartbeat_says_what_was_checked_and_what_fails(desk, hook):
    desk.configure(notify=[hook.url()], digest_at="0 8 29 2 *", heartbeat=True)
    desk.deliver()
    assert hook.hits == []
    with desk.workspace.database.write() as connection:
        connection.execute(
            update(schema.pages).values(checked_at=time.time(), result="failed", reason="HTTP 500")
        )
    desk.set_channels(released_at=time.time() - 9 * 366 * 86400)
    for hook.up in (False, True, True):
        desk.deliver()
    (digest,) = hook.digests
    beat = digest["data"]["heartbeat"]
    assert (digest["data"]["events"], beat["checked"]) == ([], 1)
    assert beat["failures"] == [{"url": URL, "reason": "HTTP 500"}]


def test_only_a_healthy_run_pings(desk, hook, site, caplog):
    site.default = Reply()
    desk.configure(notify=[hook.url()], ping=site.url("/hunter2"))
    close_run(desk.workspace)
    close_run(desk.workspace, notify=False)
    desk.tell("one")
    hook.up = False
    with pytest.raises(DeliveryError):
        close_run(desk.workspace)
    assert [hit.path for hit in site.hits] == ["/hunter2"]
    hook.up, site.default = True, Reply(status=500)
    close_run(desk.workspace)
    assert "The ping did not arrive: it answered with HTTP 500" in caplog.text
    assert "hunter2" not in caplog.text


def test_all_of_it_on_each_database(desk, hook, site, database):
    desk.workspace = replace(desk.workspace, database=database)
    desk.configure({"url": URL, "notify": [site.url("/typo")]})
    desk.tell("one")
    assert desk.deliver()
    desk.configure(digest_at="0 8 29 2 *", heartbeat=True)
    desk.deliver()
    assert len(Watcher(desk.workspace).status().stranded) == 1
    desk.configure({"url": URL, "notify": [hook.url()]})
    desk.set_channels(released_at=1.0)
    assert desk.deliver() == []
    assert (hook.digests[0]["data"]["heartbeat"]["pages"], summaries(hook), desk.queued()) == (0, ["one"], 0)
