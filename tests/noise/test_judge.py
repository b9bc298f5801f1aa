"""What the user says about noise, and what a site's other pages do."""

import pytest

from tests.diff.pages import URL, alerted, edits, page, sides, version
from watcher.model.watch import Watch
from watcher.noise.compare import compare
from watcher.noise.judge import Context
from watcher.noise.quiet import quiet_reasons


def noisy(n):
    order = ["<li>Saws</li>", "<li>Pumps</li>"][:: 1 if n % 2 else -1]
    return page(f"<p>{n}1 views</p><ul>{''.join(order)}</ul>", menu=f' <a href="/x">Sale {n}</a>')


def test_with_noise_off_every_edit_counts():
    assert {edit.ignored for edit in edits(noisy(1), noisy(2))} == {"counter", "menu", "order only"}
    assert [edit.ignored for edit in edits(noisy(1), noisy(2), noise="off")] == [None] * 3


@pytest.mark.parametrize(
    ("selector", "place", "story"),
    [
        ("footer", "foot", "<p>Made in [[Hull|Leeds]]</p>"),
        ("nav", "menu", '[[| <a href="/jobs">Jobs</a>]]'),
        (".related", "main", '<div class="related"><a href="/[[a|b]]">[[Saws|Pumps]]</a></div>'),
        ("#n", "main", '<p id="n">[[412|436]] views</p>'),
        ("#n", "main", '<p>Seen by <span id="n">[[412|436]]</span> viewers</p>'),
        ("#n", "foot", '<p id="n">Last updated: 2027-03-02 [[09:00:12|09:05:17]]</p>'),
        ("#n", "main", '<div id="n"><h3>Audience</h3><p>[[412|436]] followers</p></div>'),
    ],
)
def test_what_is_selected_is_content(selector, place, story):
    assert alerted(*(page(**{place: html}) for html in sides(story)), select=(selector,))


def test_a_counter_within_a_larger_selection_is_still_noise():
    old, new = (page(f"<p>{n} views</p>") for n in (412, 436))
    assert [edit.ignored for edit in edits(old, new, select=("main",))] == ["counter"]


@pytest.mark.parametrize("place", ["main", "below"])
def test_text_that_the_site_repeats_is_not_silenced_for_that_alone(place):
    old, new = (version(page(**{place: f"<p>Delivery costs €{n} on each order.</p>"})) for n in (5, 7))
    assert [edit.ignored for edit in compare(old, new, Watch(URL), Context(repeated=lambda text: True))] == [
        None
    ]


def test_each_block_of_a_page_says_whether_an_edit_there_would_alert():
    read = version(page("<p>412 views</p><p>Pay in 30 days.</p>", foot="<p>Made in Hull</p>"))
    reasons = dict(zip((block.text for block in read.blocks), quiet_reasons(read, Watch(URL)), strict=True))
    assert reasons["Start Range Depots"] == "menu"
    assert reasons["412 views"] == "counter"
    assert reasons["Pay in 30 days."] is None
    assert reasons["Made in Hull"] == "footer"


@pytest.mark.parametrize(
    ("story", "reasons"),
    [
        ('<p class="tip">Book [[early|today]].</p><p>Fee: €[[4|9]]</p>', ["quiet rule “.tip”", None]),
        ('[[|<p class="tip">Book early.</p>]]', ["quiet rule “.tip”"]),
        ('<p>Ask <b class="tip">[[Ada|Sam]]</b> about the €4 fee.</p>', ["quiet rule “.tip”"]),
        ('<p>Ask <b class="tip">[[Ada|Sam]]</b> about the €[[4|9]] fee.</p>', [None]),
        ('<div class="tip"><p id="fee">Fee: €[[4|9]]</p></div>', [None]),
    ],
)
@pytest.mark.parametrize("noise", ["auto", "off"])
def test_a_quiet_place_is_stored_and_hides_nothing_beside_it(story, reasons, noise):
    found = edits(*map(page, sides(story)), quiet=(".tip",), matters=("#fee",), noise=noise)
    assert [edit.ignored for edit in found] == reasons


def test_an_address_behind_cloudflares_mask_is_read():
    def masked(address, key):
        code = bytes([key, *(byte ^ key for byte in address.encode())]).hex()
        return page(f'<p>Write to <a href="/cdn-cgi/l/" data-cfemail="{code}">[email protected]</a>.</p>')

    assert not edits(masked("a@example.com", 17), masked("a@example.com", 99))
    (edit,) = alerted(masked("a@example.com", 17), masked("b@example.com", 99))
    assert edit.after == "Write to b@example.com."
