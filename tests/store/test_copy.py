from contextlib import closing

import pytest
from sqlalchemy import delete, select, text

from tests.support.site import terms
from watcher.errors import StoreError, UsageError
from watcher.model.content import Snapshot
from watcher.model.pages import VersionInfo
from watcher.store import pages, schema, versions, watches
from watcher.store.copy import copy_database
from watcher.store.database import Database

BODY = bytes(range(256)) * 40


@pytest.fixture
def source(tmp_path):
    with closing(Database.open(f"sqlite:///{tmp_path / 'source.db'}", tmp_path)) as opened:
        with opened.write() as connection:
            entries = [{"url": f"https://example.com/{n}", "name": f"Näme {n}"} for n in range(120)]
            ids = watches.add_watches(connection, entries, None, 1_800_000_000.123456)
            connection.execute(delete(schema.watches).where(schema.watches.c.id == ids[-1]))
            info = VersionInfo(1, 5.0, "new", title="a\0b")
            versions.add_version(connection, 1, info, Snapshot("https://example.com/0", BODY, None))
        yield opened


def test_a_copy_is_whole_and_never_reuses_an_id(source, database):
    rows = copy_database(source, database)
    assert (rows["watches"], rows["pages"], rows["versions"]) == (119, 119, 1)
    with source.read() as old, database.write() as new:
        assert list(pages.pages_where(new)) == list(pages.pages_where(old))
        assert list(watches.all_watches(new)) == list(watches.all_watches(old))
        assert versions.get_snapshot(new, 1, 1).body == BODY
        assert len(new.execute(select(schema.pages.c.id).where(schema.pages.c.flips.is_(None))).all()) == 119
        assert watches.add_watches(new, [{"url": "https://example.com/next"}], None, 0) == [121]


def test_a_copy_can_be_copied_back(source, database, tmp_path):
    rows = copy_database(source, database)
    with closing(Database.open(f"sqlite:///{tmp_path / 'back.db'}", tmp_path)) as back:
        assert copy_database(database, back) == rows
        with back.write() as connection:
            assert watches.add_watches(connection, [{"url": "https://example.com/next"}], None, 0) == [121]


def test_a_target_in_use_is_refused_unless_it_is_to_be_replaced(source, database):
    with database.write() as connection:
        watches.add_watches(connection, [{"url": "https://example.org/"}], None, 0)
    with pytest.raises(UsageError, match="holds watches already"):
        copy_database(source, database)
    with pytest.raises(UsageError, match="would be copied"):
        copy_database(database, database, replace=True)
    assert copy_database(source, database, replace=True)["watches"] == 119


def test_a_copy_that_differs_is_undone(source, tmp_path):
    with closing(Database.open(f"sqlite:///{tmp_path / 'target.db'}", tmp_path)) as target:
        with target.write() as connection:
            spoil = "CREATE TRIGGER spoil AFTER INSERT ON versions BEGIN UPDATE versions SET time = 6; END"
            connection.execute(text(spoil))
        with pytest.raises(StoreError, match="table versions differs"):
            copy_database(source, target)
        with target.read() as connection:
            assert not watches.count_watches(connection)


def test_from_alone_copies_into_the_data_folder(source, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("WATCHER_DATA", str(tmp_path / "new"))
    said = cli.run("db", "copy", "--from", f"sqlite:///{source.path}")
    assert f"set WATCHER_DATABASE_URL to sqlite:///{tmp_path / 'new/watcher.db'};" in said
    assert len(cli.lines("list")) == 119


def test_watching_and_searching_go_on_after_a_move_to_postgresql(watcher, site, postgres_url):
    watcher.configure(site.url())
    for days in (30, 14):
        site.pages["/page"] = terms(days)
        watcher.check()
    found = watcher.lines("search", "30 days")
    assert "2 versions, 1 event" in watcher.run("db", "copy", postgres_url).stdout
    watcher.variables["WATCHER_DATABASE_URL"] = postgres_url
    assert "holds watches already" in watcher.run("db", "copy", code=2).stderr
    assert found
    assert watcher.lines("search", "30 days") == found
    site.pages["/page"] = terms(7)
    assert watcher.check()[site.url()]["events"] == [
        {"type": "page.changed", "summary": "Payment: 14 → 7 days"}
    ]
