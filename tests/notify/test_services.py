"""Real services are never reached: each plugin's address is pointed at a server of the test's own."""

import html
import json
import logging
import re

import pytest
import requests
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.feishu import NotifyFeishu
from apprise.plugins.office365 import NotifyOffice365
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram

from tests.support.site import Reply
from watcher.config.channels import route_of
from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.notify import chat, services
from watcher.notify.payload import Payload
from watcher.notify.send import send

DISCORD = f"https://discord.com/api/webhooks/{'1' * 18}/{'t' * 64}"
SLACK = "https://hooks.slack.com/services/T00000000/B00000000/InventedTokenForTheTests"
TELEGRAM = "tgram://123456789:invented_token/100"
TEAMS = "/workflows/abc/triggers/manual/paths/invoke?sig=s"
FEISHU = "https://open.feishu.cn/open-apis/bot/v2/hook/invented-token"
DINGTALK = "https://oapi.dingtalk.com/robot/send?access_token=abc123&secret=SECabc123"
HOSTILE = (
    "@everyone <!channel> <@U1> <b>x</b> <a href='http://e.test'>y</a> [z](http://e.test) **w** &lt; a@b.test"
)


@pytest.fixture
def alerted(site, monkeypatch):
    """Sends, and gives the text that the service would show."""
    site.default = lambda hit: Reply("ok" if hit.path.startswith("/slack") else '{"ok": true}')
    monkeypatch.setattr(NotifyDiscord, "notify_url", site.url("/discord"))
    monkeypatch.setattr(NotifySlack, "webhook_url", site.url("/slack"))
    monkeypatch.setattr(NotifyTelegram, "notify_url", site.url("/telegram"))
    only_here = Settings(public_networks=(site.host,))

    def tell(channel, events):
        send(channel, events, only_here, 0, public_only=True)
        (hit,) = site.hits
        payload = json.loads(hit.body)
        return payload.get("content") or payload.get("text") or payload["attachments"][0]["text"]

    return tell


@pytest.mark.parametrize("channel", [DISCORD, SLACK, TELEGRAM])
def test_a_small_digest_arrives_whole(alerted, event, channel):
    text = alerted(channel, [event(1), event(2)])
    assert text.count("Now: Payment is due within 14 days.") == 2
    assert event(2).url in text
    assert "left out" not in text.lower()


@pytest.mark.parametrize(("channel", "limit"), [(DISCORD, 2000), (SLACK, 3000), (TELEGRAM, 4096)])
@pytest.mark.parametrize(("events", "edits"), [(3, 200), (300, 2)])
def test_it_is_cut_to_the_services_limit(alerted, event, channel, limit, events, edits):
    text = alerted(channel, [event(n, edits, "Now & then 🙂 *") for n in range(events)])
    assert limit * 0.7 < len(text.encode("utf-16-le")) // 2 <= limit
    rest = re.search(r"Left out for lack of room: (\d+) pages changed", text)
    assert text.count("Changed: ") + int(rest[1] if rest else 0) == events
    assert text.count("Was: ") + sum(map(int, re.findall(r"(\d+)(?: more)? edits left out", text))) == (
        text.count("Changed: ") * edits
    )


@pytest.mark.parametrize("channel", [DISCORD, SLACK, TELEGRAM, f"{TELEGRAM}?format=markdown"])
def test_page_text_cannot_mention_or_format(alerted, event, channel):
    text = alerted(channel, [event(text=HOSTILE, watch=HOSTILE, url="https://example.com/@everyone<!here>")])
    for live in ("@everyone", "<!", "<@", "<b>x", "<a ", "]("):
        assert live not in text
    assert channel != DISCORD or "**" not in text
    seen = html.unescape(text) if channel != DISCORD else text.replace("\\", "")
    assert HOSTILE in seen.replace("\u200b", "")


def test_a_text_message_still_says_something(event):
    sms = services.load(f"twilio://AC{'a' * 32}:{'b' * 32}@15550100000/15550100001")
    title, body = chat.message(
        sms, Payload([event(n, url=f"https://{n}.example.com/" + "a" * 200) for n in range(9)], Settings(), 0)
    )
    assert (title, body) == ("", "Terms 0 – Payment: 30 → 14 days (+8 more, left out)")


def test_secrets_stay_out_of_logs_and_errors(site, event, caplog):
    caplog.set_level(logging.DEBUG)
    site.default = Reply("no such token hunter2", 403)
    with pytest.raises(DeliveryError, match=r"^json://…: it answered with HTTP 403$"):
        send(site.url("/hunter2").replace("http://", "json://me:hunter2@"), [event()], Settings(), 0)
    with pytest.raises(DeliveryError, match="Apprise cannot use this tgram://") as error:
        send("tgram://hunter2", [event()], Settings(), 0)
    assert "hunter2" not in caplog.text + str(error.value)


