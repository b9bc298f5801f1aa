"""Selecting watches, and the folded options, in real Chromium."""

from playwright.sync_api import expect

from tests.web.test_browser import browser, home, press, tab  # noqa: F401


def test_selecting_and_folded_options(browser, home, web):  # noqa: F811
    web.open("/add").press("Continue", url="\n".join(f"https://example.com/{n:02}" for n in range(52)))
    with tab(browser, home, viewport={"width": 320, "height": 640}) as page:
        page.goto("/watches")
        expect(page.get_by_role("button", name="Apply")).to_be_hidden()
        page.get_by_label("Select all 52").check()
        expect(page.locator("output")).to_have_text("52 selected")
        page.get_by_label("Select example.com/00").uncheck()
        expect(page.locator("output")).to_have_text("49 selected")
        page.get_by_label("What to do with them").select_option("tag")
        page.get_by_label("Tags").fill("q3")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.keyboard.press("Enter")
        expect(page.locator(".note[role=status]")).to_contain_text("Tagged 49 watches.")

        page.goto("/watches/1/edit")
        expect(page.get_by_label("Alert only below")).to_be_hidden()
        page.get_by_label("The whole site").check()
        page.get_by_label("Watch the prices of its products").check()
        page.get_by_label("Alert only below").fill("100 €")
        press(page, "Save")
        expect(page.locator(".targets")).to_contain_text("Target: below 100.00 EUR.")
    with tab(browser, home, java_script_enabled=False) as page:
        page.goto("/watches?tag=q3")
        page.get_by_label("Select all 49 that fit").check()
        page.get_by_label("What to do with them").select_option("remove")
        press(page, "Apply")
        expect(page.get_by_text("No watch fits")).to_be_visible()
        press(page, "Undo")
        expect(page.get_by_role("heading", name="49 watches")).to_be_visible()
