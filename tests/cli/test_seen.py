"""`watcher seen`, and what `list` says of a site."""

import json

import pytest
from pybloom_live import BloomFilter, ScalableBloomFilter

from tests.sites.markup import article, index
from tests.sites.rig import HOME, Rig, added
from tests.support.cli import Cli
from watcher.errors import UsageError

OTHERS = [f"https://other.example/{n}" for n in range(50)]


def run(*arguments):
    result = Cli().invoke(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def lines(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]


def has(*paths, watch="news"):
    return [line["seen"] for line in lines("seen", "has", watch, *(HOME + path for path in paths))]


def opened(path):
    with path.open("rb") as file:
        return ScalableBloomFilter.fromfile(file)


def plain_filter(path, urls, capacity=1000):
    bloom = BloomFilter(capacity, 1e-6)
    for url in urls:
        bloom.add(url)
    with path.open("wb") as file:
        bloom.tofile(file)
    return path


@pytest.fixture
def rig(workspace, request, monkeypatch):
    kind, in_redis = getattr(request, "param", ("bloom", False))
    if in_redis:
        url = request.getfixturevalue("redis_server").url
        monkeypatch.setenv("WATCHER_REDIS_URL", url)
        workspace.redis_settings = {"REDIS_URL": url}
    rig = Rig(workspace)
    rig.pages["/"], rig.answer = index("/a", "/b"), article
    rig.first(name="news", seen=kind)
    return rig


@pytest.mark.parametrize(
    "rig", [("bloom", False), ("set", False), ("bloom", True), ("set", True)], indirect=True
)
def test_looking_in_forgetting_and_exporting(rig, tmp_path):
    [stats] = lines("seen", "stats")
    assert (stats["count"], stats["fingerprints"]) == (3, 3)
    assert stats["memory"] > 0
    assert (0 < stats["error_rate"] < 1e-6 and stats["fill"] > 0) == (stats["kind"] == "bloom")
    assert stats["place"] in run("seen", "stats", "news").replace("\n", "")
    assert has("/", "/a?utm_source=x#top", "/c") == [True, True, False]

    run("seen", "export", "news", tmp_path / "out.bloom")
    run("seen", "export", "news", tmp_path / "out.txt")
    assert [f"{HOME}/{name}" in opened(tmp_path / "out.bloom") for name in "abc"] == [True, True, False]
    assert (tmp_path / "out.txt").read_text().split() == [f"{HOME}/", f"{HOME}/a", f"{HOME}/b"]

    assert (
        run("seen", "forget", "news", f"{HOME}/a", f"{HOME}/c")
        == f"Forgot {HOME}/a\n{HOME}/c was not seen.\n"
    )
    assert run("seen", "rebuild") == "news: rebuilt with 2 URLs.\n"
    assert has("/a", "/b") == [False, True]
    crawled = rig.check_due()
    assert (crawled.paths, crawled.events) == (["/", "/a"], [])
    assert has("/a") == [True]


@pytest.mark.parametrize("form", ["list", "filter"])
def test_what_is_imported_is_neither_fetched_nor_announced(rig, tmp_path, form):
    file = tmp_path / "old"
    if form == "list":
        file.write_text(f"# old\r\nnorrow.example/c#x\r\n{HOME}/d\r\nnot one\r\n", "utf-16")
    else:
        plain_filter(file, [f"{HOME}/c", f"{HOME}/d"])
    said = run("seen", "import", "news", file)
    assert "2 URLs added" in said
    assert ("line 4" in said) == (form == "list")
    assert has("/c", "/e") == [True, False]
    run("seen", "export", "news", tmp_path / "out")
    assert [f"{HOME}/{name}" in opened(tmp_path / "out") for name in "ace"] == [True, True, False]

    rig.pages["/"] = index("/e", "/d", "/c", "/a", "/b")
    crawled = rig.check()
    assert (crawled.paths, crawled.events) == (["/", "/e"], added("/e"))
    run("seen", "forget", "news", f"{HOME}/c")
    assert has("/c", "/d") == [False, True]
    assert rig.check().paths == ["/", "/c"]
    run("seen", "forget", "news", "--imported")
    assert rig.check().paths == ["/", "/d"]


def test_a_new_watch_can_start_from_another(rig):
    other = Rig(rig.workspace)
    other.pages["/more"], other.answer = index("/a", "/z"), article
    other.watch("/more", name="more")
    run("seen", "merge", "news", "--into", "more")
    assert other.check().paths == ["/more", "/z"]


def test_union_and_intersection(rig, tmp_path):
    one = plain_filter(tmp_path / "one", [f"{HOME}/a", *OTHERS[:30]])
    two = plain_filter(tmp_path / "two", OTHERS[20:])
    out = tmp_path / "out"
    run("seen", "merge", "news", one, two, "-o", out)
    assert all(url in opened(out) for url in [f"{HOME}/b", *OTHERS])
    assert f"{HOME}/c" not in opened(out)
    run("seen", "merge", one, two, "--intersection", "-o", out)
    assert [url for url in OTHERS if url in opened(out)] == OTHERS[20:30]
    run("seen", "merge", "news", one, "--intersection", "-o", tmp_path / "both.txt")
    assert (tmp_path / "both.txt").read_text() == f"{HOME}/a\n"


def test_mistakes_are_named_and_change_nothing(rig, tmp_path):
    Rig(rig.workspace).watch("/terms", name="terms", kind="page")
    one, two = plain_filter(tmp_path / "one", OTHERS), plain_filter(tmp_path / "two", OTHERS, 5000)
    (cut := tmp_path / "cut").write_bytes(one.read_bytes()[:-9])
    for arguments, said in [
        (["stats", "terms"], 'only a spider or a watch with kind = "site"'),
        (["has", "news", "ftp://x"], "not a web address"),
        (["forget", "news"], "Give the URLs"),
        (["forget", "news", f"{HOME}/a", f"{HOME}/"], "seed cannot be forgotten"),
        (["import", "news", cut], "Nor is it a whole pybloom-live filter"),
        (["import", "news", tmp_path / "absent"], "No such file"),
        (["export", "news", tmp_path / "no/folder"], "cannot be written"),
        (["merge", "news"], "--output FILE or --into WATCH"),
        (["merge", "nws", "--into", "news"], "Nor is nws a file"),
        (["merge", one, "-o", tmp_path / "x.txt"], "cannot be listed"),
        (["merge", one, two, "--intersection", "--into", "news"], "differ in size"),
    ]:
        with pytest.raises(UsageError, match=said):
            run("seen", *arguments)
    assert [(line["count"], line["imported"]) for line in lines("seen", "stats")] == [(3, 0)]


def test_list_shows_coverage_broken_links_and_the_next_check(rig):
    rig.pages["/"], rig.answer = index("/gone", "/a", "/b"), lambda path: None
    rig.check()
    [site] = lines("list")
    assert (site["coverage"]["share"], site["coverage"]["missing"]) == (0.75, {"broken": 1})
    assert site["next_check"] == min(line["next_check"] for line in lines("list", "news"))
    assert "3 of 4 pages (1 broken)" in run("list")
    [gap] = lines("list", "news", "--missing")
    assert (gap["url"], gap["missing"], gap["linked_from"]) == (f"{HOME}/gone", "broken", f"{HOME}/")
    assert f"from {HOME}/" in run("list", "news", "--missing")
