"""What a site's crawl or a spider's run finds in one go."""

from tests.support.site import Reply, page
from tests.web.test_api import walk
from watcher.web.screens import together

TOPICS = ["safety", "leave", "travel", "expenses", "hiring", "parking"]


def handbook(topics, extension):
    def chapter(topic):
        own = f"<p>This chapter explains how {topic} is handled, and whom to ask about {topic}.</p>"
        shared = f"<h2>Help with {topic}</h2><p>Questions go to the people team on extension {extension}.</p>"
        return f"<html><title>{topic.title()}</title><body><main>{own}{shared}</main></body></html>"

    links = "".join(f'<li><a href="/{topic}">{topic}</a></li>' for topic in topics)
    return {"/": page(f"<ul>{links}</ul>")} | {f"/{topic}": chapter(topic) for topic in topics}


def test_a_sites_shared_edit_and_its_removed_and_moved_pages(watcher, web, site):
    watcher.configure({"url": site.url("/"), "kind": "site", "tags": ["docs"]})
    site.pages = old = handbook(TOPICS, 4410)
    watcher.check()
    site.pages = handbook(TOPICS, 5520) | {"/trips": old["/travel"], "/parking": Reply(status=410)}
    site.pages["/travel"] = Reply(status=301, headers={"Location": "/trips"})
    site.pages["/leave"] = site.pages["/leave"].replace("is handled", "is granted and paid")
    watcher.check()

    web.open("/?tag=docs").follow("4410 → 5520")
    assert (web.texts("del"), web.texts("ins")) == (["4410"], ["5520"])
    assert sorted(web.texts(".holders li")) == ["Expenses", "Hiring", "Leave has more", "Safety"]
    assert web.texts(".sheet h2") == []
    assert "Ignored from now on" in web.press("Ignore this").text
    assert web.texts(".count") == ["3 unread"]
    assert web.press("Keep unread").texts(".count") == ["6 unread"]
    assert web.address.endswith("/?tag=docs")

    screens = [web.follow("Removed: Parking").text]
    while "Next unread" in web.text:
        screens.append(web.follow("Next unread").text)
    assert len(screens) == 4
    assert "it answers HTTP 410" in screens[0]
    assert "explains how parking" in screens[0].partition("What it last said")[2]
    address = f"{site.host}:{site.port}"
    (moved,) = (screen for screen in screens if "its history goes on" in screen)
    assert f"From{address}/travel To{address}/trips" in moved
    (event,) = web.api("/events?type=page.moved")["items"]
    assert (event["from"], event["url"]) == (site.url("/travel"), site.url("/trips"))


def test_a_spiders_many_items_are_one_row_and_one_screen(board, web, monkeypatch):
    board.crawl()
    board.post(*range(12, 18))
    board.salaries |= dict.fromkeys(range(6), 40000)
    del board.salaries[8]
    board.crawl(WATCHER_ALL="1")
    leads = ["6 new items", "6 items changed", "Removed: Welder 8"]
    assert web.open("/").texts(".lead") == [f"Unread: {lead}" for lead in leads]

    monkeypatch.setattr(together, "_CARDS_A_SCREEN", 4)
    titles = web.follow("6 new items").texts(".card h3")
    assert web.texts(".count") == ["9 unread"]
    titles += web.follow("The next ones (2 left)").texts(".card h3")
    assert sorted(titles) == [f"Welder {n}" for n in range(12, 18)]
    assert f"salary 300{titles[-1][-2:]}" in web.texts(".details li")
    assert web.open("/").follow("6 items changed").texts(".card ins") == ["40000"] * 4
    assert web.press("Ignore this").texts(".rule .badge") == ["Ignored from now on"] * 4
    assert web.follow("Details").texts(".subhead") == ["Changed", "All its fields"]
    assert "no longer finds this item" in web.open("/").follow("Removed: Welder 8").text
    assert "no such change" in web.open("/together?watch=1&type=item.added&first=9&last=1", 404).text

    items = {item["key"]: item for item in walk(web, "/watches/1/items?limit=5")}
    assert items.keys() == {f"J{n}" for n in board.salaries}
    assert web.api(f"/items/{items['J2']['id']}") == items["J2"]
    versions = walk(web, f"/items/{items['J2']['id']}/versions?limit=1")
    assert [version["fields"]["salary"] for version in versions] == ["30002", "40000"]
    assert [(edit["section"], edit["before"]) for edit in versions[1]["edits"]] == [("salary", "30002")]
    (gone,) = walk(web, "/watches/1/items?removed=true")
    assert (gone["removed"], gone["fields"]["salary"]) == (True, "30008")
    assert web.api(f"/items/{gone['id']}/versions")["items"][-1]["fields"] is None
