"""Sitemaps and feeds."""

import gzip

import pytest

from tests.sites.markup import article, atom, index, rss, sitemap
from tests.sites.rig import HOME, added
from tests.support.site import Reply

FORMATS = {
    "xml": sitemap,
    "gzip": lambda paths: Reply(gzip.compress(sitemap(paths).body.encode()), type="application/gzip"),
    "mislabelled": lambda paths: Reply("\ufeff\n" + sitemap(paths).body, type="text/html"),
    "text": lambda paths: Reply("".join(f"{HOME}{path}\r\n" for path in paths), type="text/plain"),
    "rss": rss,
    "atom": atom,
}


@pytest.fixture
def rig(rig):
    rig.answer = lambda path: None if "map" in path else article(path)
    rig.robots_sitemaps = (f"{HOME}/map",)
    return rig


@pytest.mark.parametrize("format", FORMATS)
def test_a_sitemap_in_any_format_yields_its_new_pages(rig, format):
    rig.pages["/map"] = FORMATS[format](["/", "/a", "/b"])
    assert sorted(rig.first().paths) == ["/", "/a", "/b", "/map"]
    rig.pages["/map"] = FORMATS[format](["/", "/c", "/a"])
    crawled = rig.check()
    assert (crawled.paths, crawled.events) == (["/", "/map", "/b", "/c"], added("/c"))


@pytest.mark.parametrize("format", ["xml", "gzip", "rss", "atom"])
def test_a_sitemap_or_feed_as_the_seed(rig, format):
    rig.robots_sitemaps = ()
    rig.pages["/map"] = FORMATS[format](["/a", "/b"])
    assert sorted(rig.first("/map").paths) == ["/a", "/b", "/map"]
    rig.pages["/map"] = FORMATS[format](["/c", "/a"] if format in ("rss", "atom") else ["/c", "/a", "/b"])
    assert rig.check().events == added("/c")


def test_a_given_sitemap_and_an_advertised_feed(rig):
    rig.robots_sitemaps = ()
    rig.pages |= {"/given-map": sitemap(["/a"]), "/feed": rss(["/b"])}
    rig.pages["/"] = index(head='<link rel="alternate" type="application/rss+xml" href="/feed">')
    assert {"/a", "/b"} <= set(rig.first(sitemaps=[f"{HOME}/given-map"]).paths)
    rig.pages |= {"/given-map": sitemap(["/a", "/c", "/d"]), "/feed": rss(["/d", "/e", "/b"])}
    assert rig.check().events == added("/c", "/d", "/e")


def test_an_index_leads_only_to_the_sitemaps_that_it_dates_anew(rig):
    rig.pages["/map"] = sitemap({"/map1": "2020-01-01", "/map2": "2020-01-01"}, "sitemap")
    rig.pages |= {"/map1": sitemap(["/a"]), "/map2": sitemap(["/b"])}
    rig.first()
    rig.pages["/map"] = sitemap({"/map1": "2020-01-01", "/map2": "2020-02-02", "/map3": None}, "sitemap")
    rig.pages |= {"/map2": sitemap(["/b", "/c"]), "/map3": sitemap(["/d", "/a"])}
    crawled = rig.check()
    assert sorted(crawled.paths) == ["/", "/c", "/d", "/map", "/map2", "/map3"]
    assert crawled.events == added("/c", "/d")
    rig.pages["/map3"] = sitemap(["/d", "/a", "/e"])
    assert rig.check().events == added("/e"), "an undated sitemap is read each time"


def test_an_index_that_names_itself_and_a_missing_sitemap(rig):
    rig.pages |= {"/map": sitemap(["/map", "/map-gone", "/map1"], "sitemap"), "/map1": sitemap(["/a"])}
    assert sorted(rig.first().paths) == ["/", "/a", "/map", "/map-gone", "/map1"]
    assert [rig.check().events for _ in range(3)] == [[], [], []]


def test_lastmod_calls_a_page_forward_but_is_no_change_itself(rig):
    rig.pages["/map"] = sitemap(dict.fromkeys(["/a", "/b", "/c"], "2020-01-01"))
    rig.first()
    rig.pages["/map"] = sitemap({"/a": "2020-05-05", "/b": "2020-05-05", "/c": "2020-01-01"})
    rig.pages["/a"] = article("/a", "<p>Payment is due within 14 days.</p>")
    crawled = rig.check()
    assert (crawled.paths, crawled.events) == (["/", "/map", "/a", "/b"], [("page.changed", "/a")])


def test_a_sitemap_that_dates_everything_anew_calls_nothing_forward(rig):
    paths = [f"/{n}" for n in range(22)]
    rig.pages["/map"] = sitemap(dict.fromkeys(paths, "2020-01-01"))
    rig.first()
    rig.pages["/map"] = sitemap(dict.fromkeys(paths, "2020-01-02"))
    assert rig.check().paths == ["/", "/map"]


@pytest.mark.parametrize("at_first", [Reply(status=500), Reply(status=404), None])
def test_old_pages_of_a_sitemap_that_comes_late_are_no_news(rig, at_first):
    rig.pages["/map"], rig.robots_sitemaps = at_first, rig.robots_sitemaps if at_first else ()
    rig.first()
    rig.pages["/map"], rig.robots_sitemaps = sitemap(["/a", "/b"]), (f"{HOME}/map",)
    crawled = rig.check()
    assert ("/b" in crawled.paths, crawled.events) == (True, [])


def test_a_further_sitemap_in_robots_txt_lists_what_is_new(rig):
    rig.pages |= {"/map": sitemap(["/a"]), "/map2": sitemap(["/a", "/b"])}
    rig.first()
    rig.robots_sitemaps += (f"{HOME}/map2",)
    assert rig.check().events == added("/b")


def test_a_page_in_the_sitemap_first_and_in_the_list_later_is_told_once(rig):
    rig.pages |= {"/": index("/a", "/b"), "/map": sitemap(["/a", "/b"])}
    rig.first()
    rig.pages["/map"] = sitemap(["/a", "/b", "/c"])
    assert rig.check().events == added("/c")
    rig.pages["/"] = index("/c", "/a", "/b")
    assert rig.check().events == []


def test_a_sitemap_cannot_lead_off_the_site_or_out_of_its_folder(rig):
    listed = sitemap(["/docs/a", "/shop/b", ".evil.example/docs/c"])
    rig.pages["/map"] = listed
    assert sorted(rig.first("/docs/").paths) == ["/docs/", "/docs/a", "/map"]


def test_new_pages_only_ignores_lastmod(rig):
    rig.pages["/map"] = sitemap({"/a": "2020-01-01"})
    rig.first(new_pages_only=True)
    rig.pages["/map"] = sitemap({"/a": "2020-02-02", "/b": "2020-02-02"})
    assert sorted(rig.check_all().paths) == ["/", "/b", "/map"]


def test_coverage_counts_all_of_a_sitemap_beyond_max_pages(rig):
    rig.pages["/map"] = FORMATS["text"]([f"/{n}" for n in range(1500)])
    rig.first(max_pages=3)
    assert (rig.coverage.fetched, rig.coverage.missing) == (3, {"beyond max_pages": 1498})
