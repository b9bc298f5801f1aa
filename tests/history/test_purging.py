import pytest
from sqlalchemy import MetaData, func, select

from tests.support.offline import URL
from tests.support.past import Past, command, sqlite_bytes
from tests.support.site import page, terms
from watcher.errors import StoreError, UsageError
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch
from watcher.store import database as databases
from watcher.store import hosts

STAFF = "https://staff.example.org/xyloquent"
# The second is so short that the index holds it as one trigram.
TRACES = [b"Zwyqvok", b"zwyqvok", "ѯѱѳ".encode()]


@pytest.fixture
def past(watcher, workspace, database, database_url, monkeypatch):
    watcher.configure(URL)
    return Past.on(workspace, database, database_url, monkeypatch)


@pytest.fixture
def traces(database, request):
    """Which of these bytes can be read from the database's files."""

    def found(*wanted):
        if database.path:
            raw = sqlite_bytes(database.path)
        else:
            server, name = request.getfixturevalue("postgres"), database.engine.url.database
            server.execute("CHECKPOINT")
            ours = "SELECT pg_relation_filepath(oid) FROM pg_class WHERE oid >= 16384 AND relfilenode > 0"
            raw = b"".join((server.folder / path).read_bytes() for (path,) in server.execute(ours, name))
        return [trace for trace in wanted if trace in raw]

    return found


def staff(*names):
    others = "".join(f"<li>Desk {number} is free from {number + 3} on</li>" for number in range(150))
    return page("".join(f"<p>{name} works here.</p>" for name in names) + f"<ul>{others}</ul>", names[0])


def rows(database):
    with database.read() as connection:
        (found := MetaData()).reflect(connection, only=lambda name, _: "_index" not in name)
        count = select(func.count())
        return {name: connection.scalar(count.select_from(table)) for name, table in found.tables.items()}


def test_a_purged_watch_leaves_no_row_and_no_bytes(past, database, traces):
    past.saw(terms())
    past.search("payment")
    before = rows(database)
    command("add", "--no-look", STAFF)
    for names in (["Ann"], ["Zwyqvok", "ѯѱѳ"], ["Bo"]):
        past.saw(
            Fetch(200, Snapshot(STAFF, staff(*names).encode(), "text/html"), screenshot=b"SHOT"),
            0,
            STAFF,
            notify=True,
        )
    with database.write() as connection:
        hosts.set_pause(connection, "staff.example.org", 5.0, 1.0, 0)
    assert past.stretches("zwyqvok") == [(2, 3)]
    everything = [*TRACES, b"xyloquent", b"staff.example.org", b"SHOT"]
    assert traces(*everything) == everything

    assert command("remove", "--purge", STAFF) == f"Erased {STAFF} and its history.\n"
    assert rows(database) == before
    assert traces(*everything) == []
    assert (past.body(1), past.stretches("payment")) == (terms(), [(1, None)])


def test_a_pruned_version_leaves_no_bytes(past, traces):
    for names in (["Zwyqvok", "ѯѱѳ"], ["Ann"], ["Bo"]):
        past.saw(staff(*names))
    assert past.stretches("zwyqvok") == [(1, 2)]
    assert traces(*TRACES) == TRACES
    command("prune", "--keep-versions", 2)
    assert traces(*TRACES) == []
    assert (past.body(2), past.stretches("ann works")) == (staff("Ann"), [(2, 3)])


def test_all_are_purged_or_none(workspace, watcher):
    watcher.configure(URL)
    command("add", "--no-look", STAFF)
    with pytest.raises(UsageError, match="Take it out of that file first"):
        command("remove", "--purge", STAFF, URL)
    assert rows(workspace.database)["watches"] == 2
    watcher.configure()
    command("remove", STAFF)
    with workspace.database.write() as connection:
        hosts.set_blocked(connection, "example.com", True)
    command("remove", "--purge", STAFF, URL)
    assert (rows(workspace.database)["watches"], rows(workspace.database)["hosts"]) == (0, 1)


def test_a_list_is_purged_with_the_watches_that_only_it_has(workspace, watcher, tmp_path):
    watcher.configure(URL)
    (listing := tmp_path / "list.txt").write_text(f"{URL}\n{STAFF}\n")
    command("add", "--no-look", listing)
    assert f"Erased {STAFF}" in command("remove", "--purge", listing)
    assert Past(workspace).page(URL)
    with pytest.raises(UsageError, match="No watch comes from"):
        command("remove", "--purge", listing)


def test_a_reader_that_keeps_traces_alive_is_reported(workspace, monkeypatch):
    monkeypatch.setattr(databases, "_LOCK_WAIT_SECONDS", 0.01)
    command("add", "--no-look", STAFF)
    with workspace.database.snapshot() as connection:
        connection.exec_driver_sql("SELECT * FROM watches").all()
        with pytest.raises(StoreError, match="traces remain in the files until `watcher prune` succeeds"):
            command("remove", "--purge", STAFF)
    command("prune")
    assert b"xyloquent" not in sqlite_bytes(workspace.database.path)


@pytest.mark.parametrize("in_redis", [False, True])
def test_a_site_s_seen_set_is_erased(workspace, watcher, site, request, monkeypatch, in_redis):
    if in_redis:
        server = request.getfixturevalue("redis_server")
        watcher.variables["WATCHER_REDIS_URL"] = server.url
        monkeypatch.setenv("WATCHER_REDIS_URL", server.url)

    def kept():
        return server.client.keys("watcher:seen:*") if in_redis else list(watcher.data.glob("seen/*"))

    site.pages = {"/": page('<a href="/xyloquent">Zwyqvok</a>'), "/xyloquent": terms()}
    command("add", "--no-look", site.url("/"), "--kind", "site")
    assert len(watcher.check()) >= 2
    assert kept()
    command("remove", "--purge", site.url("/"))
    assert not kept()
    raw = sqlite_bytes(workspace.database.path)
    assert b"xyloquent" not in raw
    assert b"Zwyqvok" not in raw
