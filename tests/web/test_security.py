import re

import pytest

from tests.support.offline import URL
from tests.support.site import terms
from tests.web.visitor import HOME, Visitor
from watcher.api.browse import Browse
from watcher.errors import UsageError
from watcher.watches import manage
from watcher.web import access, attempts
from watcher.web.attempts import Attempts
from watcher.web.guard import MOST_UPLOAD_MB

PASSWORD = "correct horse"


def routes_of(router):
    for route in router.routes:
        if included := getattr(route, "original_router", None):
            yield from routes_of(included)
        else:
            yield from ((method, re.sub(r"\{\w+\}", "1", route.path)) for method in route.methods)


@pytest.fixture
def token(workspace):
    """Sets the password too."""
    access.set_password(Browse(workspace), PASSWORD)
    return access.new_token(Browse(workspace))


def test_every_route_but_three_needs_the_password_or_the_token(web, token):
    routes, admitted = set(routes_of(web.app)), set()
    assert {("GET", "/openapi.json"), ("POST", "/add"), ("DELETE", "/api/v1/watches/1")} < routes
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer wrong", "Cookie": "watcher_login=wrong"}):
            reply = web.http.request(method, path, headers=headers, follow_redirects=False)
            if reply.status_code != 401 and not reply.headers.get("location", "").startswith("/login"):
                admitted.add(path)
        if path not in ("/login", "/logout"):
            reply = web.http.request(method, path, headers={"Authorization": f"Bearer {token}"})
            assert reply.status_code not in (401, 500), (method, path)
            assert reply.url.path != "/login"
    assert admitted == {"/bot", "/health", "/login"}


def test_logging_in_and_out(each_database, web, token, workspace):
    assert web.open("/watches?q=a%20b").texts("label") == ["Password"]
    assert "not the password" in web.press("Log in", 403, password="wrong").text
    assert web.press("Log in", password=PASSWORD).address == f"{HOME}/watches?q=a%20b"
    cookie = web.reply.history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    web.press("Log out")
    assert web.http.get("/api/v1/events", headers={"Cookie": cookie.partition(";")[0]}).status_code == 401


def test_secrets_are_stored_hashed_and_can_be_replaced(web, token, workspace):
    assert (
        web.open("/login?next=//elsewhere.example").press("Log in", password=PASSWORD).address == f"{HOME}/"
    )
    stored = b"".join(file.read_bytes() for file in workspace.folder.glob("watcher.db*"))
    assert not any(
        secret.encode() in stored for secret in (PASSWORD, token, web.http.cookies["watcher_login"])
    )
    access.set_password(Browse(workspace), "another one")
    access.revoke_token(Browse(workspace))
    assert web.http.get("/api/v1/events", headers={"Authorization": f"Bearer {token}"}).status_code == 401


def test_the_feeds_key_opens_only_the_feed(web, token):
    web.http.headers["Authorization"] = f"Bearer {token}"
    address = web.open("/status").tree.xpath("//a[.='Atom feed']/@href")[0]
    key = address.partition("token=")[2]
    web.http.headers["Authorization"] = f"Bearer {key}"
    assert web.http.get(address).status_code == 200
    assert web.http.get(f"/api/v1/events?token={key}").status_code == 401


def test_the_environment_can_hold_both_secrets(web, workspace, monkeypatch):
    monkeypatch.setenv("WATCHER_PASSWORD", PASSWORD)
    monkeypatch.setenv("WATCHER_TOKEN", "short")
    with pytest.raises(UsageError, match="at least 16"):
        Visitor(workspace)
    monkeypatch.setenv("WATCHER_TOKEN", "a token of some length")
    visitor = Visitor(workspace)
    visitor.api("/events", status=401)
    assert (
        visitor.http.get("/status", headers={"Authorization": "Bearer a token of some length"}).url.path
        == "/status"
    )
    assert visitor.open("/").press("Log in", password=PASSWORD).texts("h1") == ["Inbox"]


def test_an_exposed_server_stays_shut_when_its_password_is_removed(web):
    web.server.exposed = True
    web.api("/events", status=401)
    web.open("/").press("Log in", 403, password="")


def test_guesses_are_limited(web, token, monkeypatch):
    monkeypatch.setattr(attempts, "FROM_ONE", 1)
    web.open("/login").press("Log in", 403, password="wrong")
    assert "Try again in 5 minutes" in web.press("Log in", 429, password=PASSWORD).text


