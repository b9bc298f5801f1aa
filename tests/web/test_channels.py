from tests.support.offline import URL
from tests.support.site import terms
from watcher.notify import roster
from watcher.notify.deliver import deliver
from watcher.store import outbox

FIRST, SECOND = "https://hooks.example.com/s3cret-1", "https://hooks.example.com/s3cret-2"
MAIL = {"server": "smtp.example.com", "user": "me@example.com", "password": "s3cret", "to": "a@example.com"}


def addresses(web):
    return [row.rule.url for row in web.server.watcher.alerts.destinations()]


def test_of_two_webhooks_on_one_host_the_chosen_one_goes(each_database, web):
    web.api("/watches", "POST", 201, url=URL)
    for home, add in (("/settings", "Add chat"), ("/watches/1", "add chat")):
        for url in (FIRST, SECOND):
            web.open(home).follow(add).press("Save without", url=url)
        assert "there already" in web.follow(add).press("Save without", 400, url=FIRST).note
        assert len(set(web.open(home).texts(".channels .lead"))) == 2
        before, ids = web.tree, [row["id"] for row in web.api("/channels")["items"]]
        web.press("Remove")
        assert addresses(web) == [SECOND]
        assert [row["id"] for row in web.api("/channels")["items"]] == ids[1:]
        web.press("Undo")
        assert addresses(web) == [SECOND, FIRST]
        web.press("Remove", nth=1).tree = before
        web.press("Remove", 404)
        web.open(home).follow("Change").press("Save without", label="Desk")
        assert (web.texts(".channels .lead"), addresses(web)) == (["Desk"], [SECOND])
        web.press("Remove")


def test_a_watch_says_where_its_alerts_go(watcher, web):
    web.api("/watches", "POST", 201, url=URL, tags=["Legal"])
    web.api("/channels", "POST", 201, url=FIRST, tags=["shops"], label="Buyers")
    assert "Nowhere." in web.open("/watches/1").texts(".destinations")[0]
    web.api("/channels", "POST", 201, url=SECOND, tags=["legal"], label="Counsel")
    web.api("/channels", "POST", 201, mail=MAIL, watch_id=1)
    watcher.configure(notify=["${HOOK}"])
    assert web.open("/watches/1").texts(".channels li > div:first-child") == [
        "${HOOK} for all watches set in the file watcher.toml",
        "Counsel https://hooks.example.com/… for the tag legal",
        "e-mail to a@example.com for this watch only",
    ]
    assert len(web.api("/channels?watch=1")["items"]) == 3
    assert "Nowhere while it is muted" in web.press("Mute").text


def test_no_screen_and_no_reply_holds_a_secret(web):
    web.api("/watches", "POST", 201, url=URL)
    added = [
        web.api("/channels", "POST", 201, **given)
        for given in ({"url": FIRST, "watch_id": 1}, {"mail": MAIL})
    ]
    paths = ["/settings", "/status", "/watches/1", "/watches/1/edit", "/api/v1/channels", "/api/v1/watches"]
    for path in [*paths, *(f"/channels/{row['id']}" for row in added)]:
        reply = web.http.get(path)
        assert (reply.status_code, "s3cret" in reply.text) == (200, False), path
    web.open("/channels/new/mail").press("Save without", 400, **MAIL | {"to": "nobody"})
    assert ("To: 'nobody' is not" in web.note, "s3cret" in web.reply.text) == (True, False)


def test_a_saved_password_is_kept_only_for_its_own_server(web):
    web.open("/channels/new/mail").press("Save without", **MAIL)
    (before,) = addresses(web)
    web.follow("Change")
    for changed in ({"server": "other.example.com"}, {"port": "2525"}, {"tls": "none"}, {"user": "you"}):
        refused = web.open(web.address).press("Save without", 400, **changed)
        assert "Password: give it again" in refused.note
    web.open(web.address).press("Save without", to="b@example.com")
    assert addresses(web) == [before.replace("to=a", "to=b")]


def test_what_is_entered_reaches_nothing_private_without_the_operators_word(
    watcher, web, offline, hook, smtp
):
    local = {"server": "127.0.0.1", "port": str(smtp.port), "tls": "none", "sender": "w@example.com"}
    web.open("/channels/new/mail").press("Send a test", 400, **local, to="a@example.com")
    assert "for a server in your own network, put web_allow_private = true" in web.note
    assert str(watcher.config) in web.text
    for url in (hook.url(), "https://hooks.example.com/${WATCHER_DATA}", "discord://1/2?template=/tmp/x"):
        assert "web_allow_private" in web.api("/channels", "POST", 400, url=url)["detail"]
    watcher.configure(URL, web_allow_private=True)
    assert "a test was sent" in web.press("Send a test").note

    watcher.configure(URL, web_allow_private=False)
    assert "private address" in web.open("/settings").press("Send a test").note
    offline.check(terms(30))
    offline.check(terms(14))
    assert "private address" in deliver(offline.workspace)[0]
    assert (len(smtp.messages), hook.hits) == (1, [])


