"""One page under many addresses, and addresses without end."""

import calendar
import re
from itertools import count

import pytest

from tests.sites.markup import article, html, index, links, redirect
from tests.sites.rig import HOME, added
from watcher.sites import traps


def test_spellings_of_an_address_are_one_request_that_keeps_what_the_server_needs(rig):
    spellings = [
        "/a?z=1&b=%2F&utm_source=x",
        "/a?b=%2f&z=1#top",
        "HTTPS://NORROW.example:443/x/../a?z=1&b=%2F",
    ]
    rig.pages["/"] = index(*spellings)
    rig.answer = article
    crawled = rig.first()
    assert crawled.paths == ["/", spellings[0]]
    assert list(crawled.lines) == ["/", "/a?b=%2F&z=1"]


@pytest.mark.parametrize("form", ["?PHPSESSID={}", ";jsessionid={}", "?sid={}", "?token={}", "?_={}"])
def test_session_ids_make_no_new_pages(rig, form):
    make_no_new_pages(rig, f"/{{page}}{form.format('{id}')}")


@pytest.mark.parametrize(
    ("address", "first", "shown"),
    [
        ("/s/{id}/{page}", 10**20, ""),
        ("/{id}/{page}", 10**20, ""),
        ("/{page}?sid={id}", 0x1000, ""),
        ("/{page}?v={id}", 0xA3F9C1E7B5D2F8A0, "<p>Session ID: {id}</p>"),
    ],
)
def test_session_ids_in_a_path_or_short_or_shown(rig, address, first, shown):
    make_no_new_pages(rig, address, first, shown)


def make_no_new_pages(rig, address, first=10**20, shown=""):
    sessions = count(first)

    def answer(path):
        session = f"{next(sessions):x}"
        onward = "".join(f'<a href="{address.format(page=p, id=session)}">Go to {p}</a> ' for p in "ab")
        return article(re.sub("[?;].*", "", path).rpartition("/")[2], onward + shown.format(id=session))

    rig.answer = answer
    assert len(rig.first().paths) < 30
    for _ in range(2):
        crawled = rig.check_all()
        assert crawled.events == []
        assert len(crawled.paths) < 30


def test_an_id_is_no_session_though_some_lead_to_the_same_apology(rig):
    def paths(*numbers):
        return [f"/{kind}?id={10**9 + n}" for kind in ("item", "review") for n in numbers]

    rig.pages["/"] = index(*paths(1, 2, 3))
    rig.answer = lambda path: article(path[:5] if path[-1] in "23" else path)
    rig.first()
    rig.pages["/"] = index(*paths(1, 2, 3, 4, 5))
    assert rig.check().events == added(*paths(4, 5))


@pytest.mark.parametrize("twin", ["same content", "redirect", "canonical"])
def test_a_new_address_of_a_known_page_is_not_announced(rig, twin):
    rig.pages |= {"/": index("/a", "/b"), "/a": article("a"), "/b": article("b")}
    rig.first()
    printed = article("a", "<p>Printed from our site.</p>", head=f'<link rel="canonical" href="{HOME}/a">')
    rig.pages["/twin"] = {"same content": article("a"), "redirect": redirect("/a"), "canonical": printed}[
        twin
    ]
    rig.pages["/"] = index("/twin", "/a", "/b")
    crawled = rig.check()
    assert crawled.events == []
    assert crawled.lines["/twin"]["reason"] == f"an alias of {HOME}/a"


def test_a_site_that_calls_every_page_its_home_page_still_has_news(rig):
    rig.pages["/"] = index("/a")
    rig.answer = lambda path: article(path, head='<link rel="canonical" href="/">')
    rig.first()
    rig.pages["/"] = index("/b", "/a")
    assert rig.check().events == added("/b")


def test_an_alias_is_known_though_the_sidebar_has_moved_on(rig):
    def serve(*latest):
        aside = f"<aside><h2>Latest</h2>{links(*latest)}</aside>"
        rig.answer = lambda path: article(path.partition("?")[0], aside=aside)

    rig.pages["/"] = index("/a", "/b")
    serve("/a", "/b")
    rig.first()
    rig.pages["/"] = index("/c", "/a?ref=home", "/a", "/b")
    serve("/c", "/a")
    assert rig.check().events == added("/c")
    assert rig.check_all().events == []


def test_a_new_page_under_two_addresses_is_announced_once(rig):
    rig.pages["/"] = index()
    rig.first()
    rig.pages |= {"/": index("/a", "/a/", "/s"), "/a": article(1), "/a/": article(1), "/s": redirect("/a")}
    assert [kind for kind, _ in rig.check().events] == ["page.added"]


