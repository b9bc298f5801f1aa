"""Pages that look watched and are not: stubs, frames, cookie checks and validators that never move."""

import zlib

import brotli
import pytest

from tests.support.documents import counted
from tests.support.engine import engine
from tests.support.offline import URL
from tests.support.site import Reply, page, terms
from watcher import reading
from watcher.download import redirects

MENU = f"<nav>{'<a href=/>Our departments</a> ' * 30}</nav>"


def refresh(seconds, around="{}"):
    return (
        around.format(f'<meta http-equiv="Refresh" content="{seconds};URL=\'/inner\'">')
        + "<p>We have moved.</p>"
    )


STUBS = {
    "a header": Reply("<p>One moment.</p>", headers={"Refresh": "0; url=/inner"}),
    "deflate": Reply(zlib.compress(refresh(0).encode()), headers={"Content-Encoding": "deflate"}),
    "Brotli": Reply(brotli.compress(refresh(0).encode()), headers={"Content-Encoding": "br"}),
    "long": refresh(0) + f"<script>{'queue.push(1);' * 2000}</script>",
    "slow": refresh(15),
    "noscript": refresh(0, "<noscript>{}</noscript>"),
    "a script": '<script>window.location.replace("/inner");</script><p>Redirecting</p>',
    "a timer": "<script>setTimeout(function () { location.href = '/inner'; }, 3000);</script><p>Wait.</p>",
    "a minute": refresh(60) + f"<p>{'Please follow the link to our new site. ' * 7}</p>",
    "styles": f"<style>{'p { margin: 0 }' * 8000}</style>" + refresh(0),
    "styles, not compressed": Reply(
        f"<style>{'p { margin: 0 }' * 8000}</style>" + refresh(0), headers={"Content-Encoding": "identity"}
    ),
    "loose syntax": '<meta http-equiv = "REFRESH" content="0 url=/inner"><p>Moved.</p>',
    "plain text": Reply("Moved.", type="text/plain", headers={"Refresh": "0; url=/inner"}),
    "a comment": "<script><!--\nvar a = '/inner'; location = a + b; // if any\n--></script><p>Go.",
    "onload": """<body onload="setTimeout('location.href=`/inner`', 9)"><p>Moved.</p></body>""",
    "a late frame": '<h1>Plans</h1><p>See below.</p><iframe data-src="/inner" allowfullscreen></iframe>',
    "a frame": f'{MENU}<main><h1>Vacancies</h1><iframe src="/inner"></iframe></main>',
    "a frameset": '<frameset><frame name="menu" src="/menu"><frame name="main" src="/inner"></frameset>',
}
PAGES = {
    "a session's timeout": refresh(900),
    "a fallback for a real page": terms() * 2 + refresh(0, "<noscript>{}</noscript>"),
    "a condition": '<p>Open today.</p><script>if (mobile) location.href = "/inner"</script>',
    "a frame beside text": terms() * 2 + '<iframe src="/inner"></iframe>',
    "a video": '<h1>Our film</h1><p>It won a prize.</p><iframe src="/player/7"></iframe>',
    "a widget": '<h1>Hours</h1><p>We close at 18:00.</p><iframe src="/inner"></iframe>',
    "a short page's fallback": "<p>We close at 18:00.</p>" + refresh(0, "<noscript>{}</noscript>"),
    "a button": '<p>Open today.</p><script>b.onclick = () => location.assign("/inner")</script>',
    "a tracker": '<p>Open today.</p><iframe src="/inner" width="0" height="0"></iframe>',
}


@pytest.fixture
def check(watcher, offline):
    """Checks the one watch against replies by path, or a function of the request."""
    watcher.configure({"url": URL}, delay=0)

    def run(replies):
        def answer(request):
            path = request.url.removeprefix("https://example.com")
            reply = (
                Reply(status=404)
                if path == "/robots.txt"
                else replies(request)
                if callable(replies)
                else replies[path]
            )
            return reply if isinstance(reply, Reply) else Reply(reply)

        offline.workspace.reload_settings()
        (line,) = engine(offline.workspace, answer).check(everything=True, digest=False)
        return line

    return run


@pytest.mark.parametrize("stub", STUBS.values(), ids=STUBS)
def test_what_a_stub_leads_to_is_watched(check, stub):
    check({"/terms": stub, "/inner": terms(30)})
    assert "14 days" in counted(check({"/terms": stub, "/inner": terms(14)}))[0][2]


