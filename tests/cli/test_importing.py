import hashlib
import json
import sqlite3
from contextlib import closing

import msgpack
import pytest

from tests.support.cli import Cli
from tests.support.site import terms
from watcher.errors import UsageError

ROWS = [
    (1e9, "Due in 60 days.", 0),
    (1e9 + 1, "Due in 60 days.", 0),
    (1e9 + 2, "Error", 1),
    (1e9 + 3, "Due in 45 days.", 0),
]


def save_history(path, url):
    key = hashlib.sha1(url.encode()).hexdigest()
    with closing(sqlite3.connect(path)) as database, database:
        if path.name == "cache.db":
            database.execute("CREATE TABLE CacheEntry (guid, timestamp, data, tries)")
            database.executemany("INSERT INTO CacheEntry VALUES (?, ?, ?, ?)", [(key, *row) for row in ROWS])
        else:
            rows = [(key, time, msgpack.packb({"d": text, "t": tries})) for time, text, tries in ROWS]
            database.execute("CREATE TABLE webchanges (uuid, timestamp, msgpack_data)")
            database.executemany("INSERT INTO webchanges VALUES (?, ?, ?)", rows)


@pytest.fixture
def run_import(watcher, monkeypatch):
    def run(*arguments, as_json=True):
        arguments = [*map(str, arguments), *["--json"] * as_json]
        output = Cli().invoke("import", *arguments).stdout
        return [json.loads(line) for line in output.splitlines()] if as_json else output

    for name, value in watcher.variables.items():
        monkeypatch.setenv(name, value)
    return run


@pytest.fixture
def job_file(tmp_path, site):
    path = tmp_path / "urls.yaml"
    path.write_text(f"name: Terms\nurl: {site.url()}\nfilter: css:main\n---\nname: Disk\ncommand: df\n")
    return path


def outcomes(lines):
    return [(line["watch"], line["result"], line["versions"]) for line in lines if line["watch"]]


@pytest.mark.parametrize("database", ["cache.db", "snapshots.db"])
def test_a_dry_run_an_import_and_a_repeat(run_import, job_file, site, database):
    save_history(path := job_file.with_name(database), site.url())
    before = path.read_bytes()
    added = [("Terms", "added", 2), ("Disk", "skipped", 0)]
    assert outcomes(run_import(job_file, "--dry-run")) == added
    assert outcomes(run_import(path)) == added
    assert outcomes(run_import(job_file, path)) == [("Terms", "present", 0), added[1]]
    assert path.read_bytes() == before
    assert site.hits == []


def test_history_is_never_the_baseline(run_import, job_file, watcher, site, hook):
    save_history(job_file.with_name("cache.db"), site.url())
    watcher.configure(notify=[hook.url()])
    run_import(job_file)
    site.pages["/page"] = terms(30)
    assert watcher.check()[site.url()]["result"] == "new"
    assert hook.digests == []
    site.pages["/page"] = terms(14)
    watcher.check()
    assert [event["summary"] for event in hook.take_events()] == ["Payment: 30 → 14 days"]
    history = watcher.run("history", "Terms").stdout
    assert "60 → 45 days" in history


def test_the_closing_report(run_import, job_file):
    report = run_import(job_file, as_json=False)
    assert "Disk (skipped)\n    - it runs a shell command" in report
    assert "no database was found" in report
    assert "Added 1 watch and 0 versions; 0 already present, 1 skipped." in report


def test_history_can_follow_later(run_import, job_file, site):
    run_import(job_file)
    save_history(job_file.with_name("cache.db"), site.url())
    assert outcomes(run_import(job_file))[0] == ("Terms", "present", 2)


def test_one_url_in_several_jobs(run_import, job_file):
    job_file.write_text("---\n".join(f"url: example.com/a#{n}\nfilter: css:h{n}\n" for n in (1, 2, 2)))
    names = ["example.com/a#1", "example.com/a#2", "example.com/a#2 (2)"]
    assert outcomes(run_import(job_file)) == [(name, "added", 0) for name in names]
    assert outcomes(run_import(job_file)) == [(name, "present", 0) for name in names]


def test_a_page_that_is_watched_already(run_import, job_file, watcher, site):
    watcher.configure({"url": site.url(), "name": "Ours", "select": "main"})
    line = run_import(job_file)[0]
    assert line["result"] == "present"
    assert "stays as it is" in line["lost"][0]


@pytest.mark.parametrize(
    ("content", "says"),
    [(None, "No such file"), (b"PK\3\4 cut", "damaged"), (b"SQLite format 3\0 cut", "cannot be read")],
)
def test_a_bad_file_changes_nothing(run_import, job_file, content, says):
    bad = job_file.with_name("bad")
    if content:
        bad.write_bytes(content)
    with pytest.raises(UsageError, match=says):
        run_import(job_file, bad)
    assert outcomes(run_import(job_file))[0] == ("Terms", "added", 0)
