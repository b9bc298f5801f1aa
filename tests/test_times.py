import time
from datetime import datetime

import pytest

from watcher.errors import UsageError
from watcher.times import moment, next_due, seconds, validate_every


@pytest.fixture
def berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("90s", 90),
        ("1h30m", 5400),
        (" 2 Days ", 172800),
        ("0.5h", 1800),
        ("weekly", 604800),
        ("1 d 1 h 1s", 90001),
    ],
)
def test_durations(text, length):
    assert seconds(text) == length
    assert next_due(text, 10) == 10 + length


@pytest.mark.parametrize(
    "text", ["", "5", "0s", "-1d", "1x", "often", "61 * * * *", "* * *", "0 0 30 2 *", "999y"]
)
def test_bad_values_are_named(text):
    with pytest.raises(UsageError) as error:
        validate_every(text)
    assert repr(text) in str(error.value)


@pytest.mark.parametrize(
    ("line", "now", "due"),
    [
        ("0 7 * * mon-fri", "2027-01-08T07:00+01:00", "2027-01-11T07:00+01:00"),
        ("@daily", "2027-07-01T12:00+02:00", "2027-07-02T00:00+02:00"),
        ("0 7 * * *", "2027-03-27T08:00+01:00", "2027-03-28T07:00+02:00"),
        ("*/15 * * * *", "2027-10-31T02:20+01:00", "2027-10-31T02:30+01:00"),
    ],
)
def test_cron_lines_run_on_local_time(berlin, line, now, due):
    assert next_due(line, datetime.fromisoformat(now).timestamp()) == datetime.fromisoformat(due).timestamp()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("yesterday", "2027-03-01T00:00"),
        ("Today", "2027-03-02T00:00"),
        ("36h ago", "2027-03-01T00:30"),
        ("2027-01-05", "2027-01-05T00:00"),
    ],
)
def test_moments_are_on_local_time(berlin, text, meant):
    now = datetime.fromisoformat("2027-03-02T12:30").timestamp()
    assert moment(text, now) == datetime.fromisoformat(meant).timestamp()


def test_every_command_reads_times_and_tags_alike(watcher, workspace, cli):
    watcher.configure({"url": "https://norrow.example/terms", "tags": ["Legal"]})
    assert len(cli.lines("report", "--since", "yesterday", "--tag", "legal")) == 1
    assert cli.lines("export", "--since", "yesterday", "--tag", "LEGAL") == []
    assert "is no date" in cli.refusal("report", "--since", "lately")
