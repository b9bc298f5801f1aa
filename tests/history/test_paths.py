import pytest
from hypothesis import given
from hypothesis import strategies as st

from watcher.history.paths import Paths, is_safe, names_of

SITE = "https://example.com"


def paths(*urls):
    given = Paths((), lambda path: False)
    return [given.give(names_of(SITE * url.startswith("/") + url, {"example.com"}), url) for url in urls]


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("/", "index.md"),
        ("/docs/", "docs/index.md"),
        ("/docs//Intro.html", "docs/Intro.md"),
        ("/guide.pdf", "guide.pdf.md"),
        ("/list?page=2&from=a/b", "list@page=2&from=a_b.md"),
        ("/%E6%9D%A1%E6%AC%BE/e%CC%81", "条款/é.md"),
        ("/aux/CON.txt", "_aux/_CON.txt.md"),
        ("/a%2F..%2F..%2Fb/%2E%2E/c%5Cd:e", "a_.._.._b/__/c_d_e.md"),
        ("/.git/GIT~1/a.%20/%00%0A", "_git/GIT_1/a._/__.md"),
        ("/a.md/b", "a.md_/b.md"),
        ("https://cdn.example.org:8443/a.pdf", "_hosts/cdn.example.org_8443/a.pdf.md"),
    ],
)
def test_a_page_stands_at_its_path(url, path):
    assert paths(url) == [path]


def test_rivals_are_told_apart_on_any_file_system():
    given = paths(
        "/a", "/A", "/a.html", "/a/", "/A/b", "/a?", "/a%3F", "/a*", "/" + "字" * 200, "/" + "字" * 201
    )
    assert len({path.lower() for path in given}) == len(given)
    assert [given[n] for n in (0, 3, 4)] == ["a.md", "a/index.md", "a/b.md"]


NAMES = st.sampled_from(
    ["a", "A", "a.md", "..", ".", "", "nul", "é" * 90, "x" * 79 + ".", "%5C", "%20", "?q=1"]
)


@given(st.lists(st.lists(NAMES, max_size=6).map("/".join), unique=True))
def test_any_addresses_give_safe_and_distinct_paths(urls):
    given = paths(*(f"/{url}" for url in urls))
    folded = {path.lower() for path in given}
    assert len(folded) == len(urls)
    for path in given:
        assert is_safe(path)
        assert len(path) <= 172
        assert max(len(name.encode()) for name in path.split("/")) < 100
        assert not any(other.startswith(f"{path.lower()}/") for other in folded)
