"""Several watches at once, on the screen and in the API."""

import time

import pytest

from tests.support.offline import URL
from tests.support.site import terms

A, B, C = (f"https://example.com/{name}" for name in "abc")


@pytest.fixture
def three(web):
    web.api("/watches", "POST", 201, url=A, tags=["Legal"], every="6h")
    web.api("/watches", "POST", 201, url=B, tags=["legal", "new"], paused=True)
    web.api("/watches", "POST", 201, url=C, muted=True)


def states(web):
    watches = (web.api(f"/watches/{number}") for number in (1, 2, 3))
    return [(w["state"], w["muted"], w["tags"], w["options"].get("every")) for w in watches]


def apply(web, action, at="/watches", **typed):
    return web.open(at).press("Apply", action=action, **typed)


ACTIONS = [
    ("pause", {}, 0, ["paused"] * 3, "Paused 2 watches. Already so: 1."),
    ("resume", {}, 0, ["active"] * 3, "Resumed 1 watch."),
    ("remove", {}, 0, ["removed"] * 3, "Removed 3 watches."),
    ("mute", {}, 1, [True] * 3, "Muted 2 watches."),
    ("unmute", {}, 1, [False] * 3, "Unmuted 1 watch."),
    ("tag", {"tags": "NEW"}, 2, [["Legal", "NEW"], ["legal", "new"], ["NEW"]], "Tagged 2 watches."),
    ("untag", {"tags": "legal"}, 2, [[], ["new"], []], "Took the tags off 2 watches."),
    ("reschedule", {"every": "1w"}, 3, ["1w"] * 3, "Rescheduled 3 watches."),
    ("reschedule", {}, 3, [None] * 3, "Rescheduled 1 watch."),
]


def test_undo_gives_each_its_former_state(web, three):
    before = states(web)
    for action, typed, part, after, said in ACTIONS:
        assert said in apply(web, action, watch=[1, 2, 3], **typed).note
        assert [state[part] for state in states(web)] == after
        assert "Undone" in web.press("Undo").note
        assert states(web) == before


def test_all_means_all_that_fit_the_filter_and_not_one_screenful(each_database, web):
    urls = [f"https://{host}.example/{n}" for host in ("north", "south") for n in range(60)]
    web.open("/add").press("Continue", url="\n".join(urls))
    assert "Tagged 60 watches" in apply(web, "tag", "/watches?q=north", all="true", tags="cold").note
    assert web.api("/tags")["items"] == [{"name": "cold", "watches": 60}]
    apply(web, "remove", "/watches?offset=100", watch=list(range(101, 121)))
    assert len(web.texts(".watches > li")) == 50  # the screenful before the emptied one


def test_undo_keeps_what_was_changed_since(web, three):
    apply(web, "tag", all="true", tags="q3")
    web.api(
        "/watches/1", "PATCH", tags=["Legal", "q3", "urgent"], exclude=[".ad"], notify=["https://h.example/x"]
    )
    web.press("Undo")
    assert web.api("/watches/1")["options"].keys() == {"url", "tags", "every", "exclude", "notify"}
    assert web.api("/watches/1")["tags"] == ["Legal", "urgent"]

    apply(web, "reschedule", all="true", every="1w")
    web.api("/watches/3", "PATCH", every="2h")
    assert "2 watches" in web.press("Undo").note
    assert [state[3] for state in states(web)] == ["6h", None, "2h"]


def test_undo_of_one_removal_leaves_a_paused_watch_paused(web, three):
    web.open("/watches/2/edit").press("Remove").press("Undo")
    assert states(web)[1][0] == "paused"


def test_a_watch_that_refuses_is_named_and_the_others_go_on(watcher, web, offline):
    watcher.configure(URL)
    offline.check(terms())
    web.api("/watches", "POST", 201, url=A)
    web.api("/watches", "POST", 201, url=B, paused=True)
    assert "Tagged 2 watches. Left as they were: 1." in apply(web, "tag", all="true", tags="x").note
    assert f"comes from {watcher.config}" in web.note
    assert f"{B} is paused" in apply(web, "check", all="true").note
    assert offline.page().due_at <= time.time()


BAD_INPUT = [
    ({"action": "pause"}, "Tick the watches first."),
    ({"action": "", "watch": 1}, "Choose what to do"),
    ({"action": "tag", "watch": 1, "tags": " , "}, "Tags: name at least one."),
    ({"action": "reschedule", "watch": 1, "every": "24"}, "Check every: give a unit"),
    ({"action": "reschedule", "watch": 1, "every": "often"}, "Check every: "),
]


def test_bad_input_changes_nothing(web, three):
    before = states(web)
    for typed, said in BAD_INPUT:
        assert said in apply(web, **typed).note
        assert states(web) == before


def test_the_api_acts_by_ids_or_by_a_filter(web, three):
    assert web.api("/tags?limit=1") == {
        "items": [{"name": "legal", "watches": 2}],
        "next": "/api/v1/tags?limit=1&offset=1",
    }
    done = web.api("/actions", "POST", action="pause", watches=[1, 2, 99])
    assert (done["changed"], done["unchanged"], done["refused"][0]["id"]) == ([1], [2], 99)
    undo = done["undo"].removeprefix("/api/v1")
    assert web.api(undo, "POST") == {"changed": [1]}
    web.api(undo, "POST", 404)
    assert web.api("/actions", "POST", action="mute", filter={"tag": "legal"})["changed"] == [1, 2]
    assert web.api("/actions", "POST", action="unmute", filter={})["changed"] == [1, 2, 3]
    web.api("/actions", "POST", 400, action="remove")
    web.api("/actions", "POST", 422, action="remove", filter={"tags": "legal"})
    assert {"/api/v1/actions", "/api/v1/tags"} <= web.http.get("/openapi.json").json()["paths"].keys()