def test_attempts_count_by_holder_and_in_all():
    limit = Attempts()
    assert [limit.begin(f"2001:db8::{n}", n) for n in range(6)] == [0, 0, 0, 0, 0, 295]
    assert limit.begin("2001:db8::9", 300) == 0
    waits = [limit.begin(f"192.0.2.{n}", 1000) for n in range(51)]
    assert waits == [0] * 50 + [300]


def test_forms_need_their_token_and_our_origin(web):
    csrf = web.open("/add").tree.cssselect("[name=csrf]")[0].value
    for method, path in routes_of(web.app):
        if method == "POST" and not path.startswith("/api/"):
            assert web.http.post(path, data={"csrf": "wrong"}).status_code == 403, path
    for headers in ({"Origin": "http://127.0.0.1:9"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        form = {"csrf": csrf, "url": URL, "do": "watch"}
        assert web.http.post("/add", data=form, headers=headers).status_code == 403
        assert web.http.post("/api/v1/watches", json={"url": URL}, headers=headers).status_code == 403
    assert web.api("/watches")["items"] == []


def test_only_our_own_host_names_are_answered(watcher, web, monkeypatch):
    def status(host, path="/"):
        return web.http.get(path, headers={"Host": host}).status_code

    assert [status(host) for host in ("localhost:8787", "[::1]:8787", "other.example", "")] == [
        200,
        200,
        400,
        400,
    ]
    watcher.configure(web_url="https://watch.example", contact="https://bots.example/bot")
    monkeypatch.setenv("WATCHER_WEB_HOSTS", "web, inner.example")
    assert [status(host) for host in ("WATCH.example", "inner.example:80", "bots.example")] == [200, 200, 400]
    assert status("bots.example", "/bot") == 200


@pytest.mark.parametrize("path", ["/", "/bot", "/none", "/api/v1/events", "/static/keys.js"])
def test_replies_carry_a_strict_policy(web, path):
    policy = web.http.get(path).headers["content-security-policy"]
    assert policy.startswith("default-src 'none';")
    assert "frame-ancestors 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:|data:", policy)


def test_uploads_are_bounded(web):
    piece = b"a" * (1 << 20)
    assert web.http.post("/add", files={"list": ("a.txt", piece * MOST_UPLOAD_MB)}).status_code == 413
    unmeasured = (piece for _ in range(MOST_UPLOAD_MB + 1))
    assert web.http.post("/api/v1/watches", content=unmeasured).status_code == 413


def test_private_addresses_and_local_files_need_the_operators_word(watcher, web, site, hook, tmp_path):
    private = [
        {"url": site.url()},
        {"url": f"http://localhost:{hook.port}/"},
        {"url": f"http://0x7f000001:{hook.port}/"},
        {"url": f"http://[::ffff:127.0.0.1]:{hook.port}/"},
        {"url": URL, "kind": "site", "sitemaps": [site.url()]},
        {"url": URL, "notify": [hook.url()]},
        {"url": URL, "notify": ["https://hooks.example.com/${WATCHER_DATA}"]},
    ]
    for options in private:
        assert "web_allow_private" in web.api("/watches", "POST", 400, **options)["detail"], options
    web.api("/watches", "POST", 400, url=watcher.config.as_uri())
    web.api("/watches", "POST", 400, url=URL, notify=[(tmp_path / "out").as_uri()])
    web.api("/watches", "POST", 201, url=URL)
    for options in private:
        web.api("/watches/1", "PATCH", 400, **options)
    assert web.api("/watches/1")["options"] == {"url": URL}

    watcher.configure(web_allow_private=True)
    web.api("/watches", "POST", 201, url=site.url(), notify=[hook.url()])
    assert site.hits == hook.hits == []


def test_an_edit_that_reaches_further_confines_the_operators_watch(web, workspace, offline, site):
    with workspace.database.write() as connection:
        for url in (site.url(), URL):
            manage.add(connection, {"url": url}, workspace.settings)
    offline.check(terms())
    web.api("/watches/1", "PATCH", name="Ours")
    assert offline.page("Ours").may_be_private
    web.api("/watches/1", "PATCH", 400, url=site.url("/other"))
    web.api("/watches/2", "PATCH", url=f"{URL}2")
    assert not offline.page(f"{URL}2").may_be_private
