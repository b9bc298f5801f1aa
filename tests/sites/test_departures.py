"""Pages that are removed or move, a page's documents, and a shop's products."""

import pytest

from tests.sites.markup import article, html, index
from tests.sites.rig import HOME, added
from tests.support.documents import cards, json_ld, offer, pdf, shop
from tests.support.site import Reply
from watcher.api import Watcher
from watcher.store.events import recent_events

PATHS = "/a", "/b", "/c", "/d"


def redirect(to, status=301):
    return Reply(status=status, headers={"Location": to})


@pytest.fixture
def book(rig):
    rig.pages = {path: article(path) for path in PATHS} | {"/": index(*PATHS)}
    rig.first()
    return rig


def told(rig):
    events = rig.read(recent_events, 100)
    return sorted(
        (e.type, e.url.removeprefix(HOME), e.moved_from and e.moved_from.removeprefix(HOME)) for e in events
    )


@pytest.mark.parametrize("listed", [("/a", "/c", "/d"), ("/new", "/a", "/c", "/d")])
def test_a_page_that_leaves_its_list_is_removed_once_and_may_come_back(book, listed):
    book.pages |= {"/": index(*listed), "/new": article("/new"), "/b": Reply(status=410)}
    assert book.check().events == [*added(*{*listed} - {*PATHS}), ("page.removed", "/b")]
    assert [book.check_all().events for _ in range(3)] == [[]] * 3
    assert not book.coverage.missing
    book.pages |= {
        "/": index(*listed, "/b"),
        "/b": article("/b").replace("</main>", "<p>Closed in May.</p></main>"),
    }
    assert book.check().events == [*added("/b"), ("page.changed", "/b")]


def test_a_page_that_is_withdrawn_as_new_ones_push_its_list_along(book):
    book.pages |= {"/": index("/new", "/a", "/b", "/c"), "/new": article("/new"), "/d": None}
    assert book.check().events == [*added("/new"), ("page.removed", "/d")]


def test_a_link_that_leaves_while_its_page_stays_is_an_edit(book):
    book.pages["/"] = index("/a", "/c", "/d")
    assert book.check().events == [("page.changed", "/")]


def test_a_stray_404_and_a_site_that_is_all_404_remove_nothing(book):
    kept, replies = book.pages.pop("/b"), [None]
    book.answer = lambda path: replies.pop() if replies else kept
    assert book.check_all().events == []
    book.pages, book.answer = {}, lambda path: None
    assert [book.check_all().events for _ in range(3)] == [[], [], [("page.failing", "/")]]


@pytest.mark.parametrize(
    "old", [redirect("/e"), redirect("/e", 308), '<meta http-equiv="refresh" content="0;url=/e">', None]
)
@pytest.mark.parametrize("is_listed", [True, False])
def test_a_move_is_one_event_and_the_history_goes_on(book, old, is_listed):
    book.pages |= {"/b": old, "/e": book.pages["/b"].replace("</body>", "<footer>Release 2</footer></body>")}
    book.pages["/"] = index("/a", "/e", "/c", "/d") if is_listed or old is None else book.pages["/"]
    known = book.page("/b").id
    book.check_all()
    assert (told(book), book.page("/e").id) == ([("page.moved", "/e", "/b")], known)
    book.pages["/e"] = book.pages["/e"].replace("</main>", "<p>The fee is now 9 euros.</p></main>")
    assert book.check_all().events == [("page.changed", "/e")]


@pytest.mark.parametrize(
    ("reply", "events"),
    [
        (redirect("/c"), [("page.moved", "/c", "/b")]),
        (redirect("/"), [("page.removed", "/b", None)]),
        (redirect("/b/"), []),
        (redirect("/b/?x=1", 302), []),
    ],
)
def test_other_redirects(book, reply, events):
    book.pages |= {"/b/": book.pages["/b"], "/b/?x=1": book.pages["/b"], "/b": reply}
    book.check_all()
    book.check_all()
    assert told(book) == events


def test_a_vacated_address_is_watched_when_it_is_linked_again(book):
    book.pages |= {"/b": None, "/e": book.pages["/b"], "/": index("/a", "/e", "/c", "/d")}
    book.check()
    book.pages |= {"/b": article("another"), "/": index("/a", "/e", "/c", "/d", "/b")}
    assert book.check().events == added("/b")


