import time
from dataclasses import replace

from sqlalchemy import insert

from tests.support.offline import URL
from tests.support.site import terms
from tests.web.pages import shop
from watcher.history.indexing import catch_up
from watcher.model.events import Edit, Notice
from watcher.store.events import add_event
from watcher.store.schema import pages
from watcher.watches.manage import find_page
from watcher.web.screen import PER_SCREEN

SHOP = "https://example.com/kettle"


def test_an_empty_inbox_says_what_to_do_next(watcher, web, offline):
    assert "Watch your first page" in web.open("/").text
    watcher.configure(URL)
    offline.check(terms())
    assert "Nothing has changed yet watcher is following 1 watch." in web.open("/").text


def test_unread_come_first_and_filters_narrow(each_database, watcher, web, offline):
    watcher.configure({"url": URL, "tags": ["Légal"]}, {"url": SHOP, "kind": "price", "tags": ["home"]})
    for page, url in ((terms(30), URL), (terms(14), URL), (shop("29.00"), SHOP), (shop("24.00"), SHOP)):
        offline.check(page, url)
    payment, price = "Payment: 30 → 14 days", "Kettle: 29.00 → 24.00 EUR (−17%)"
    assert web.open("/").texts(".lead") == [f"Unread: {price}", f"Unread: {payment}"]

    web.follow("Kettle")
    assert web.open("/").texts(".lead") == [f"Unread: {payment}", price]
    assert web.open("/?tag=LÉGAL&kind=").texts(".lead") == [f"Unread: {payment}"]
    assert web.open("/?kind=price").texts(".lead") == [price]
    assert "No change fits" in web.open("/?kind=price&tag=légal").text

    assert web.open("/").follow("Kettle").press("Keep unread").texts(".count") == ["2 unread"]
    assert web.open("/?kind=price").press("Mark all as read").note == "Marked 1 change as read."
    assert web.open("/").texts(".unread .lead") == [f"Unread: {payment}"]


def test_marking_all_as_read_spares_what_came_meanwhile(watcher, web, offline):
    watcher.configure(URL)
    offline.check(terms(30))
    offline.check(terms(14))
    web.open("/")
    offline.check(terms(7))
    assert web.press("Mark all as read").texts(".unread .lead") == ["Unread: Payment: 14 → 7 days"]


def test_paging_shows_each_change_once(watcher, web, offline):
    watcher.configure(URL)
    for days in range(PER_SCREEN + 13):
        offline.check(terms(days + 2))
    events = web.api("/events")["items"]
    for event in events[:5]:
        web.api(f"/events/{event['id']}", "PATCH", unread=False)
    seen = web.open("/").texts(".lead") + web.follow("Older changes").texts(".lead")
    summaries = [event["summary"] for event in events]
    assert seen == [f"Unread: {summary}" for summary in summaries[5:]] + summaries[:5]
    assert "Older changes" not in web.text


def test_search_says_when_text_came_and_went(each_database, watcher, web, offline, workspace):
    watcher.configure(URL)
    for days in (30, 14, 7):
        offline.check(terms(days))
    assert "still reading 3 versions" in web.open("/search").press("Search", q="within 14 DAYS").text
    catch_up(workspace)
    web.open(web.address)
    assert web.texts("mark") == ["within 14 days"]
    assert "still reading" not in web.text
    results = web.address
    assert web.follow("within 14 days").texts("#found mark") == ["within 14 days"]
    assert web.open(results).follow("Gone since").texts("h1") == ["Payment: 14 → 7 days"]
    assert "No version holds that" in web.open("/search?q=%25").text


def test_an_edit_on_many_pages_of_a_site_is_one_row(watcher, web, offline, workspace):
    watcher.configure({"url": URL, "kind": "site"})
    offline.check(terms())
    release = Edit("changed", None, "This is release 3.2.", "This is release 3.3.")
    news = Edit("added", None, None, "Pier 17 is closed to all traffic.")
    with workspace.database.write() as connection:
        stored, seed = find_page(connection, URL)
        for number in range(3 * PER_SCREEN):
            row = {"watch_id": stored.id, "host": "example.com", "may_be_private": False, "role": "page"}
            row |= dict.fromkeys(("url", "request_url"), f"{URL}/{number}")
            page = replace(seed, id=connection.scalar(insert(pages).returning(pages.c.id), row))
            notice = Notice("page.changed", "…", (release, *[news] * (number == 3)), title=f"Pier {number}")
            add_event(connection, stored.watch, page, notice, time.time(), since=None, notify=False)
    own, shared = web.open("/").texts(".lead")
    assert ("Pier 17 is closed" in own, "3.2 → 3.3" in shared) == (True, True)
    assert web.texts("summary")[-1] == "The same on 150 pages"
    assert "Pier 3" in web.texts(".meta span")
    assert web.press("Mark these as read").note == "Marked 149 changes as read."
    assert len(web.texts(".lead")) == 2


def test_reading_on_keeps_the_filter(watcher, web, offline):
    watcher.configure({"url": URL, "tags": ["R&D"]}, {"url": SHOP, "kind": "price"})
    for page, url in ((terms(30), URL), (terms(14), URL), (shop("29.00"), SHOP), (shop("24.00"), SHOP)):
        offline.check(page, url)
    offline.check(terms(7))
    inbox = web.open("/?tag=R%26D").address
    assert web.follow("14 → 7").follow("Side by side").press("Keep unread").address == inbox
    assert web.follow("14 → 7").follow("Next unread").texts("h1") == ["Payment: 30 → 14 days"]
    assert web.follow("Back to the inbox").address == inbox
    assert web.texts(".calm") == ["Nothing new under this filter. 1 unread elsewhere"]
    web.follow("unread elsewhere").press("Mark all as read")
    assert web.open(inbox).texts(".calm") == ["Nothing new. You have read every change."]
