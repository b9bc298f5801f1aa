"""What the trained judge makes of edits: a few dozen that it must get right, and floors for the rest."""

import pytest

from tests.diff.pages import LAYOUTS, alerted, edits, page, sides
from tests.noise import stories
from tests.noise.stories import GOODS, OFFER, READS

QUIET = [
    ("clock", "main", "<p>Server time is [[09:15:02|09:20:44]] UTC</p>"),
    ("clock", "foot", "<p>Last updated: 2027-03-02 [[09:00:12|09:05:17]]</p>"),
    ("clock", "main", "<p>当前时间：2027年3月2日 [[14:02:11|14:07:53]]</p>"),
    ("relative time", "main", "<p>Posted [[5 minutes|2 hours]] ago</p>"),
    ("relative time", "main", "<p>Opublikowano [[5 minut|2 godziny]] temu</p>"),
    ("relative time", "main", "<p>[[3 分|2 時間]]前に更新</p>"),
    ("counter", "main", "<p>[[1,204|1,219]] views</p>"),
    ("counter", "main", "<p>Просмотров: [[4512|4533]]</p>"),
    ("counter", "main", "<p>[[12|19]] people are looking at this right now</p>"),
    ("request id", "main", "<p>Request ID: [[7f3a9c21-04be|b81d77e0-9a1c]]</p>"),
    ("copyright year", "foot", "<p>© [[2026|2027]] Harbour Tools</p>"),
    ("menu", "menu", '[[| <a href="/jobs">Jobs</a>]]'),
    ("footer", "foot", "<p>[[Made with care in Hull|Proudly independent since 1984]]</p>"),
    ("sidebar", "side", READS),
    ("teaser", "main", f"<div><h2>Das könnte Sie auch interessieren</h2>{GOODS}</div>"),
    ("teaser", "main", f'<div class="related-posts">{READS}</div>'),
    ("advert", "top", f'<div id="div-gpt-ad-1">{OFFER}</div>'),
    ("advert", "main", f"<div><small>Publicité</small><p>{OFFER}</p></div>"),
    (
        "cookie banner",
        "top",
        "[[|<div><p>Ce site utilise des cookies.</p><button>Tout accepter</button></div>]]",
    ),
    ("share widget", "main", '<div class="share"><a href="/f">Facebook [[12|15]]</a></div>'),
]
TELLING = [
    ("main", "<p>Payment is due within [[30|14]] days.</p>"),
    ("main", "<p>We are [[not |]]liable for damage to your ground.</p>"),
    ("main", "<p>Bids close at [[12:00|14:00]] on 3 March 2027.</p>"),
    ("main", "<p>Deadline: 2027-03-02 [[12:00:00|17:00:00]] UTC</p>"),
    ("main", "<p>Last updated: [[2|9]] March 2027</p>"),
    ("main", "<p>Only [[3|2]] left in stock</p>"),
    ("main", "<p>Includes [[10,000|5,000]] page views</p>"),
    ("main", "<p>We refund purchases made less than [[30|14]] days ago.</p>"),
    ("main", "<p>Rate: [[4.25|4.50]]% (updated [[5|9]] minutes ago)</p>"),
    ("main", "<p>Version [[2.4.1|2.4.2]]</p>"),
    ("main", "<p>Pay to IBAN [[NL91ABNA0417164300|NL20INGB0001234567]]</p>"),
    ("main", "<p>报名截止时间：2027年3月[[15|22]]日 17:00:00</p>"),
    ("main", '<div class="cookie-notice"><h2>Cookies</h2><p>We keep cookies for [[13|25]] months.</p></div>'),
    ("main", '<div class="menu"><h2>Lunch</h2><ul><li>Soup €[[5|6]]</li><li>Pie €9</li></ul></div>'),
    ("main", '<div class="plan popular"><h3>Team</h3><p>$[[29|24]]</p><a href="/buy">Buy</a></div>'),
    ("main", '<h2>Related documents</h2><p><a href="/[[a|b]].pdf">Tariff</a></p>'),
    ("side", "<p>[[In stock|Sold out]]</p>"),
    ("side", "<h3>Key dates</h3><p>Applications close on [[3|10]] May.</p>"),
    ("top", '[[|<div role="alert">All depots are closed today because of the storm.</div>]]'),
    ("below", "<section><h2>Fees</h2><p>A late return costs €[[20|35]] a day.</p></section>"),
]


def pages(layout, place, story):
    return [layout(**{place: html}) for html in sides(story)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("reason", "place", "story"), QUIET)
def test_noise_is_kept_with_its_reason(layout, reason, place, story):
    assert {edit.ignored for edit in edits(*pages(layout, place, story))} == {reason}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("place", "story"), TELLING)
def test_content_counts_whatever_its_box_is_called(layout, place, story):
    assert alerted(*pages(layout, place, story))


@pytest.mark.parametrize(
    ("cases", "counts", "floor"), [(stories.NOISE, False, 0.88), (stories.NEWS, True, 0.93)]
)
def test_most_invented_cases_are_judged_rightly(cases, counts, floor):
    right = [bool(alerted(*pages(layout, *case))) is counts for case in cases for layout in LAYOUTS]
    assert sum(right) / len(right) >= floor


def test_most_quiet_lines_get_the_reason_that_a_reader_would_give():
    given = [
        edit.ignored == reason
        for reason, cases in stories.BY_REASON.items()
        for case in cases
        for edit in edits(*pages(page, *case))
        if edit.ignored
    ]
    assert sum(given) / len(given) >= 0.9


def test_an_edit_carries_its_probability_of_being_noise():
    clock, fee = edits(*pages(page, "main", "<p>Server time: [[09:15:02|09:20:44]]</p><p>Fee: €[[5|7]]</p>"))
    assert fee.noise < 0.1 < 0.7 < clock.noise


def test_a_page_that_is_one_line_is_watched_for_that_line():
    assert alerted("<p>412 views</p>", "<p>436 views</p>")


@pytest.mark.parametrize(
    ("main", "top", "counts"),
    [
        ("", "<div>[[Friday 25|Saturday 26]] December 2026</div>", False),
        ("", '[[|<div id="cookiemelding"><p>Wij gebruiken cookies.</p><button>Prima</button></div>]]', False),
        ("<p>[[Friday 25|Saturday 26]] December 2026</p>", "", True),
        ("<footer><p>Prices [[include|exclude]] VAT.</p></footer>", "", True),
        ('<nav><p><a href="/25">2025</a></p>[[|<p><a href="/26.pdf">Report 2026</a></p>]]</nav>', "", True),
    ],
)
def test_the_main_part_settles_what_is_in_doubt(main, top, counts):
    old, new = (page(text, top=above) for text, above in zip(sides(main), sides(top), strict=True))
    assert bool(alerted(old, new)) is counts


def test_a_note_right_above_the_title_counts():
    text = "<p>The hirer returns each machine clean, with a full tank, and pays for any damage to it.</p>"
    text = "<h1>Terms</h1>" + text.replace("damage", "damage or loss that was done") * 40
    note = "<div><p>These terms do not apply to the customers of our depots in Ireland.</p></div>"
    assert [edit.op for edit in alerted(f"<div>{text}</div>", f"{note}<div>{text}</div>")] == ["added"]
