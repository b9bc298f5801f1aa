"""The settings for when and how digests go out."""

from datetime import UTC, datetime

import pytest

from watcher.cli.output import local_time
from watcher.errors import UsageError
from watcher.notify.deliver import next_digest
from watcher.notify.routing import settings_for
from watcher.times import moment, next_due


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def test_the_time_zone_governs_cron_lines_and_shown_times(desk):
    own = {"url": "https://example.com/hook", "timezone": "America/New_York"}
    desk.configure(timezone="Asia/Tehran", digest_at="0 8 * * *", channels=[own])
    now, settings = utc("2027-01-05T00:00"), desk.workspace.settings
    assert next_due("0 7 * * *", now) == moment("2027-01-05T07:00", now) == utc("2027-01-05T03:30")
    assert local_time(now) == "2027-01-05 03:30"
    assert next_digest([settings], now) == utc("2027-01-05T04:30")
    assert next_digest([settings_for(own["url"], settings)], now) == utc("2027-01-05T13:00")


def test_the_clocks_change(desk):
    desk.configure(timezone="Europe/Berlin")
    assert next_due("0 8 * * *", utc("2027-03-27T08:00")) == utc("2027-03-28T06:00")


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"timezone": "berlin"}, "such as 'Europe/Berlin'"),
        ({"timezone": "../etc"}, "not a time zone"),
        ({"digest_at": "08:00"}, "not a cron line"),
        ({"digest_at": "0 8 31 2 *"}, "digest_at"),
        ({"heartbeat": True}, "heartbeat needs digest_at"),
        ({"channels": [{"url": "https://example.com", "heartbeat": True}]}, "channel 1: heartbeat needs"),
        ({"language": "it"}, "is not one of 'en'"),
        ({"body": "{% for %}"}, "body: line 1 of the template"),
        ({"ping": "tgram://hunter2"}, "ping: expected an http"),
        ({"llm": "gpt"}, "llm: expected a table"),
    ],
)
def test_a_bad_setting_is_named(desk, settings, says):
    with pytest.raises(UsageError, match=says):
        desk.configure(**settings)
