"""Which pages are taken, and in what order."""

import pytest

from tests.sites.markup import article, html, index, links, redirect
from tests.sites.rig import HOME, added
from tests.support.site import Reply
from watcher.sites.coverage import gaps
from watcher.store.origins import get_origin


def tree(path):
    """Each page has two below it, three levels deep."""
    below = [f"{path.rstrip('/')}/{name}" for name in "ab"] if path.count("/") < 3 else []
    return article(path, links(*below))


def test_breadth_first_and_much_linked_pages_ahead(rig):
    rig.pages |= {"/": index("/a", "/b"), "/a": index("/x", "/y", "/hot"), "/b": index("/z", "/hot")}
    rig.pages["/hot"] = index("/deep")
    rig.answer = article
    assert rig.first().paths == ["/", "/a", "/b", "/hot", "/x", "/y", "/z", "/deep"]


def test_often_changing_pages_come_first(rig):
    rig.pages["/"] = index("/a", "/b")
    rig.answer = article
    rig.first()
    rig.pages["/b"] = article("/b", "<p>Payment is due within 14 days.</p>")
    rig.check_all()
    assert rig.check_all().paths == ["/", "/b", "/a"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"depth": 0}, "/"),
        ({"depth": 1}, "/ /a /b"),
        ({"allow": ["/a$"]}, "/ /a /a/a /a/a/a"),
        ({"deny": ["/a"]}, "/ /b /b/b /b/b/b"),
        ({"allow": ["/b"], "deny": ["/b/"]}, "/ /b"),
        ({"max_pages": 4}, "/ /a /b /a/a"),
    ],
)
def test_limits(rig, options, expected):
    rig.answer = tree
    assert rig.first(**options).paths == expected.split()


def test_a_seed_keeps_to_its_folder_but_for_its_own_links(rig):
    rig.pages["/docs/"] = index("a", "/terms", "https://other.example/", "mailto:a@b.c", "/logo.png")
    rig.answer = lambda path: article(path, links("/docs/b", "/shop"))
    assert rig.first("/docs/").paths == ["/docs/", "/docs/a", "/terms", "/docs/b"]


def test_nofollow_on_a_link_in_a_page_and_in_a_header(rig):
    rig.pages["/"] = html(links("/meta", "/header") + '<a rel="ugc NoFollow" href="/no">Log in</a>')
    rig.pages["/meta"] = index("/no1", head='<meta name="ROBOTS" content="noindex,nofollow">')
    rig.pages["/header"] = Reply(index("/no2"), headers={"X-Robots-Tag": "nofollow"})
    assert rig.first().paths == ["/", "/meta", "/header"]


def test_the_limit_is_reported_and_raising_it_announces_nothing(rig, caplog):
    rig.answer = tree
    rig.first(max_pages=3)
    assert "limit of 3 pages (max_pages)" in caplog.text
    assert "max_pages" in rig.check().lines["/"]["reason"]
    assert str(rig.coverage) == "3 of 7 pages (4 beyond max_pages)"
    rig.edit(max_pages=100)
    assert rig.check().events == []
    assert str(rig.coverage) == "15 of 15 pages"


def test_at_the_limit_a_list_tells_its_new_links_itself(rig):
    rig.pages["/"], rig.answer = index("/a", "/b"), article
    rig.first(max_pages=3)
    rig.pages["/"] = index("/c", "/a", "/b")
    assert rig.check().events == [("page.changed", "/")]


def test_rules_can_narrow_and_widen_without_an_alert(rig):
    rig.answer = tree
    rig.first(depth=2)
    rig.edit(deny=["/b"])
    assert sorted(rig.check_all().paths) == ["/", "/a", "/a/a"]
    rig.edit("deny", "depth")
    assert rig.check().events == []
    assert rig.coverage.fetched == 15


def test_a_first_crawl_that_is_cut_short_stays_silent(rig):
    rig.answer = tree
    rig.watch()
    rig.check(most=4)
    assert rig.check_due().events == []
    assert rig.coverage.fetched == 15


