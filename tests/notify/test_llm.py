"""The protocol, against a stand-in. Nothing here says how well any model judges."""

import json
import threading

import pytest

from tests.support.offline import URL
from tests.support.site import Reply
from watcher.api import Watcher
from watcher.api.browse import Scope
from watcher.model.events import Edit

SHORT = (Edit("changed", "Payment", "Payment is due within 30 days.", "Payment is due within 14 days."),)
LONG = tuple(Edit("added", "Fees", None, f"A fee applies to class {number}.") for number in range(6))
ASIDE = '{"relevant": false, "reason": "It is about payment."}'


def saying(content):
    return Reply(json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}))


@pytest.fixture
def model(desk, watcher, site, hook, monkeypatch):
    def configure(reply, about=None, channel=None, **more):
        monkeypatch.setenv("MODEL_KEY", "hunter2")
        site.default = reply
        desk.configure({"url": URL, "about": about or ""}, notify=[channel or hook.url()])
        table = {"url": site.url("/v1"), "model": "small", "key": "${MODEL_KEY}"} | more
        lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        watcher.config.write_text(f"{watcher.config.read_text()}\n[llm]\n{lines}")

    return configure


def test_a_long_change_is_summed_up_once_from_its_edits_alone(model, desk, site, hook):
    model(saying('```json\n{"summary": "Six new\\nfees."}\n```'))
    desk.tell("short", edits=SHORT)
    desk.tell("long", "the same again", edits=LONG)
    assert desk.deliver() == []
    assert [event.get("model_summary") for event in hook.take_events()] == [None, *["Six new fees."] * 2]
    (hit,) = site.hits
    assert (hit.path, hit.headers["authorization"]) == ("/v1/chat/completions", "Bearer hunter2")
    orders, data = (message["content"] for message in json.loads(hit.body)["messages"])
    assert [edit["after"] for edit in json.loads(data)["edits"]] == [edit.after for edit in LONG]
    assert "fee" not in orders
    assert "example.com" not in orders + data


def test_its_lines_are_marked_and_stay_text(model, desk, smtp):
    model(saying('{"summary": "<img src=x> Six fees."}'), channel=smtp.url)
    desk.tell("long", edits=LONG)
    desk.deliver()
    text, markup = (smtp.messages[0].get_body((kind,)).get_content() for kind in ("plain", "html"))
    assert "Written by a language model: <img src=x> Six fees." in text
    assert "Written by a language model" in markup
    assert "<img" not in markup


def test_what_is_beside_the_point_is_stored_with_the_reason(model, desk, hook):
    model(saying(ASIDE), about="delivery times")
    desk.tell("short", edits=SHORT)
    assert (desk.deliver(), hook.digests, desk.queued()) == ([], [], 0)
    opened = Watcher(desk.workspace)
    (entry,) = opened.browse.entries(Scope(), 9)
    assert opened.alerts.judgements([entry.number])[entry.number].aside == "It is about payment."


@pytest.mark.parametrize(
    "edits",
    [(Edit("added", after="Fees", matters=True),), (Edit("added", after="words " * 900),), LONG * 90, ()],
)
def test_it_sets_aside_nothing_that_matters_or_that_it_has_not_seen_whole(model, desk, hook, edits):
    model(saying('{"summary": "Fees.", "relevant": false, "reason": "No."}'), about="delivery times")
    desk.tell("news", edits=edits)
    desk.deliver()
    assert len(hook.take_events()) == 1


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=500),
        Reply("<html>"),
        Reply('{"choices": []}'),
        Reply(hold=threading.Event()),
        *map(saying, [None, "No.", "[]", '{"relevant": false}', '{"relevant": "false", "reason": "x"}']),
        saying('{"relevant": false, "reason": " "}'),
    ],
)
def test_any_failure_alerts_as_if_there_were_no_model(model, desk, site, hook, caplog, reply):
    model(reply, about="delivery times", timeout=0.2 if reply.hold else 30)
    for number in range(5):
        desk.tell("news", edits=(Edit("added", after=f"News {number}"),))
    assert desk.deliver() == []
    if reply.hold:
        reply.hold.set()
    assert len(hook.take_events()) == 5
    assert "hunter2" not in caplog.text


def test_a_server_without_response_format_is_asked_plainly(model, desk, hook):
    model(
        lambda hit: Reply(status=400) if b"response_format" in hit.body else saying(ASIDE), about="delivery"
    )
    desk.tell("short", edits=SHORT)
    assert (desk.deliver(), hook.digests) == ([], [])


def test_the_daily_cap_holds_across_runs(model, desk, site, hook, caplog):
    model(saying(ASIDE), about="delivery times", daily_calls=2)
    for number in range(4):
        desk.tell("news", edits=(Edit("added", after=f"News {number}"),))
        desk.deliver()
    assert (len(site.hits), len(hook.take_events()), caplog.text.count("daily_calls")) == (2, 2, 1)
