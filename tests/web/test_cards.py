"""A list's change as cards, and its items in the API."""

import re

import feedparser

from tests.support.offline import URL
from tests.support.site import Reply, page
from tests.web.test_api import walk

FLATS = {
    1: ("Attic flat by the canal", 900),
    2: ("Garden flat near the station", 1100),
    3: ("Studio above the bakery", 650),
    4: ("Loft in the old mill", 1400),
}
LATER = {5: ("Cottage &lt;b&gt; on the green", 1250), 1: FLATS[1], 2: (FLATS[2][0], 1050), 4: FLATS[4]}


def flats(listed, fee=30):
    cards = "".join(
        f'<li class="flat"><h3><a href="/flat/{n}">{title}</a></h3><p class="rent">€{rent} a month</p>'
        f'<p class="place">Quay Street {n}</p></li>'
        for n, (title, rent) in listed.items()
    )
    return page(f"<h2>Flats to let</h2><ul>{cards}</ul><h2>Fees</h2><p>A viewing costs {fee} euros.</p>")


def rates(*rows):
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return page(
        f"<h2>Rates</h2><table><tr><th>Zone</th><th>Standard</th><th>Express</th></tr>{cells}</table>"
    )


def test_items_that_came_changed_and_went_are_cards(changed):
    web = changed(flats(FLATS), flats(LATER, fee=45))
    assert web.texts(".subhead") == ["New · 1", "Changed · 1", "Gone · 1", "In the text"]
    assert [(a.text_content(), a.get("href")) for a in web.tree.cssselect(".card h3 a")] == [
        ("Cottage <b> on the green", "https://example.com/flat/5"),
        ("Garden flat near the station", "https://example.com/flat/2"),
        ("Studio above the bakery", "https://example.com/flat/3"),
    ]
    assert web.texts(".card.added .details li") == ["€1250 a month", "Quay Street 5"]
    assert web.texts(".card.changed del, .card.changed ins") == ["1100", "1050"]
    assert web.texts(".sheet:not(.cards) ins") == ["45"]
    assert len(web.tree.cssselect("main > .sheet .edit[data-row] .rule")) == 4
    assert web.follow("Side by side").texts(".card.changed .sides > div") == [
        "€1100 a month",
        "€1050 a month",
    ]


def test_a_feed_reader_gets_the_items_with_their_links(changed):
    feed = feedparser.parse(changed(flats(FLATS), flats(LATER)).http.get("/feed.atom").content)
    content = feed.entries[0].content[0].value
    assert (feed.bozo, len(feed.entries)) == (False, 1)
    assert "New: <ins>Cottage &lt;b&gt; on the green" in content
    assert "Gone: <del>Studio above the bakery" in content
    assert 'href="https://example.com/flat/5"' in content


def test_a_rows_cells_have_their_columns_names(changed):
    city, coast = ("City", "€12", "€20"), ("Coast", "€18", "€31")
    web = changed(rates(city, coast), rates(("City", "€14", "€22"), coast, ("Islands", "€40", "€74")))
    assert web.texts(".card h3") == ["Islands", "City"]
    assert web.texts(".card.added .details li") == ["Standard €40", "Express €74"]
    assert web.texts(".card.changed .edit .name") == ["Standard", "Express"]


def test_a_record_is_told_by_its_key_and_other_fields(changed):
    sheets = "id,name,price\n1,Bolt,3\n2,Nut,4\n", "id,name,price\n1,Bolt,5\n2,Nut,4\n7,Rivet,9\n"
    web = changed(*(Reply(sheet, type="text/csv") for sheet in sheets))
    assert web.texts(".card h3") == ["id 7", "id 1"]
    assert web.texts(".details li") == ["name Rivet", "price 9", "name Bolt"]


def test_paging_shows_each_card_and_then_the_text(changed):
    many = {n: (f"Flat number {n} by the canal", 900 + n) for n in range(10, 170)}
    web = changed(flats(FLATS), flats(many | FLATS, fee=45))
    first = web.texts(".card h3")
    assert (web.texts(".subhead"), web.texts("ins")) == (["New · 160"], [])
    assert first + web.follow("The next edits (11 left)").texts(".card h3") == [t for t, _ in many.values()]
    assert web.texts("ins") == ["45"]


def test_the_api_lists_a_pages_items(watcher, web, offline):
    watcher.configure(URL)
    offline.check(Reply(status=500))
    assert walk(web, "/watches/1/items") == []
    offline.check(flats(FLATS))
    started = web.api("/watches/1/items?limit=3")
    offline.check(flats(LATER))
    items = started["items"] + walk(web, started["next"].removeprefix("/api/v1"))
    assert [item["title"] for item in items] == [title for title, _ in FLATS.values()]
    assert (items[1]["link"], items[1]["fields"]["rent"]) == ("https://example.com/flat/2", "€1100 a month")
    assert [(item["link"][-1], item["version"]) for item in walk(web, "/pages/1/items?limit=1")] == [
        (number, 2) for number in "5124"
    ]
    assert "no version 9" in web.api("/pages/1/items?version=9", status=404)["detail"]
    assert "no item 1" in web.api("/items/1", status=404)["detail"]
    assert "Only a spider" in web.api("/watches/1/items?removed=true", status=400)["detail"]
    described = web.http.get("/openapi.json").json()["paths"]
    for path in ("watches/{watch_id}/items", "pages/{page_id}/items", "items/{item_id}/versions"):
        assert described[f"/api/v1/{path}"]["get"]["security"] == [{"token": []}]


def test_the_api_lists_a_feeds_entries(watcher, web, offline):
    watcher.configure(URL)
    entries = "".join(f"<item><title>Release {n}</title><link>{URL}/{n}</link></item>" for n in (2, 1))
    offline.check(Reply(f"<rss><channel><title>News</title>{entries}</channel></rss>", type="text/xml"))
    listed = [(item["title"], item["link"]) for item in walk(web, "/watches/1/items")]
    assert sorted(listed) == [("Release 1", f"{URL}/1"), ("Release 2", f"{URL}/2")]


def test_a_field_that_a_card_prints_twice_is_one_edit(changed, offline):
    def twice(listed):
        return re.sub(r'<p class="rent">(.*?)</p>', r'\g<0><div class="narrow">\1</div>', flats(listed))

    web = changed(twice(FLATS), twice(FLATS | {2: LATER[2]}))
    assert web.texts(".card.changed ins") == ["1050"]
    assert [edit.after for edit in offline.events()[-1].edits] == ["€1050 a month"]


def test_the_heading_of_a_form_is_not_that_of_the_list_below_it(changed):
    form = '<form><h3>Subscribe</h3><input name="mail"></form><ul>'
    web = changed(*(flats(listed).replace("<ul>", form) for listed in (FLATS, LATER)))
    assert len(web.texts(".card")) == 3
    assert "Subscribe" not in web.texts(".cards .place")