def test_what_a_new_page_leads_to_is_new_too(rig):
    rig.pages["/"] = index()
    rig.first()
    rig.pages |= {"/": index("/a"), "/a": article("a", links("/b")), "/b": article("b")}
    assert rig.check().events == added("/a", "/b")


def test_a_new_menu_item_on_every_page_is_one_event(rig):
    def serve(*menu):
        rig.answer = lambda path: article(path, aside=f"<nav>{links(*menu)}</nav>")

    serve("/a", "/b")
    rig.first()
    serve("/a", "/new", "/b")
    assert rig.check_all().events == added("/new")


def test_the_last_article_gains_a_link_to_the_next(rig):
    rig.pages |= {"/": index("/post/1"), "/post/1": article(1)}
    rig.first()
    rig.pages |= {"/": index("/post/2", "/post/1"), "/post/2": article(2)}
    rig.pages["/post/1"] = article(1, '<p>Next: <a href="/post/2">The bridge opens</a></p>')
    assert rig.check_all().events == added("/post/2")


def test_an_edit_beside_a_link_to_a_new_page(rig):
    rig.pages["/"] = article("home", "<p>Payment is due within 30 days.</p>")
    rig.first()
    rig.pages["/"] = article("home", '<p>Payment is due within 14 days.</p><p><a href="/fees">Fees</a></p>')
    rig.pages["/fees"] = article("fees")
    crawled = rig.check()
    assert crawled.events == [*added("/fees"), ("page.changed", "/")]
    assert crawled.edits("/") == [("Payment is due within 30 days.", "Payment is due within 14 days.")]


def test_broken_links_are_in_the_coverage_and_never_alert(rig):
    rig.pages |= {"/": index("/a", "/gone", "/down"), "/a": article("a"), "/down": Reply(status=500)}
    rig.first()
    assert rig.check().paths == ["/"], "old broken links wait until they are due"
    assert [rig.check_all().events for _ in range(3)] == [[], [], []]
    assert (rig.coverage.fetched, rig.coverage.missing) == (2, {"broken": 1, "failed": 1})
    assert rig.read(lambda c: list(gaps(c, rig.id)))[0] == (
        f"{HOME}/gone",
        "broken",
        "HTTP 404 Not Found",
        f"{HOME}/",
    )
    rig.pages |= {"/gone": article("gone"), "/down": article("down")}
    assert rig.check_all().events == added("/gone"), "the other was there before, and only failed"


def test_a_new_link_that_never_works_is_told_as_the_lists_edit(rig):
    rig.pages |= {"/": index("/a"), "/a": article("a")}
    rig.first()
    rig.pages["/"] = index("/gone", "/a")
    assert [rig.check().events for _ in range(4)] == [[], [], [("page.changed", "/gone")], []]


def test_a_topic_spends_the_limit_on_its_pages(rig):
    other = [f"/other/{n}" for n in range(8)]
    rig.pages["/"] = html(links(*other) + '<a href="/1">Solar subsidies</a>')
    rig.pages["/1"] = article("1", '<p>Solar panels and solar roofs. <a href="/2">Details</a></p>')
    rig.pages["/2"] = article("2", links("/other/9") + '<a href="/solar-parks">Map</a>')
    rig.answer = article
    assert rig.first(topic=["solar"], max_pages=4).paths == ["/", "/1", "/2", "/solar-parks"]


def test_languages(rig):
    rig.pages["/"] = html(links("/a", "/de/b", "/c") + '<a hreflang="fr" href="/d">Français</a>')
    rig.pages["/c"] = article("c", links("/e"), lang="de")
    rig.answer = article
    assert rig.first(languages=["en"]).paths == ["/", "/a", "/c"]
    assert rig.coverage.missing == {"in another language": 1}
    assert rig.check_all().paths == ["/", "/a"]