@pytest.mark.parametrize("body", PAGES.values(), ids=PAGES)
def test_a_page_with_something_of_its_own_is_not_left(check, offline, body):
    assert check({"/terms": body})["result"] == "new"
    assert offline.page().final_url == URL


def test_a_stub_that_an_earlier_release_stored_gives_way_in_silence(check, monkeypatch):
    replies = {"/terms": STUBS["a frame"], "/inner": terms()}
    with monkeypatch.context() as earlier:
        earlier.setattr(reading, "READER_VERSION", 1)
        earlier.setattr(redirects, "stub_target", lambda *_, **__: None)
        assert check(replies)["result"] == "new"
    line = check(replies)
    assert (line["result"], line["events"]) == ("new", [])


def test_a_redirects_cookie_goes_back_for_that_check_only(check):
    sent = []

    def answer(request):
        sent.append(request.headers.get("Cookie"))
        return (
            terms() if sent[-1] else Reply(status=302, headers={"Location": "/terms", "Set-Cookie": "seen=1"})
        )

    assert [check(answer)["result"] for _ in range(2)] == ["new", "unchanged"]
    assert sent == [None, b"seen=1"] * 2


def test_a_page_that_sets_a_cookie_and_reloads(check):
    stub = Reply('<meta http-equiv="refresh" content="0;url=/terms">', headers={"Set-Cookie": "seen=1"})
    assert check(lambda request: terms() if "Cookie" in request.headers else stub)["result"] == "new"


def test_a_cookie_that_did_not_help_is_tried_again(check):
    reload = '<meta http-equiv="refresh" content="0;url=/terms"><p>Our supply terms follow.</p>'
    stub = Reply(reload, headers={"Set-Cookie": "seen=1"})
    assert check(lambda request: stub)["result"] == "new"
    assert check(lambda request: terms() if "Cookie" in request.headers else stub)["result"] == "changed"


@pytest.mark.parametrize(
    "main", ["", "<h1>Terms of supply</h1>", "<h1>Terms</h1><h2>Payment</h2><a href=/>Back</a>"]
)
@pytest.mark.parametrize(
    "data",
    [
        '<script id="__NEXT_DATA__" type="application/json">{}</script>',
        "<script>self.__next_f.push([1])</script>",
        "<script>window.__NUXT__={}</script>",
    ],
)
def test_a_frameworks_shell_fails_with_the_advice_to_render(check, main, data):
    footer = "<footer><p>Norrow Ltd, 4 Quay Street. All rights reserved.</p></footer>"
    assert (
        "render = true" in check({"/terms": f"<div>{MENU}<main>{main}</main>{footer}</div>{data}"})["reason"]
    )
    assert check({"/terms": f"{MENU}<main><h1>Status</h1><p>Open.</p></main>{data}"})["result"] == "new"


def test_a_redirects_cookie_goes_to_no_other_site(check):
    sent = []

    def answer(request):
        sent.append(request.headers.get("Cookie"))
        onward = Reply(status=302, headers={"Location": "https://other.example/", "Set-Cookie": "seen=1"})
        return onward if request.url == URL else terms()

    assert check(answer)["result"] == "new"
    assert set(sent) == {None}


def test_a_validator_that_never_moves_hides_a_change_for_ten_checks_at_most(check):
    def serving(days):
        reply = Reply(terms(days), headers={"ETag": '"same"'})
        return lambda request: Reply(status=304) if "If-None-Match" in request.headers else reply

    check(serving(30))
    assert [check(serving(14))["result"] for _ in range(9)] == [*["unchanged"] * 8, "changed"]
    assert check(serving(7))["result"] == "changed"


def test_a_selector_that_starts_to_match_is_news(watcher, offline):
    watcher.configure({"url": URL, "select": "#tickets"})
    assert offline.check(terms())["result"] == "failed"
    line = offline.check(page('<p id="tickets">Tickets are on sale.</p>'))
    assert (line["result"], counted(line)) == ("changed", [("added", None, "Tickets are on sale.")])


def test_a_selector_that_is_mended_is_no_news(watcher, offline):
    watcher.configure({"url": URL, "select": "#tikets"})
    offline.check(page('<p id="tickets">Tickets are on sale.</p>'))
    watcher.configure({"url": URL, "select": "#tickets"})
    assert offline.check(page('<p id="tickets">Tickets are on sale.</p>'))["result"] == "new"
