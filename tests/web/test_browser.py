"""Real Chromium."""

import re
import threading
from contextlib import contextmanager
from socket import create_server

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.offline import URL
from tests.support.servers import program, until
from tests.support.site import page as site_page
from tests.support.site import terms
from tests.web.pages import busy_terms, shop
from watcher.api.browse import Browse
from watcher.history.indexing import catch_up
from watcher.model.pages import Fetch
from watcher.web.access import set_password
from watcher.web.server import http_server

LONGEST_WAIT = 90_000
expect.set_options(timeout=LONGEST_WAIT)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # Chromium looks up names of its own in the background.
        args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=program("chromium"), args=args)


@contextmanager
def tab(browser, home, **options):
    """It fails on a script's error, a breach of the content security policy, or a request to another host."""
    with browser.new_context(base_url=home, **options) as context:
        context.set_default_timeout(LONGEST_WAIT)
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        yield page
        assert faults == []


@pytest.fixture
def home(web):
    """The address of a server in this process. Nothing crawls."""
    server = http_server(web.server)
    with create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_add_a_watch_see_its_change_ignore_a_block_and_it_stays_quiet(browser, watcher, site, hook):
    watcher.configure(web_allow_private=True, notify=[hook.url()], digest_every=1)
    site.pages["/page"] = busy_terms()
    server = watcher.start("serve", "--port", 0)
    home = until(lambda: re.search(r"http://127\.0\.0\.1:\d+", server.log.read_text()), "it listens")[0]
    with tab(browser, home) as page:

        def check(html):
            site.pages["/page"] = html
            with page.expect_navigation():  # the screen before it says "in 1 day" too
                press(page, "Check now")
            until(lambda: site.take_paths(), "the page is fetched")
            expect(page.locator(".facts")).to_contain_text("in 1 day")  # the screen reloads by itself

        page.goto("/")
        page.get_by_role("link", name="Add an address").click()
        page.get_by_label("Addresses").fill(site.url())
        press(page, "Continue")
        page.get_by_text("Unused goods may be returned").click()
        page.get_by_label("Name").fill("Supplier terms")
        page.get_by_role("button", name="Watch", exact=True).click()
        expect(page.get_by_text("No change so far")).to_be_visible()
        assert site.take_paths() == ["/page", "/page"]

        check(busy_terms(tip="Label every crate on two sides.").replace("Unused", "Opened"))
        page.get_by_role("link", name="Inbox").click()
        page.get_by_role("link", name="Keep the pallets dry").click()
        expect(page.locator("#ignored ins")).to_have_text("Opened")
        press(page, "Ignore this")
        expect(page.get_by_role("status")).to_contain_text("Label every crate on two sides.")
        assert len(until(hook.take_events, "the digest arrives")) == 1

        page.get_by_role("link", name="Supplier terms").click()
        check(busy_terms(tip="Ask the driver for a receipt."))
        expect(page.locator(".timeline li")).to_have_count(1)
        check(busy_terms(14, tip="Count the boxes before you sign."))
        expect(page.locator(".timeline .unread .lead")).to_have_text(["Unread: Payment: 30 → 14 days"])
        assert [event["summary"] for event in until(hook.take_events, "a digest")] == [
            "Payment: 30 → 14 days"
        ]

        until(lambda: "Gone since" in page.request.get("/search?q=within+30+days").text(), "it is indexed")
    server.terminate()
    assert server.wait(60) == 0


def test_it_works_by_keyboard_and_without_javascript(browser, home, watcher, offline, workspace):
    watcher.configure({"url": URL, "tags": ["legal"]})
    for days in (30, 14, 7):
        offline.check(terms(days))
    with tab(browser, home) as page:
        page.goto("/")
        for keys, heading in (
            ("j j k Enter", "14 → 7"),
            ("n", "30 → 14"),
            ("u", "Inbox"),
            ("g w", "Watches"),
        ):
            for key in keys.split():
                page.keyboard.press(key)
            expect(page.locator("h1")).to_contain_text(heading)
            page.wait_for_load_state()
        page.get_by_label("Kind").select_option("price")
        expect(page.get_by_text("No watch fits")).to_be_visible()

    set_password(Browse(workspace), "correct horse")
    with tab(browser, home, java_script_enabled=False) as page:
        page.goto("/")
        page.get_by_label("Password").fill("correct horse")
        press(page, "Log in")
        page.get_by_label("Tag").select_option("legal")
        press(page, "Filter")
        page.wait_for_url("/?tag=legal&kind=")
        page.get_by_role("link", name="30 → 14").click()
        press(page, "Ignore this")
        press(page, "Undo")
        expect(page.get_by_role("status")).to_contain_text("taken back")


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (340, "dark")])
def test_axe_finds_nothing_serious_and_nothing_overflows(
    browser, home, watcher, web, offline, workspace, width, scheme
):
    kettle, seed, gone = (f"https://example.com/{path}" for path in ("kettle", "", "gone" * 30))
    watches = {"url": URL, "tags": ["legal"]}, {"url": kettle, "kind": "price"}, {"url": seed, "kind": "site"}
    watcher.configure(*watches, gone, notify=["https://hooks.example.com/a"])
    for fetched, url in (
        (busy_terms(30), URL),
        (busy_terms(14, offer="Summer offers"), URL),
        (shop("29.00"), kettle),
        (shop("24.00", "OutOfStock"), kettle),
        (site_page('<p><a href="/news">News</a></p>'), seed),
        *[(Fetch(404, refusal="failed", reason="HTTP 404"), gone)] * 3,
    ):
        offline.check(fetched, url)
    catch_up(workspace)
    change = f"/changes/{offline.events()[0].id}{'?view=side' * (scheme == 'dark')}"
    screens = [
        *("/", change, "/search?q=payment", "/watches", "/watches/2", "/watches/3", "/watches/4/edit"),
        *(
            "/pages/1",
            "/pages/1/blocks",
            "/pages/1/rule?key=exclude&value=h2",
            "/add",
            "/status",
            "/bot",
            "/login",
        ),
    ]
    found = []
    with tab(browser, home, viewport={"width": width, "height": 800}, color_scheme=scheme) as page:
        for address in screens:
            if address == "/login":
                set_password(Browse(workspace), "correct horse")
            assert page.goto(address).ok
            page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
            found += [
                (address, violation["id"], violation["nodes"][0]["html"])
                for violation in Axe().run(page).response["violations"]
                if violation["impact"] in ("serious", "critical")
            ]
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                found.append((address, "overflow"))
    assert found == []