def test_file_types_are_reached_through_pages_that_stay_silent(rig):
    rig.pages |= {"/": index("/files"), "/files": index("/a.csv", "/b.pdf")}
    rig.answer = lambda path: (
        Reply(f"id,name\n1,{path}\n", type="text/csv") if ".csv" in path else article(path)
    )
    assert rig.first(file_types=["csv"]).paths == ["/", "/files", "/a.csv"]
    rig.pages["/files"] = index("/c.csv", "/news", "/a.csv", "/b.pdf")
    assert rig.check_all().events == added("/c.csv")


def test_a_selector_for_articles_does_not_stop_at_the_list(rig):
    rig.pages["/"], rig.answer = index("/a"), article
    rig.first(select="article")
    rig.pages["/"] = index("/b", "/a")
    assert [rig.check().events for _ in range(3)] == [added("/b"), [], []]


FORM = """<h1>Register</h1><form id="find" action="/search" {}><input type="hidden" name="in" value="all">
<input name="q"><select name="year"><option>2025<option selected>2026</select><input type="submit" name="go">
</form><form action="/subscribe"><input name="mail"></form>"""


def test_no_form_is_sent_unless_the_watch_names_it(rig):
    rig.pages["/"] = html(FORM.format(""))
    assert rig.first().paths == ["/"]


def test_pages_behind_a_form(rig):
    searches = ["/search?in=all&q=wind+park&year=2026", "/search?in=all&q=caf%C3%A9&year=2026"]
    rig.pages |= {"/": html(FORM.format("")), searches[0]: index("/a", "/secret"), searches[1]: index("/b")}
    rig.answer = article
    first = rig.first(form="#find", form_values=["q=wind park", "q=café"], deny=["secret"])
    assert first.paths == ["/", *searches, "/a", "/b"]
    rig.pages[searches[1]] = index("/c", "/b")
    assert rig.check().events == added("/c")


@pytest.mark.parametrize(
    ("attribute", "options", "said"),
    [
        ('method="post"', {}, "watcher only sends GET"),
        ("", {"form": "#other"}, "matches no form"),
        ("", {"form_values": ["query=x"]}, "no field 'query'; it has: in, q, year, go"),
        ('><input type="password" name="p"', {}, "does not log in"),
    ],
)
def test_a_form_that_cannot_be_sent_says_why(rig, attribute, options, said):
    rig.pages["/"] = html(FORM.format(attribute))
    crawled = rig.first(**{"form": "#find", "form_values": ["q=x"]} | options)
    assert crawled.paths == ["/"]
    assert said in crawled.lines["/"]["reason"]


@pytest.mark.parametrize(
    "seed", ['<frameset><frame src="/a"></frameset>', '<a href="/a"><img src="a.png"></a>']
)
def test_a_seed_without_text_still_leads_to_its_pages(rig, seed):
    rig.pages |= {"/": f"<html>{seed}</html>", "/a": article("a")}
    assert rig.first().paths == ["/", "/a"]
    assert [rig.check_all().events for _ in range(3)] == [[], [], []]


def test_the_words_of_a_link_are_not_kept_once_its_page_is_told(rig):
    rig.pages["/"], rig.answer = index(), article
    rig.first()
    rig.pages["/"] = html('<h1>Notices from Norrow</h1><a href="/a">The case of Ann Example</a>')
    assert rig.check().events == added("/a")
    assert rig.read(get_origin, rig.page("/a").id).words is None


def test_a_redirect_is_not_followed_to_what_is_denied(watcher, site):
    site.pages |= {"/": index("/go"), "/go": redirect("/private/a"), "/private/a": article("a")}
    watcher.configure({"url": site.url("/"), "kind": "site", "deny": ["/private/"]})
    line = watcher.check()[site.url("/go")]
    assert (line["result"], line["reason"]) == (
        "blocked",
        f"it redirects to {site.url('/private/a')}, which is denied",
    )
    assert site.take_paths() == ["/", "/go"]
