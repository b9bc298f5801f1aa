import json
import zipfile
from contextlib import ExitStack, closing

import brotli
import pytest
import regex

from watcher.errors import UsageError
from watcher.importers import backup
from watcher.importers.changedetection import read_backup

URL = "https://example.com/rates"
TAG = {"title": "bank", "subtractive_selectors": [".ticker"]}


@pytest.fixture
def imported(tmp_path):
    def read(watch, files=None, layout="new"):
        watch = {"url": URL} | watch
        application = {"global_subtractive_selectors": ["footer"]}
        settings = {"requests": {"time_between_check": {"hours": 3}}, "application": application}
        if layout == "old":
            application["tags"] = {"t": TAG}
            members = {"url-watches.json": {"settings": settings, "watching": {"w": watch}}}
        else:
            members = {
                "changedetection.json": {"settings": settings},
                "w/watch.json": watch,
                "t/tag.json": TAG,
            }
        members = {name: json.dumps(value).encode() for name, value in members.items()} | (files or {})
        path = tmp_path / "backup"
        if layout == "folder":
            for name, content in members.items():
                (path / name).parent.mkdir(parents=True, exist_ok=True)
                (path / name).write_bytes(content)
        else:
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, content in members.items():
                    archive.writestr(name, content)
        return read_backup(stack.enter_context(closing(backup.Backup(path)))).jobs[0]

    with ExitStack() as stack:
        yield read


@pytest.mark.parametrize("layout", ["old", "new", "folder"])
def test_a_watch_with_its_history(imported, layout):
    watch = {
        "title": "Rates",
        "tags": ["t"],
        "time_between_check": {"days": None, "hours": 1, "minutes": 30},
        "include_filters": ["xpath://main", "#rates"],
        "paused": True,
        "notification_muted": True,
    }
    files = {
        "w/history.txt": b"200,b.txt\n100,/datastore/w/a.txt\n",
        "w/a.txt": b"4.0%",
        "w/b.txt.br": brotli.compress(b"4.5%"),
    }
    job = imported(watch, files, layout)
    assert job.options == {
        "url": URL,
        "name": "Rates",
        "tags": ["bank"],
        "every": "1h30m",
        "select": ["//main", "#rates"],
        "exclude": [".ticker", "footer"],
    }
    assert (list(job.history()), job.lost) == ([(100, "4.0%"), (200, "4.5%")], [])
    assert (job.paused, job.muted) == (True, True)


def test_the_default_interval_voids_its_own(imported):
    job = imported({"time_between_check": {"days": 2}, "time_between_check_use_default": True})
    assert job.options["every"] == "3h"


def test_ignore_and_trigger_keep_their_meaning(imported):
    job = imported({"ignore_text": ["as of (UTC)", r"/\d+ VIEWS/"], "trigger_text": ["C++", "/^cut/m"]})
    words, expression = job.options["ignore"]
    assert (
        regex.sub(words, "", "Rates As Of (UTC) 12:00") == regex.sub(expression, "", "Seen: 12 views.") == ""
    )
    assert [bool(regex.search(rule, "c++\nCut")) for rule in job.options["trigger"]] == [True, False]


def test_a_rule_that_is_lost_widens_the_watch(imported):
    job = imported({"include_filters": ["#a", "jq:.a | keys"], "trigger_text": ["cut", "/(/"]})
    assert not {"select", "trigger"} & job.options.keys()
    assert len(job.lost) == 2


def test_a_price_watch(imported):
    rules = {
        "in_stock_processing": "in_stock_only",
        "price_change_min": 20,
        "price_change_max": 90,
        "price_change_threshold_percent": 5,
    }
    files = {"w/history-restock_diff.txt": b"100,a.txt", "w/a.txt": b"Price: 25"}
    job = imported({"processor": "restock_diff", "restock_settings": rules, "include_filters": ["#a"]}, files)
    expected = {"kind": "price", "stock_alert": "back", "below": "20", "above": "90", "min_percent": "5"}
    assert job.options == {"url": URL, "every": "3h"} | expected
    assert list(job.history()) == [(100, "Price: 25")]


@pytest.mark.parametrize("watch", [{"method": "POST"}, {"url": "https://example.com/{% now 'utc' %}"}])
def test_refused(imported, watch):
    assert imported(watch).refusal


def test_browser_steps_pause_it(imported):
    job = imported({"fetch_backend": "html_webdriver", "browser_steps": [{"operation": "Click element"}]})
    assert (job.options["render"], job.paused) == (True, True)


@pytest.mark.parametrize("layout", ["new", "folder"])
def test_history_never_leaves_its_folder(imported, tmp_path, layout):
    (tmp_path / "secret.txt").write_text("hunter2")
    index = f"1,../../secret.txt\n2,{tmp_path}/secret.txt\n3,..\n"
    job = imported({}, {"w/history.txt": index.encode()}, layout)
    assert list(job.history()) == []
    assert "3 of its history's files" in job.lost[0]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.txt", bytes(2 << 20), "larger than 1 MB"),
        ("a.txt.br", brotli.compress(bytes(8 << 20), quality=1), "larger than 1 MB"),
        ("a.txt.br", brotli.compress(b"words " * 9)[:-2], "damaged"),
    ],
    ids=range(3),
)
def test_bombs_and_damage_cost_one_version(imported, monkeypatch, name, content, says):
    monkeypatch.setattr(backup, "MOST_FILE_MB", 1)
    job = imported(
        {}, {"w/history.txt": f"1,{name}\n2,b.txt".encode(), f"w/{name}": content, "w/b.txt": b"ok"}
    )
    assert list(job.history()) == [(2, "ok")]
    assert says in job.lost[0]


def test_damaged_settings(imported):
    with pytest.raises(UsageError, match="not valid JSON at line 1"):
        imported({}, {"changedetection.json": b'{"settings'})


@pytest.mark.parametrize(
    ("pattern", "tags"), [("*EXAMPLE.com/r*", ["bank"]), ("/rates", ["bank"]), ("*/fees", None)]
)
def test_tags_by_pattern_headers_and_the_choice_of_lines(imported, pattern, tags):
    files = {
        "t/tag.json": json.dumps(TAG | {"url_match_pattern": pattern}).encode(),
        "headers.txt": b"# a\nB: 2\n",
    }
    job = imported(
        {"headers": {"A": "1"}, "filter_text_removed": False, "filter_text_replaced": False}, files
    )
    assert [job.options.get(key) for key in ("tags", "headers", "only")] == [
        tags,
        {"A": "1", "B": "2"},
        ["added"],
    ]
