import json
from contextlib import closing

import pytest

from tests.support.offline import URL
from tests.support.past import Past, command
from tests.support.servers import until
from tests.support.site import terms
from watcher.errors import UsageError
from watcher.store import hosts
from watcher.workspace import Workspace


@pytest.fixture
def past(watcher, workspace, database, database_url, monkeypatch):
    watcher.configure(URL)
    past = Past.on(workspace, database, database_url, monkeypatch)
    past.saw(terms(30))
    past.saw(terms(14))
    return past


@pytest.fixture
def backup(watcher, offline, tmp_path):
    watcher.configure(URL)
    offline.check(terms(30))
    command("backup", tmp_path / "backup.db")
    return tmp_path / "backup.db"


def test_a_restored_history_goes_on_from_the_backup(past, tmp_path):
    past.search("payment")
    (folder := tmp_path / "what? 100% mine").mkdir()
    written = json.loads(command("backup", folder, "--json"))
    (file,) = folder.iterdir()
    assert (str(file), file.stat().st_mode & 0o777) == (written["file"], 0o600)
    untouched = file.read_bytes()
    past.saw(terms(7))
    with past.workspace.database.write() as connection:
        hosts.set_blocked(connection, "example.org", True)
    with pytest.raises(UsageError, match="--replace"):
        command("restore", file)
    assert past.numbers() == [1, 2, 3]

    assert command("restore", file, "--replace") == "Restored 1 watch and 2 versions.\n"
    assert [past.body(number) for number in past.numbers()] == [terms(30), terms(14)]
    assert (past.stretches("30 days"), past.stretches("7 days")) == ([(1, 2)], [])
    assert past.saw(terms(60))["events"][0]["summary"] == "Payment: 14 → 60 days"
    with past.workspace.database.read() as connection:
        assert hosts.get_host(connection, "example.org").blocked
    assert (list(folder.iterdir()), file.read_bytes()) == ([file], untouched)


def test_a_backup_neither_waits_for_a_writer_nor_holds_half_of_its_work(past, tmp_path, monkeypatch):
    with past.workspace.database.write() as connection:
        connection.exec_driver_sql("DELETE FROM snapshots")
        command("backup", tmp_path / "backup.db")
    monkeypatch.delenv("WATCHER_DATABASE_URL")
    command("restore", tmp_path / "backup.db", "--replace")
    assert "within 14 days" in command("show", URL)


def test_a_backup_taken_during_a_run_is_restored_on_another_machine(watcher, workspace, site, hook, tmp_path):
    site.pages["/page"] = terms(30)
    watcher.configure({"url": site.url(), "every": "1s"}, notify=[hook.url()])
    run = watcher.start("run")
    until(lambda: len(site.hits) > 2, "the page was checked twice")
    command("backup", tmp_path / "backup.db")
    refusal = watcher.run("restore", tmp_path / "backup.db", "--replace", code=75)
    assert "Stop it" in refusal.stderr
    run.terminate()
    run.wait()

    site.pages["/page"] = terms(14)
    watcher.variables["WATCHER_DATA"] = str(tmp_path / "elsewhere")
    watcher.run("restore", tmp_path / "backup.db")
    watcher.check()
    assert [event["summary"] for event in hook.take_events()] == ["Payment: 30 → 14 days"]


def test_a_damaged_database_is_set_aside(backup, workspace):
    workspace.close()
    workspace.database.path.write_bytes(b"not a database" * 500)
    assert "was damaged, and is now at" in command("restore", backup)
    assert [path.read_bytes()[:5] for path in workspace.folder.glob("*.damaged-*")] == [b"not a"]
    with closing(Workspace.open()) as opened:
        assert Past(opened).body(1) == terms(30)


def test_a_bad_backup_changes_nothing(backup, workspace):
    whole = backup.read_bytes()
    for spoiled in (
        b"",
        b"url\nhttps://example.com\n",
        whole[: len(whole) // 2],
        whole[:-9000] + b"x" * 9000,
    ):
        backup.write_bytes(spoiled)
        with pytest.raises(UsageError, match=r"backup\.db is .* Nothing was changed"):
            command("restore", backup, "--replace")
    with pytest.raises(UsageError, match="no backup at"):
        command("restore", backup.with_name("missing.db"))
    assert Past(workspace).body(1) == terms(30)


def test_a_backup_replaces_only_an_earlier_backup(backup, workspace, watcher):
    command("backup", backup)
    for target, why in (
        (workspace.database.path, "the database itself"),
        (watcher.config, "is no backup"),
        (backup.parent / "missing" / "backup.db", "does not exist"),
    ):
        with pytest.raises(UsageError, match=why):
            command("backup", target)