@pytest.mark.parametrize(
    ("channel", "service"),
    [
        (DISCORD.replace("//", "//canary."), "Discord"),
        ("https://chat.googleapis.com/v1/spaces/AAAA/messages?key=k&token=t", "GoogleChat"),
        (
            "https://prod-1.westus.logic.azure.com:443/workflows/abc/triggers/manual/paths/invoke?sig=s",
            "Workflows",
        ),
        ("https://ntfy.sh/invented", "Ntfy"),
        (DISCORD.replace("/api/", "/api/v10/"), "Discord"),
        (f"{DISCORD}/slack", "Discord"),
        (f"https://prod-1.usgovtexas.logic.azure.us:443{TEAMS}", "Workflows"),
        (
            f"https://a.b.environment.api.gov.powerplatform.microsoft.us/powerautomate/automations/direct{TEAMS}",
            "Workflows",
        ),
        (
            f"https://a.b.environment.api.powerplatform.com:443/powerautomate/automations/direct{TEAMS}",
            "Workflows",
        ),
        (FEISHU, "Feishu"),
        (DINGTALK, "DingTalk"),
        ("https://firm.cloud.mattermost.com/hooks/abcdefghijklmnopqrstuvwxyz", "Mattermost"),
        ("https://maker.ifttt.com/trigger/changed/with/key/invented-key", "IFTTT"),
    ],
)
def test_a_services_own_address(channel, service):
    assert route_of(channel) == "apprise"
    assert type(services.load(channel)).__name__ == f"Notify{service}"


@pytest.mark.parametrize(
    "channel",
    [
        "https://example.com/discord.com/x",
        "https://notdiscord.com/api/webhooks/1/2",
        "https://prod-1.westus.logic.azure.com/workflows/a/triggers/When_a_request_arrives/paths/invoke?sig=s",
        "https://maker.ifttt.com/trigger/changed/json/with/key/invented-key",
        f"https://example.com/x.logic.azure.com{TEAMS}",
        f"webhook+{SLACK}",
    ],
)
def test_a_lookalike_is_a_plain_webhook(channel):
    assert route_of(channel) == "webhook"


def test_a_plain_webhook_can_be_forced(hook, event):
    send(f"webhook+{hook.url()}", [event()], Settings(), 0)
    assert len(hook.take_events()) == 1


@pytest.mark.parametrize(
    ("channel", "says"),
    [
        ("https://hooks.slack.com/other/path", r"webhook\+https://"),
        ("https://a.webhook.office.com/x", "Workflows"),
    ],
)
def test_an_address_that_cannot_work_says_what_does(channel, says):
    with pytest.raises(UsageError, match=says):
        services.load(channel)


def test_discords_thread_is_kept(alerted, site, event):
    alerted(f"{DISCORD}?thread_id=42", [event()])
    assert site.hits[0].path.endswith("thread_id=42")


@pytest.mark.parametrize(("channel", "key"), [(FEISHU, "code"), (DINGTALK, "errcode")])
def test_a_bots_200_is_believed_only_with_code_0(site, event, monkeypatch, channel, key):
    for plugin in (NotifyFeishu, NotifyDingTalk):
        monkeypatch.setattr(plugin, "notify_url", site.url("/bot?token={token}"))
    for reply, says in ((f'{{"{key}": 310000}}', "code 310000"), ("<html>", "does not say")):
        site.default = Reply(reply)
        with pytest.raises(DeliveryError, match=says):
            send(channel, [event()], Settings(), 0)
    site.default = Reply(f'{{"{key}": 0}}')
    send(channel, [event(n, 9, "付款期限" * 20) for n in range(200)], Settings(), 0)
    assert "付款期限" in site.hits[-1].body.decode()
    assert len(site.hits[-1].body) < 20_000
    assert ("&sign=" in site.hits[-1].path) == (channel == DINGTALK)


@pytest.mark.parametrize("words", ["Payment is due", "付款期限", "مهلت پرداخت"])
@pytest.mark.parametrize(
    ("channel", "limit"),
    [
        (f"workflow://HERE/{'a' * 32}/{'b' * 20}", 28_000),
        ("ntfy://HERE/topic", 8192),
        ("matrix://token@HERE/?mode=matrix", 48_000),
    ],
)
def test_limits_in_bytes(site, event, monkeypatch, channel, limit, words):
    site.default, post = Reply("{}"), requests.post
    monkeypatch.setattr(requests, "post", lambda url, **more: post(site.url(), **more))
    events = [event(number, 9, f"{words} " * 9) for number in range(200)]
    send(channel.replace("HERE", f"{site.host}:{site.port}"), events, Settings(), 0)
    (hit,) = site.hits
    assert limit / 3 < len(hit.body) <= limit
    assert b"pages changed." in hit.body.replace(b"\\", b""), "the end of the message is not cut off"
    assert "ntfy" not in channel or len(json.loads(hit.body)["message"].encode()) <= 4096


def test_microsoft_365_gets_the_letter(site, event, monkeypatch):
    monkeypatch.setattr(NotifyOffice365, "graph_url", site.url("/graph"))
    monkeypatch.setattr(NotifyOffice365, "auth_url", site.url("/token/{tenant}"))
    site.default = Reply('{"access_token": "invented", "expires_in": 3600}')
    send("o365://w@example.com/tenant/ab-cd-ef/secret/a@example.com", [event()], Settings(), 0)
    letter = json.loads(site.hits[-1].body)["message"]
    assert letter["subject"] == "Terms 1 – Payment: 30 → 14 days"
    assert "line-through" in letter["body"]["content"]