def test_a_change_is_told_once_for_a_page_and_its_aliases(rig):
    rig.pages |= {"/": index("/a", "/b", "/c"), "/a": article(1), "/b": article(1), "/c": redirect("/a")}
    rig.first()
    rig.pages["/a"] = rig.pages["/b"] = article(1, "<p>Payment is due within 14 days.</p>")
    assert [kind for kind, _ in rig.check_all().events] == ["page.changed"]
    rig.pages["/b"] = article(1, "<p>Payment is due within 7 days.</p>")
    assert rig.check_all().events == [("page.changed", "/b")], "an alias that goes its own way is watched"


def test_the_seed_under_another_name(rig):
    rig.pages["/"] = rig.pages["/index.html"] = index("/index.html", "/a")
    rig.answer = article
    rig.first()
    rig.pages["/"] = rig.pages["/index.html"] = index("/b", "/index.html", "/a")
    assert rig.check_all().events == added("/b")


def test_the_buttons_of_a_new_page_are_no_new_pages(rig):
    rig.pages["/"] = index()
    rig.first()
    buttons = '<a href="?replytocom=5">Reply</a> <a href="?share=x">Share</a> <a href="/a/print">Print</a>'
    rig.pages |= {
        "/": index("/a"),
        "/a": article("a", buttons),
        "/a/print": article("a").replace("<nav>Menu</nav>", ""),
        "/a?share=x": redirect("https://other.example/"),
        "https://other.example/": article("other"),
    }
    assert rig.check().events == added("/a")


def test_a_link_that_redirects_off_the_site_leads_no_further(rig):
    rig.pages |= {"/": index("/out"), "/out": redirect("https://other.example/")}
    rig.pages["https://other.example/"] = index("/x", f"{HOME}/y")
    assert "https://other.example/x" not in rig.first().paths
    assert "/out" not in rig.check_all().paths


def test_the_site_is_where_the_seed_redirects_with_or_without_www(rig):
    rig.pages["/"] = redirect("https://www.new.example/en/")
    rig.pages["https://www.new.example/en/"] = index("a", "https://new.example/en/b", f"{HOME}/c")
    assert sorted(rig.first().paths[2:]) == ["https://new.example/en/b", "https://www.new.example/en/a"]


def test_a_link_with_and_without_www_or_tls_is_announced_once(rig):
    rig.pages["/"] = index()
    rig.answer = lambda path: article(path.rpartition("/")[2])
    rig.first()
    rig.pages["/"] = index("/a", "http://norrow.example/a", "https://www.norrow.example/a")
    assert len(rig.check().events) == 1


def _number(path):
    return int((re.findall(r"-?\d+", path) or [0])[-1])


