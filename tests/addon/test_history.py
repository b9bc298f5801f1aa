"""A spider's items in the commands, the web page and the API."""

import re

import pytest

from tests.support.board import jobs
from tests.web.visitor import Visitor


@pytest.fixture
def changed(board, workspace):
    board.crawl()
    board.post(12)
    board.salaries[7] = "45000 &lt;b&gt;"
    del board.salaries[5]
    board.crawl(WATCHER_ALL="1")
    return board


def test_the_commands(changed, cli):
    items = {line["key"]: (line["title"], line["result"]) for line in cli.lines("list", "jobs")}
    assert (len(items), items["J5"], items["J7"]) == (13, ("Welder 5", "removed"), ("Welder 7", "changed"))
    assert "1 new, 1 changed, 1 removed" in cli.run("history", "jobs")
    assert {(e["op"], e["section"], e["before"], e["after"]) for e in cli.lines("diff", "jobs")} == {
        ("added", None, None, "Welder 12"),
        ("changed", "Welder 7 › salary", "30007", "45000 <b>"),
        ("removed", None, "Welder 5", None),
    }
    then, now = (cli.lines("show", "jobs", number)[0]["items"] for number in (1, 2))
    assert {item["key"] for item in then} ^ {item["key"] for item in now} == {"J5", "J12"}
    for name in ("J7", "jobs#J7", changed.site.url("/job/7")):
        assert [(edit["section"], edit["before"]) for edit in cli.lines("diff", name)] == [
            ("salary", "30007")
        ]
    assert "salary: 30007" in cli.run("show", "J7", "1")
    assert [event["type"] for event in cli.lines("history", "J5", "--events")] == ["item.removed"]
    assert [(hit["key"], hit["went_version"]) for hit in cli.lines("search", "30005")] == [("J5", 2)]
    assert {row["key"] for row in cli.lines("export", "jobs")} == {"J5", "J7", "J12"}
    assert len(cli.lines("export", "--what", "versions")) == 15
    (report,) = cli.lines("report")
    assert (report["changed"], report["rules"]) == (2, [])
    assert "has no item with the key 'J99'" in cli.refusal("show", "jobs#J99")

    cli.run("edit", "jobs", "--name", "Norrow", "--tag", "work", "--set", "keep_versions=1")
    assert "WATCHER_EVERY" in cli.refusal("edit", "Norrow", "--every", "1h")
    assert "scrapy crawl" in cli.refusal("check", "Norrow")
    assert changed.crawl() == [], "a new name is the same watch, whose run applies its retention"
    assert cli.lines("search", "30007") == cli.lines("search", "30005") == []
    assert not re.search("3000[57]", cli.run("export", "--json") + cli.run("history", "--json"))
    cli.run("remove", "Norrow", "--purge")
    assert changed.crawl() == jobs(*changed.salaries)


def test_the_web_page_and_the_api(changed, workspace):
    web = Visitor(workspace)
    assert "Welder 7 – salary: 30007 → 45000 <b>" in web.open("/?kind=spider").text
    watch = web.open("/watches/1").text
    assert "12 items" in watch
    assert "Check now" not in watch
    assert "Welder 12" in web.open("/watches/1/pages?q=welder+12").text
    assert web.open("/pages/1/compare").texts(".card h3") == ["Welder 12", "Welder 7", "Welder 5"]
    assert web.texts(".card.changed .name") == ["salary"]
    events = {event["key"]: event for event in web.api("/events?kind=spider")["items"]}
    assert events["J12"]["item"] == {"id": "J12", "title": "Welder 12", "salary": "30012"}
    for key, shown in {"J5": "30005", "J7": "45000 <b>", "J12": "30012"}.items():
        screen = web.open(f"/changes/{events[key]['id']}").text
        assert shown in screen
        assert ("Ignore this" in screen) == (key == "J7")
        assert web.open(f"/pages/{events[key]['page_id']}").text
    version = web.api(f"/pages/{events['J7']['page_id']}/versions/1")
    assert version["items"][0]["fields"]["salary"] == "30007"
    assert "scrapy crawl" in web.api("/watches/1/check", "POST", 400)["detail"]
    web.open("/watches/1/edit").press("Save", name="Norrow", tags="work")
    assert web.api("/watches/1")["tags"] == ["work"]

    assert "Ignored from now on" in web.open(f"/changes/{events['J7']['id']}").press("Ignore this").text
    changed.salaries |= {2: "46000 &lt;b&gt;", 3: "by agreement, as the post is withdrawn"}
    assert changed.crawl(WATCHER_ALL="1") == ["J3"]
    (row,) = web.open("/watches/1").texts(".rules li")
    assert ("salary: …" in row, "silenced 1 edit" in row) == (True, True)
    assert "46000" in web.server.watcher.version("J2").text
    assert web.server.watcher.diff("J2", 1, 2) == []
    web.open("/watches/1/edit").press("Save", name="Jobs")
    assert len(web.api("/watches/1/rules")["items"]) == 1


def test_seen(board, workspace, cli, tmp_path):
    board.crawl()
    url = board.site.url
    assert [line["seen"] for line in cli.lines("seen", "has", "jobs", url("/job/1"), url("/job/12"))] == [
        True,
        False,
    ]
    cli.run("seen", "forget", "jobs", url("/job/1"))
    (listed := tmp_path / "old.txt").write_text(url("/job/12"))
    cli.run("seen", "import", "jobs", listed)
    board.post(12, 13)
    assert (board.crawl(), board.jobs_hit(), board.alerts()) == (["J13"], [1, 13], [("added", "J13")])
    cli.run("seen", "forget", "jobs", "--imported")
    assert board.crawl() == ["J12"]
    cli.run("seen", "export", "jobs", listed)
    assert {url(f"/job/{n}") for n in range(14)} < set(listed.read_text().split())
