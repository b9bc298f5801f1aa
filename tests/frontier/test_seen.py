"""One contract for the four seen sets, then what is particular to some."""

import io
import math

import pytest
from pybloom_live import ScalableBloomFilter

from watcher.frontier.seen import bloom
from watcher.frontier.seen.open import erase_seen, open_seen
from watcher.model.watch import Watch


def urls(count, section="news"):
    return [f"https://example.com/{section}/{n}" for n in range(count)]


def exported(seen):
    file = io.BytesIO()
    seen.export(file)
    return file.getvalue()


@pytest.fixture(params=["file", "redis"])
def redis(request):
    return request.getfixturevalue("redis_server").client if request.param == "redis" else None


@pytest.fixture(params=["bloom", "set"])
def kind(request):
    return request.param


@pytest.fixture
def reopen(tmp_path, redis, kind):
    return lambda id=1, kind=kind: open_seen(Watch("https://example.com/", id, seen=kind), tmp_path, redis)


def test_it_holds_what_was_added_once_and_across_runs(reopen):
    seen = reopen()
    assert (seen.stamp(), seen.unseen(urls(3)), seen.unseen([])) == (None, urls(3), [])
    seen.add(urls(1200) + urls(2))
    seen.add(urls(700))
    seen.close()
    assert reopen().unseen(urls(1203)) == urls(1203)[1200:]
    assert reopen().stats().count == 1200
    assert reopen(id=2).unseen(urls(3)) == urls(3)


def test_rebuilding_forgets_the_rest_and_sets_the_stamp(reopen):
    seen = reopen()
    seen.add(urls(5))
    seen.rebuild(iter(urls(2)), "first")
    seen.close()
    assert (reopen().stamp(), reopen().unseen(urls(5))) == ("first", urls(5)[2:])


def test_a_stamp_moves_only_from_the_one_before(reopen):
    seen = reopen()
    seen.rebuild([], "first")
    seen.restamp("first", "second")
    seen.restamp("third", "fourth")
    seen.close()
    assert reopen().stamp() == "second"


def test_a_rebuild_that_breaks_off_is_not_stamped(reopen):
    def rows():
        yield from urls(600)
        raise ConnectionError

    seen = reopen()
    seen.rebuild([], "first")
    with pytest.raises(ConnectionError):
        seen.rebuild(rows(), "first")
    assert seen.stamp() != "first"


def test_the_other_kind_and_an_erased_set_have_no_stamp(reopen, kind, tmp_path, redis):
    seen = reopen()
    seen.rebuild(urls(2), "first")
    seen.close()
    assert reopen(kind="set" if kind == "bloom" else "bloom").stamp() is None
    erase_seen(1, tmp_path, redis)
    assert (reopen().stamp(), reopen().unseen(urls(2))) == (None, urls(2))


def test_exports_open_elsewhere(reopen, kind):
    seen = reopen()
    seen.add(urls(3))
    data = exported(seen)
    held = ScalableBloomFilter.fromfile(io.BytesIO(data)) if kind == "bloom" else data.decode().split()
    assert [url for url in urls(9) if url in held] == urls(3)


def test_redis_grows_the_same_bits_as_the_library_and_other_workers_follow(tmp_path, redis_server):
    watch = Watch("https://example.com/", 1)
    writer, reader = (open_seen(watch, tmp_path, redis_server.client) for _ in range(2))
    embedded, many = open_seen(watch, tmp_path, None), urls(bloom.FIRST_CAPACITY + 100)
    writer.add(many)
    embedded.add(many)
    assert exported(writer) == exported(embedded)
    assert reader.unseen([many[0], "https://example.com/new", many[-1]]) == ["https://example.com/new"]
    stats = reader.stats()
    assert (stats.stages, stats.count, stats.capacity) == (2, len(many), 3 * bloom.FIRST_CAPACITY)
    assert stats.error_rate == pytest.approx(bloom.ERROR_RATE / 2, rel=0.01)
    assert stats.fill == pytest.approx(0.5 * 0.32, rel=0.05)

    redis_server.client.flushall()
    assert reader.unseen(many[-1:]) == many[-1:]


def test_growth_keeps_the_bound():
    full = bloom.new_filter()
    for number in range(6):
        full.filters.append(stage := bloom.new_stage(number))
        stage.count = stage.capacity
    assert full.capacity > 2_000_000
    assert math.isclose(bloom.error_rate(full), bloom.ERROR_RATE, rel_tol=0.05)
    assert bloom.error_rate(full) <= bloom.ERROR_RATE


def test_flushall_in_mid_rebuild_leaves_no_stamp(tmp_path, redis_server, kind):
    def rows():
        yield from urls(600)
        redis_server.client.flushall()

    seen = open_seen(Watch("https://example.com/", 1, seen=kind), tmp_path, redis_server.client)
    seen.rebuild(rows(), "first")
    assert seen.stamp() is None


@pytest.mark.parametrize(
    "damage", [lambda data: data[:50], lambda data: b"\xff" * 9 + data[9:], lambda _: b""]
)
def test_a_damaged_file_counts_as_lost(tmp_path, kind, damage):
    watch = Watch("https://example.com/", 1, seen=kind)
    seen = open_seen(watch, tmp_path, None)
    seen.rebuild(urls(9), "first")
    seen.close()
    (path,) = (tmp_path / "seen").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    seen = open_seen(watch, tmp_path, None)
    assert (seen.stamp(), seen.unseen(urls(9))) == (None, urls(9))


def test_the_file_itself_opens_in_pybloom_live(tmp_path):
    seen = open_seen(Watch("https://example.com/", 1), tmp_path, None)
    seen.rebuild(urls(1), "first")
    seen.close()
    with (tmp_path / "seen" / "1.bloom").open("rb") as file:
        assert urls(1)[0] in ScalableBloomFilter.fromfile(file)


def test_a_file_that_cannot_be_saved_is_reported(tmp_path, caplog):
    (tmp_path / "seen").touch()
    seen = open_seen(Watch("https://example.com/", 1), tmp_path, None)
    seen.add(urls(1))
    seen.close()
    assert "rebuilt from the database" in caplog.text