def test_a_withdrawn_entry_that_seems_to_slide_to_the_next_page(book):
    def publish(*paths):
        book.pages["/"] = index(*paths).replace("</main>", '<a rel="next" href="/?page=2">Older</a></main>')

    book.pages |= {
        "/?page=2": index("/x", "/y", "/z"),
        **{path: article(path) for path in ("/x", "/y", "/z", "/new")},
    }
    publish(*PATHS)
    book.check()
    publish("/new", "/a", "/b", "/c")
    book.pages["/d"] = None
    assert book.check().events == [*added("/new"), ("page.removed", "/d")]


def test_a_headings_permalink_sign_is_no_text(book):
    for sign in ("¶", "\uf0c1"):
        book.pages["/a"] = article("/a").replace("</h1>", f'<a href="#top">{sign}</a></h1>')
        assert book.check("/a").events == []


def test_a_new_page_has_its_own_title_and_first_words(book):
    book.pages["/"] = book.pages["/"].replace(
        "</main>", '<a href="/e">If not, click here to continue.</a></main>'
    )
    book.pages["/e"] = html("<h1>Gate repairs</h1><p>The east gate closes in May.</p>")
    book.check()
    (event,) = (each.as_json() for each in book.read(recent_events, 9) if each.type == "page.added")
    assert (event["summary"], event["title"]) == ("New page: Gate repairs", "Gate repairs")
    assert event["text"] == "The east gate closes in May."


def test_a_new_broken_link_is_an_edit_of_the_page_that_holds_it(book):
    book.pages["/"] = index("/x", "/y", *PATHS)
    for _ in range(4):
        book.check()
    assert told(book) == [("page.changed", "/", None)] * 2


def test_a_pages_documents_are_watched_with_it_on_any_host(rig):
    def listing(signature, *names):
        links = "".join(
            f'<li><a href="https://files.example/{n}.pdf?token={signature}">Guidance {n}</a>' for n in names
        )
        return html(
            f'<h1>Rules</h1><ul id="own">{links}</ul><a href="/other.pdf">Other</a> <a href="/a">More</a>'
        )

    hours = {"one": 72, "two": 5, "three": 1}
    rig.answer = lambda url: Reply(pdf([f"Report within {hours[url.split('/')[-1].split('.')[0]]} hours."]))
    rig.pages["/"] = listing(1, "one", "two")
    assert len(rig.first(kind="page", documents=True, select="#own").paths) == 3
    rig.pages["/"], hours["one"] = listing(2, "one", "two", "three"), 24
    assert rig.check().events == [
        ("page.added", "https://files.example/three.pdf"),
        ("page.changed", "https://files.example/one.pdf"),
    ]
    rig.edit("documents")
    assert rig.check_all().paths == ["/"]


def test_coverage_counts_other_hosts_documents_until_they_are_watched(rig):
    rig.pages["/"] = html('<h1>Rules</h1><p>Read <a href="https://files.example/a.pdf">the rules</a>.</p>')
    rig.answer = lambda url: Reply(pdf(["Report within 72 hours."]))
    assert (rig.first().paths, rig.coverage.missing) == (["/"], {"documents on other hosts": 1})
    rig.edit(documents=True)
    assert (rig.check().events, rig.coverage.fetched) == ([], 2)


def test_a_shops_listing_leads_to_a_products_price_and_says_nothing_itself(rig):
    def stock(prices):
        rig.pages = {
            "/": shop(cards({name: f"${price}.00" for name, price in prices.items()}), name="Kettles")
        }
        for name, price in prices.items():
            buy = f'<p class="price">${price}.00</p><button>Add to cart</button><a href="/">All</a>'
            rig.pages[f"/p/{name}"] = shop(buy, json_ld(offer(str(price)), name=name), name=name)

    prices = {"Alder": 30, "Birch": 40, "Cedar": 50, "Elm": 60}
    stock(prices)
    assert len(rig.first(prices=True, price_alert="drop").paths) == 6
    stock(prices | {"Birch": 35, "Elm": 70})
    crawled = rig.check()
    assert (crawled.events, sorted({*crawled.paths} - {"/cart"})) == (
        [("price.changed", "/p/Birch")],
        ["/", "/p/Birch", "/p/Elm"],
    )
    assert len(Watcher(rig.workspace).prices()) == 4
    elm = rig.pages.pop("/p/Elm")
    assert (rig.check_all().events, len(Watcher(rig.workspace).prices())) == ([("page.removed", "/p/Elm")], 3)
    rig.pages["/p/Elm"] = elm
    assert (rig.check_all().events, len(Watcher(rig.workspace).prices())) == (added("/p/Elm"), 4)
