"""Real Chromium makes the rules, and the checks run in this process."""

import pytest
from playwright.sync_api import expect

from tests.noise.shapes import SHAPES, TIPS
from tests.support.offline import URL
from tests.support.site import Reply
from tests.support.site import page as site_page
from tests.web.test_browser import browser, home, press, tab  # noqa: F401

CLICKED = [
    *("a note", "a plain paragraph", "a sentence beside a fee", "a figure in a sentence"),
    *("one link of three", "a box of links", "a banner that comes and goes", "a list's field"),
    *("a table's cell", "a cell of CSV"),
]
UNTICKED = ["a name"]


def test_after_a_rule_its_place_stays_quiet_and_the_edit_beside_it_alerts(browser, home, watcher, offline):  # noqa: F811
    urls = {name: f"https://example.com/{n}" for n, name in enumerate(CLICKED + UNTICKED)}
    watcher.configure(*({"url": url, "noise": "off"} for url in urls.values()))

    def check(name, step, edited=False):
        shape = SHAPES[name]
        edits = offline.check(Reply(shape.body(step, edited), type=shape.type), urls[name])["edits"]
        return [edit["after"] or edit["before"] for edit in edits if "ignored" not in edit], len(edits)

    with tab(browser, home) as page:
        for name in CLICKED:
            check(name, 0)
            check(name, 1)
            page.goto(f"/changes/{offline.events()[-1].id}")
            press(page, "Ignore this")
            expect(page.get_by_text("Ignored from now on").first).to_be_visible()
        for name in UNTICKED:
            check(name, 1)
            page.goto(f"/pages/{offline.page(urls[name]).id}/blocks")
            page.get_by_label(SHAPES[name].noise[1]).first.uncheck()
            press(page, "Save")
            expect(page.get_by_role("status")).to_contain_text("Made 1 rule")
    for name in urls:
        for step, edited in ((2, True), (3, False), (4, True)):
            told, stored = check(name, step, edited)
            assert ([SHAPES[name].real[edited] in text for text in told], stored > 1) == ([True], True), name


@pytest.mark.parametrize("scripts", [True, False])
def test_scroll_and_focus_stay_through_a_click(browser, home, watcher, offline, scripts):  # noqa: F811
    watcher.configure(URL)
    for base, tip in ((100, TIPS[0]), (200, TIPS[1])):
        zones = [f"<p>Zone {n} is charged {base + n} euros.</p>" for n in range(40)]
        offline.check(site_page("".join([*zones[:25], f'<p class="note">{tip}</p>', *zones[25:]])))
    with tab(browser, home, java_script_enabled=scripts) as page:
        page.goto(f"/changes/{offline.events()[-1].id}")
        row = page.locator(".edit", has_text="crate")
        row.scroll_into_view_if_needed()
        for pressed, then in (("Ignore this", "Take back"), ("Take back", "Ignore this")):
            row.get_by_role("button", name=pressed).hover()
            top = row.bounding_box()["y"]
            page.keyboard.press("Enter") if pressed == "Take back" else press(row, pressed)
            expect(row.get_by_role("button", name=then)).to_be_focused()
            page.wait_for_load_state()
            expect(row).to_be_in_viewport()
            expect(page.get_by_role("status")).to_be_in_viewport()
            assert not scripts or abs(row.bounding_box()["y"] - top) < 2