def _month(address):
    def answer(path):
        numbers = [int(n) for n in re.findall(r"\d+", path)]
        now = numbers[0] * 12 + numbers[1] - 1 if numbers else 2026 * 12
        before, after = (address.format(n // 12, n % 12 + 1) for n in (now - 1, now + 1))
        name = f"{calendar.month_name[now % 12 + 1]} {now // 12}"
        return html(
            f'<h1>{name}</h1><p>No events.</p><a href="{before}">Previous</a> <a href="{after}">Next</a>'
        )

    return answer


def _days(path):
    year, month, *_ = [int(n) for n in re.findall(r"\d+", path)] or [2026, 1]
    days = "".join(f'<td><a href="/trap/{year}/{month}/{day}">{day}</a></td>' for day in range(1, 29))
    onward = f'<a href="/trap/{year + month // 12}/{month % 12 + 1}">Next month</a> <a href="/real">About</a>'
    return html(f"<h1>{calendar.month_name[month]} {year}</h1><table><tr>{days}</tr></table>{onward}")


def _facets(path):
    more = (f"{path}{'&' if '?' in path else '?'}{name}={n}" for name in "abcd" for n in (1, 2))
    return html(
        f"<h1>Shop</h1><p>{len(path)} products</p>" + "".join(f'<a href="{u}">Filter</a>' for u in more)
    )


def _shelves(path):
    """Each filter shows other pages of the site, in their own words."""
    shelf = links(*(f"/real#{path}{n}" for n in range(3)))
    return _facets(path).replace("</h1>", f"</h1>{shelf}")


TRAPS = {
    "calendar with a print view": lambda path: _month("/trap?year={}&month={}")(path).replace(
        "</h1>",
        f'</h1><a href="/trap/print?{path.partition("?")[2]}">Print</a>' if "print" not in path else "",
    ),
    "filters over known pages": _shelves,
    "calendar in the query": _month("/trap?year={}&month={}"),
    "calendar in the path": _month("/trap/{}/{:02}/"),
    "calendar with days": _days,
    "counter": lambda path: html(f'<p>Day {_number(path)}</p><a href="/trap?d={_number(path) + 1}">On</a>'),
    "counter in the path": lambda path: html(
        f'<p>Day {_number(path)}</p><a href="/trap/day/{_number(path) + 1}">Next day</a>'
    ),
    "empty pages": lambda path: html(
        f'<p>Page {_number(path)}</p><a rel="next" href="/trap?page={_number(path) + 2}">Next</a>'
    ),
    "the last page again": lambda path: html(
        f'{links("/real", "/x")}<p>Page {_number(path)}</p><a href="/trap?page={_number(path) + 2}">Next</a>'
    ),
    "growing path": lambda path: html(f'<p>{path}</p><a href="{path}/a">A</a> <a href="{path}/b">B</a>'),
    "growing query": lambda path: html(f'<p>{len(path)}</p><a href="/trap?x={path[8:]}1">Again</a>'),
    "facets": _facets,
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_ends_and_hides_no_real_page(rig, trap):
    rig.pages |= {"/": index("/trap", "/real"), "/real": index("/deep"), "/deep": article("deep")}
    rig.answer = lambda path: TRAPS[trap](path) if path.startswith("/trap") else None
    rig.watch()
    paths = rig.check(most=200).paths
    assert "/deep" in paths
    assert len(paths) < 100
    again = rig.check_all()
    assert (len(again.paths), again.events) == (len(paths), [])


def test_an_archive_whose_entries_differ_only_in_numbers_is_no_trap(rig):
    def month(path):
        n = _number(path)
        onward = f'<a href="/{2000 + n + 1}/01/{n + 1}">On</a>' * (n < 15)
        return html(f'<h1>Archive</h1><a href="/post/{n}">Post {n}</a> {onward}')

    rig.answer = lambda path: article(path) if path.startswith("/post") else month(path)
    assert "/post/15" in rig.first().paths


def test_a_tree_of_numbered_queries_is_no_trap(rig):
    def node(path):
        below = range(3 * _number(path) + 1, min(3 * _number(path) + 4, 40))
        return html(
            f"<h1>Node {_number(path)}</h1>" + "".join(f'<a href="/n?id={n}">Node {n}</a> ' for n in below)
        )

    rig.answer = node
    assert len(rig.first().paths) == 40


def test_a_chain_of_real_pages_is_no_trap(rig):
    rig.answer = lambda path: article(path, f'<a href="/2026/05/{min(_number(path) + 1, 28)}">Next</a>')
    assert len(rig.first().paths) == 29


def test_numbered_pages_that_differ_only_in_numbers_are_no_trap(rig, monkeypatch):
    def answer(path):
        below = [f"/item/{n}" for n in (2 * _number(path), 2 * _number(path) + 1) if n < 16]
        return html(f"<p>Item {_number(path)}</p>" + "".join(f'<a href="{url}">Related</a>' for url in below))

    monkeypatch.setattr(traps, "allowance", lambda family: 3)
    rig.answer = answer
    assert len(rig.first("/item/1").paths) == 15


def test_a_long_thread_of_like_comments_is_read_to_its_end(rig):
    def answer(path):
        number = _number(path) or 1
        comments = "".join(f"<li>Reading {n}: {n * 7} litres</li>" for n in range(3 * number, 3 * number + 3))
        return html(f"<ul>{comments}</ul>" + f'<a href="/?page={number + 1}">Next</a>' * (number < 25))

    rig.answer = answer
    assert len(rig.first().paths) == 25


def test_a_long_page_that_becomes_a_site_knows_its_copies(shared_rig):
    rig = shared_rig
    clauses = "".join(
        f"<p>Clause {number} applies to every order that we accept.</p>" for number in range(200)
    )
    rig.pages["/"] = rig.pages["/copy"] = f'<html><h1>Terms</h1>{clauses}<a href="/help">Help</a></html>'
    rig.pages["/help"] = "<html><h1>Help</h1><p>Write to us about any order.</p></html>"
    rig.first(kind="page")
    rig.edit(kind="site")
    assert rig.check_all().events == []
    rig.pages["/help"] = rig.pages["/help"].replace("</p>", '</p><a href="/copy">Printable terms</a>')
    crawled = rig.check_all()
    assert "/copy" in crawled.paths
    assert ("page.added", "/copy") not in crawled.events