def test_a_failing_channel_shows_on_every_screen_until_it_is_mended(watcher, web, offline, hook):
    def warned():
        return {"503" in "".join(web.open(path).texts("aside")) for path in ("/", "/add", "/watches/1")}

    watcher.configure(URL, web_allow_private=True)
    hook.up = False
    web.open("/channels/new/chat").press("Send a test", 400, url=hook.url())
    assert ("nothing was saved" in web.note, addresses(web)) == (True, [])
    web.press("Save without")
    for days in (30, 14):
        offline.check(terms(days))
    deliver(offline.workspace)
    assert warned() == {True}
    assert "still fails" in web.open("/settings").press("Try again").note
    hook.up = True
    web.press("Try again")
    assert ([event["summary"] for event in hook.take_events()], warned()) == (
        ["Payment: 30 → 14 days"],
        {False},
    )

    hook.up = False
    offline.check(terms(7))
    deliver(offline.workspace)
    hook.up = True
    web.open("/settings").follow("Change").press("Save without", url=hook.url("/new"))
    web.api("/channels", "POST", 201, url=hook.url("/later"))
    assert [row["waiting"] for row in web.api("/channels")["items"]] == [1, 0]
    assert warned() == {False}
    assert deliver(offline.workspace) == []
    assert [event["summary"] for event in hook.take_events()] == ["Payment: 14 → 7 days"]


def test_the_api(watcher, web, hook):
    watcher.configure({"url": URL, "notify": [FIRST]}, notify=[SECOND], web_allow_private=True)
    web.open("/").server.watcher.follow()
    added = web.api("/channels", "POST", 201, url=hook.url())
    first = web.api("/channels?limit=2")
    rows = first["items"] + web.http.get(first["next"]).json()["items"]
    file = str(watcher.config)
    assert [(row["file"], row["watch_id"]) for row in rows] == [(file, None), (None, None), (file, 1)]
    for row in rows[::2]:
        assert file in web.api(f"/channels/{row['id']}", "DELETE", 400)["detail"]
    assert web.api(f"/channels/{added['id']}/test", "POST") == {"sent": True, "problem": None}
    hook.up = False
    assert "503" in web.api(f"/channels/{added['id']}/test", "POST")["problem"]
    for bad in (
        {"label": "x"},
        {"url": "a@example.com"},
        {"url": "https://a.example/…"},
        {"url": FIRST, "mail": MAIL},
    ):
        web.api("/channels", "POST", 400, **bad)
    for id in ("0", "9-a", "99999999999-a", "²-a", "-"):
        web.api(f"/channels/{id}", status=404)
    web.api(f"/channels/{added['id']}", "DELETE", 204)
    assert addresses(web) == [SECOND, FIRST]
    assert "post" in web.http.get("/openapi.json").json()["paths"]["/api/v1/channels/{channel_id}/test"]


def test_status_finds_what_waits_beyond_the_channels_that_it_lists(
    each_database, web, workspace, offline, monkeypatch
):
    monkeypatch.setattr("watcher.web.screens.status._MOST_LISTED", 1)
    for name in "ABC":
        web.api("/watches", "POST", 201, url=URL + name, name=name, notify=[FIRST + name])
    for days in (30, 14):
        offline.check(terms(days), "C")
    roster.follow(workspace, 0)
    with workspace.database.read() as connection:
        waiting = outbox.unrouted(connection)
    roster.route(workspace, waiting)
    listed = [text for text in web.open("/status").texts(".rows .meta") if text.startswith("gets")]
    assert listed == ["gets A", "gets C 1 alert waiting"]
    assert "This covers the first 1 " in web.text


def test_forms_that_were_opened_earlier_erase_no_newer_setting(web):
    earlier = web.open("/settings").tree
    web.press("the digest", days="*", hour="09:00", language="de", heartbeat="true").tree = earlier
    web.press("the digest", timezone="Asia/Tokyo")
    now = web.server.settings
    assert (now.digest_at, now.heartbeat, now.language, now.timezone) == (
        "0 9 * * *",
        True,
        "de",
        "Asia/Tokyo",
    )

    address = f"/channels/{web.api('/channels', 'POST', 201, url=FIRST, tags=['a'])['id']}"
    earlier = web.open(address).tree
    web.press("Save without", tags="a, b").open(address).tree = earlier
    web.press("Save without", label="Desk")
    assert [(row["tags"], row["label"]) for row in web.api("/channels")["items"]] == [(["a", "b"], "Desk")]


def test_a_channel_that_would_get_nothing_says_why(web):
    web.api("/watches", "POST", 201, url=URL, tags=["Legal"])
    assert (
        "Add e-mail" in web.open("/channels/new/chat").press("Save without", 400, url="me@example.com").note
    )
    web.press("Save without", url=FIRST, tags="legal, #shops")
    assert web.texts(".channels .problem") == ["No watch has the tag “#shops” yet."]
