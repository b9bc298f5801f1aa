"""Feeds and calendars as publishers really keep them."""

import json
from functools import partial

import pytest

from tests.support.documents import alerted, checker, counted


@pytest.fixture
def watch(watcher, offline):
    return partial(checker, watcher, offline)


def rss(*items):
    return f'<rss version="2.0"><channel><title>News</title>{"".join(items)}</channel></rss>'


def item(title, guid=None, link=None):
    link = link or f"http://example.com/{title.lower()}"
    guid = f'<guid isPermaLink="false">{guid or title}</guid>'
    return f"<item><title>{title}</title><link>{link}</link>{guid}</item>"


def episode(n):
    return f'<item><enclosure url="https://example.com/{n}.mp3" type="audio/mpeg" length="1"/></item>'


A, B, C = map(item, ("Alpha", "Beta", "Gamma"))
STORIES = {
    "shared ids": ([item("Alpha", "x")], [item("Beta", "x"), item("Alpha", "x")], ["1 new: “Beta”"]),
    "changed ids": ([A, B], [item("Alpha", "a2"), item("Beta", "b2")], []),
    "reused ids": ([item("Alpha", "1")], [item("Beta", "1"), item("Alpha", "2")], ["1 new: “Beta”"]),
    "like titles without links": (
        ["<item><guid>a</guid><title>Alpha released</title></item>"],
        ["<item><guid>g</guid><title>Gamma released</title></item>"],
        ["1 new: “Gamma released”"],
    ),
    "the same words under a new link": ([B, A], [item("Alpha", "a2", "/again"), B], ["1 new: “Alpha”"]),
    "parts of one page": (
        [item("Two", link="/log#2"), item("One", link="/log#1")],
        [item("Three", link="/log#3"), item("Two", link="/log#2")],
        ["1 new: “Three”"],
    ),
    "enclosures that move to https": (
        [A.replace("</item>", episode(1)[6:].replace("https", "http"))],
        [A.replace("</item>", episode(1)[6:])],
        [],
    ),
    "a move to https": ([A, B], [each.replace("http:", "https:") for each in (A, B)], []),
    "a bare ampersand": (
        [A],
        [item("Fish & chips", link="http://example.com/?a=1&lang=en"), A],
        ["1 new: “Fish & chips”"],
    ),
    "only enclosures": ([episode(1)], [episode(2), episode(1)], ["1 new: “https://example.com/2.mp3”"]),
}


@pytest.mark.parametrize(("old", "new", "told"), STORIES.values(), ids=STORIES)
def test_only_new_entries_are_told(watch, old, new, told):
    check = watch("application/rss+xml")
    check(rss(*old))
    assert alerted(check(rss(*new))) == told


@pytest.mark.parametrize("between", [[], [A]], ids=["empty", "stale"])
def test_entries_that_return_after_a_bad_reply_are_not_new(watch, between):
    check = watch("application/rss+xml")
    check(rss(B, A))
    assert [alerted(check(rss(*items))) for items in (between, [B, A], [C, B, A])] == [
        [],
        [],
        ["1 new: “Gamma”"],
    ]


def test_a_json_feed(watch):
    def feed(*titles):
        items = [
            {"id": title, "title": title, "url": f"/{title}", "content_html": "<p>Hi</p>"} for title in titles
        ]
        return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": items})

    check = watch("application/feed+json")
    check(feed("Beta", "Alpha"))
    line = check(feed("Gamma", "Beta"))
    assert alerted(line) == ["1 new: “Gamma”"]
    assert [edit["link"] for edit in line["edits"] if edit["op"] == "added"] == ["https://example.com/Gamma"]


def calendar(*events, stamp="20270101T000000Z"):
    parts = (
        f"BEGIN:VEVENT\nUID:{name}\nDTSTAMP:{stamp}\nDTSTART:{start}\nSUMMARY:{name}\nEND:VEVENT\n"
        for name, start in events
    )
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{''.join(parts)}END:VCALENDAR\n".replace("\n", "\r\n")


PAST, COUNCIL, FAIR = (
    ("Audit", "20010301T100000Z"),
    ("Council", "20990301T100000Z"),
    ("Fair", "20990601T090000Z"),
)


def test_a_calendars_stamps_order_and_past_events_are_no_news(watch):
    check = watch("text/calendar")
    check(calendar(PAST, COUNCIL, FAIR))
    assert alerted(check(calendar(FAIR, COUNCIL, stamp="20270102T000000Z"))) == []


def test_a_calendar_tells_what_is_new_moved_or_cancelled(watch):
    check = watch("text/calendar")
    check(calendar(COUNCIL))
    assert alerted(check(calendar(COUNCIL, FAIR))) == ["1 new: “Fair”"]
    moved = check(calendar(("Council", "20990308T100000Z"), FAIR))
    assert counted(moved) == [("changed", "2099-03-01 10:00 UTC", "2099-03-08 10:00 UTC")]
    assert alerted(check(calendar(FAIR))) == ["1 gone: “Council”"]


def test_half_a_calendar_is_no_version(watch):
    check = watch("text/calendar")
    check(calendar(COUNCIL, FAIR))
    assert "truncated" in check(calendar(COUNCIL, FAIR)[:-60])["reason"]


def test_a_repeating_event_with_its_exceptions(watch):
    rule = "RRULE:FREQ=WEEKLY;BYDAY=MO\r\nDURATION:PT1H\r\nEXDATE;VALUE=DATE:{}\r\nEND:VEVENT"
    check = watch("text/calendar")
    check(calendar(PAST).replace("END:VEVENT", rule.format("20990406")))
    line = check(calendar(PAST).replace("END:VEVENT", rule.format("20990413,20990406")))
    assert counted(line) == [("changed", "2099-04-06", "2099-04-06, 2099-04-13")]


def test_words_that_have_rolled_off_are_new_under_another_link(watch):
    check = watch("application/rss+xml")
    check(rss(B, A))
    check(rss(C, B))
    assert alerted(check(rss(item("Alpha", "a2", "/again"), C))) == ["1 new: “Alpha”"]


def test_an_event_is_known_by_its_id(watch):
    check = watch("text/calendar")
    check(calendar(COUNCIL, PAST))
    renamed = (
        calendar(COUNCIL, FAIR)
        .replace("SUMMARY:Council", "SUMMARY:Off")
        .replace("SUMMARY:Fair", "SUMMARY:Audit")
    )
    assert [op for op, _, _ in counted(check(renamed))] == ["changed", "added"]


def test_a_calendar_with_an_impossible_time_zone_fails_with_a_reason(watch):
    line = watch("text/calendar")(calendar(FAIR).replace("DTSTART:", "DTSTART;TZID=Europe:"))
    assert "the calendar is malformed" in line["reason"]
