from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, func, select, update

from watcher.errors import StoreError
from watcher.model.content import Snapshot
from watcher.model.events import Edit
from watcher.model.pages import VersionInfo
from watcher.store import versions
from watcher.store.database import Database
from watcher.store.pages import seed_of
from watcher.store.schema import snapshots
from watcher.store.versions import LONGEST_CHAIN
from watcher.store.watches import add_watches

URL = "https://example.com/"
BODY = b"".join(b"<p>Clause %d holds for %d days.</p>" % (n, n * 7919 % 1000) for n in range(1000))


def store(connection, bodies):
    page_id = seed_of(connection, add_watches(connection, [{"url": URL}], None, 0)[0]).id
    for number, body in enumerate(bodies, 1):
        info, snapshot = VersionInfo(number, number, "changed"), Snapshot(f"{URL}{number}", body)
        versions.add_version(connection, page_id, info, snapshot, after=number - 1 or None)
    return page_id


@st.composite
def histories(draw):
    """Each body is the last with a piece replaced, or has nothing in common with it."""
    # The second starts as a zstd dictionary does.
    fresh = st.binary(max_size=40) | st.sampled_from([BODY, b"\x37\xa4\x30\xec" + BODY[:300]])
    bodies = [draw(fresh)]
    for _ in range(draw(st.integers(0, 9))):
        start, end = sorted(draw(st.integers(0, len(bodies[-1]))) for _ in range(2))
        edited = bodies[-1][:start] + draw(st.binary(max_size=20)) + bodies[-1][end:]
        bodies.append(draw(st.just(edited) | fresh))
    return bodies


def test_a_stored_version_comes_back_exactly_whichever_others_are_dropped(database):
    @settings(max_examples=30)
    @given(histories(), st.sets(st.integers(1, 10)))
    def holds(bodies, dropped):
        expected = {n: Snapshot(f"{URL}{n}", body) for n, body in enumerate(bodies, 1)}
        with database.write() as connection:
            page_id = store(connection, bodies)
            assert {n: versions.get_snapshot(connection, page_id, n) for n in expected} == expected
            versions.drop_versions(connection, page_id, dropped)
            for number, snapshot in expected.items():
                left = None if number in dropped else snapshot
                assert versions.get_snapshot(connection, page_id, number) == left

    holds()


@pytest.fixture
def connection(tmp_path):
    with closing(Database.open(None, tmp_path)) as database, database.write() as connection:
        yield connection


def test_small_changes_take_little_room_in_chains_of_bounded_length(connection):
    page_id = store(connection, [BODY + b"%d" % n for n in range(LONGEST_CHAIN + 3)])
    rows = connection.execute(select(snapshots.c.chain, func.length(snapshots.c.body))).all()
    assert [chain for chain, _ in rows] == [*range(LONGEST_CHAIN + 1), 0, 1]
    assert max(size for chain, size in rows if chain) < len(BODY) / 100
    assert versions.get_snapshot(connection, page_id, LONGEST_CHAIN + 1).body == BODY + b"%d" % LONGEST_CHAIN


def test_large_bodies_have_shorter_chains(connection, monkeypatch):
    monkeypatch.setattr(versions, "MOST_CHAIN_BYTES", len(BODY) * 2 + 10)
    store(connection, [BODY] * 5)
    assert list(connection.scalars(select(snapshots.c.chain))) == [0, 1, 2, 0, 1]


def test_the_baseline_is_the_newest_bytes_until_the_next_version(connection):
    page_id = store(connection, [BODY, BODY + b"2"])
    versions.keep_latest(connection, page_id, 2, latest := Snapshot(URL, BODY + b"hidden", "text/html"))
    versions.drop_versions(connection, page_id, {1})
    assert versions.get_baseline(connection, page_id, 2) == latest
    assert versions.next_number(connection, page_id) == 3
    edits, third = (Edit("added", "Terms", after="三", ignored="a clock"),), Snapshot(URL, b"3")
    info = VersionInfo(3, 3.0, "minor")
    versions.add_version(connection, page_id, info, third, after=2, edits=edits, screenshot=b"image")
    assert versions.get_baseline(connection, page_id, 3) == third
    assert versions.get_edits(connection, page_id, 3) == edits
    assert [versions.get_screenshot(connection, page_id, number) for number in (2, 3)] == [None, b"image"]


def test_damage_is_an_error_and_never_other_bytes(connection):
    page_id = store(connection, [BODY, BODY + b"2"])
    whole = snapshots.c.chain == 0
    connection.execute(update(snapshots).where(whole).values(body=versions.pack(BODY.replace(b"7", b"8"))))
    with pytest.raises(StoreError, match="is damaged"):
        versions.get_snapshot(connection, page_id, 2)
    connection.execute(delete(snapshots).where(whole))
    with pytest.raises(StoreError, match="lost its base"):
        versions.get_snapshot(connection, page_id, 2)
