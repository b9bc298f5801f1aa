from contextlib import closing
from dataclasses import replace

import pytest

from tests.support.offline import URL
from tests.support.site import page, terms
from tests.web.visitor import HOME, Visitor
from watcher.api.browse import Browse
from watcher.config.saved import Saved
from watcher.config.settings import Settings
from watcher.history.backup import back_up, restore
from watcher.model.pages import Fetch
from watcher.notify.deliver import deliver
from watcher.times import use_zone
from watcher.web import access
from watcher.web.guard import MOST_UPLOAD_MB
from watcher.workspace import Workspace

PASSWORD = "correct horse"


@pytest.fixture(autouse=True)
def _own_zone():
    yield
    use_zone(None)


def test_what_is_saved_holds_for_a_process_that_was_started_before(watcher, web, offline, hook):
    watcher.configure(URL, web_allow_private=True)
    with closing(Workspace.open()) as other:
        web.open("/settings").follow("Add chat").press("Save without", url=hook.url())
        web.press("Save the digest", days="1-5", hour="07:30", language="de", timezone="Asia/Tokyo")
        assert "07:30" in web.texts(".subhead time")[0]
        offline.check(terms(30))
        offline.check(terms(14))
        assert deliver(other) == []
        own = other.settings
        assert (own.digest_at, own.language, own.timezone) == ("30 7 * * 1-5", "de", "Asia/Tokyo")
        assert hook.take_events() == []
        web.press("Save the digest", days="")
        assert deliver(other) == []
    assert [event["summary"] for event in hook.take_events()] == ["Payment: 30 → 14 days"]
    assert web.open("/").tree.xpath("//time/@title")[0].endswith("JST")


def test_a_backup_holds_the_settings(web, workspace, tmp_path, monkeypatch):
    web.open("/settings").press("Save the digest", language="fr")
    added = web.api("/channels", "POST", 201, url="https://hooks.example.com/a", tags=["legal"], label="Desk")
    backup = back_up(workspace, tmp_path / "backup.db")
    monkeypatch.setenv("WATCHER_DATA", str(tmp_path / "restored"))
    restore(backup, replace=False)
    with closing(Workspace.open()) as restored:
        assert restored.settings.language == "fr"
        assert Visitor(restored).api("/channels")["items"] == [added]


def test_a_key_of_the_file_wins_and_is_shown_as_its_own(watcher, web):
    web.open("/settings").press("Save the digest", language="fr", timezone="Asia/Tokyo")
    watcher.configure(language="de")
    assert "set in the file" in web.press("Save the digest", 400, language="nl").note
    assert web.texts(".owned") == [
        "Language Deutsch Set in the file watcher.toml",
        "Contact mailto:ops@example.com Set in the file watcher.toml",
    ]
    assert (web.server.settings.language, web.server.settings.timezone) == ("de", "Asia/Tokyo")
    watcher.config.write_text("")
    web.open("/settings").press("Save the contact", contact="me@example.com")
    assert web.server.settings.language == "fr"
    assert "(+me@example.com)" in web.open("/bot").text


def test_a_bad_value_is_named_by_its_label_and_nothing_is_saved(web):
    for typed, said in (
        ({"days": "*", "hour": "25:00"}, "Send: choose the days"),
        ({"timezone": "Berlin"}, "Time zone: 'Berlin' is not a time zone"),
        ({"contact_email": "nobody"}, "E-mail for site owners: 'nobody' is not"),
    ):
        assert said in web.open("/settings").press("Save the digest", 400, language="fr", **typed).note
        assert web.tree.xpath("//select[@name='language']")[0].value == "fr"
        assert web.server.settings.language == "en"


def test_the_heartbeat_goes_with_the_hour(web):
    web.open("/settings").press("Save the digest", days="*", heartbeat="true")
    assert web.server.settings.heartbeat
    web.press("Save the digest", days="")
    assert (web.server.settings.digest_at, web.server.settings.heartbeat) == (None, False)


def test_a_saved_value_that_this_machine_cannot_use_costs_only_itself():
    saved = Saved({"timezone": "Mars/Olympus", "language": "de", "web_allow_private": True})
    assert saved.under(Settings()) == replace(Settings(), language="de")


def test_a_new_user_is_led_to_the_settings_until_there_is_a_channel_or_a_no(web):
    def leads():
        return web.open("/watches").tree.xpath("//aside//a/@href") == ["/settings"]

    assert leads()
    added = web.api("/channels", "POST", 201, url="https://hooks.example.com/a")
    assert not leads()
    web.api(f"/channels/{added['id']}", "DELETE", 204)
    assert leads()
    form = web.tree.cssselect("aside form")[0]
    assert web.http.post(form.action, data=dict(form.fields)).url.path == "/watches"
    assert not leads()


def test_the_password_is_set_changed_and_removed(web):
    def is_open():
        return web.http.get("/api/v1/events", headers={"Cookie": "of=another"}).status_code == 200

    assert "differ" in web.open("/settings").press("Set the", new=PASSWORD, again="other").note
    assert "The password is set" in web.press("Set the", new=PASSWORD, again=PASSWORD).note
    assert not is_open()
    assert "not the present one" in web.press("Change the", new="new secret", again="new secret").note
    web.server.exposed = True
    assert "needs one" in web.press("Do without", current=PASSWORD).note
    web.server.exposed = False
    assert "removed" in web.open("/settings").press("Do without", current=PASSWORD).note
    assert is_open()


def test_the_environments_password_is_shown_as_such(workspace, monkeypatch):
    monkeypatch.setenv("WATCHER_PASSWORD", PASSWORD)
    web = Visitor(workspace).open("/settings").press("Log in", password=PASSWORD)
    assert "Set by WATCHER_PASSWORD" in web.text
    assert not web.tree.cssselect("[type=password]")


def test_an_ended_login_and_a_stale_login_form_lead_back_to_the_form(web, workspace):
    web.open("/add")
    access.set_password(Browse(workspace), PASSWORD)
    web.http.headers["Referer"] = f"{HOME}/add?x=1"
    assert "Your login has ended" in web.press("Continue").text
    web.http.cookies["watcher_login"] = "of another time"
    assert "out of date" in web.press("Log in", 403, password=PASSWORD).text
    web.http.cookies.clear()
    web.press("Log in", 403)
    login = web.tree, web.address
    assert web.press("Log in", password=PASSWORD).address == f"{HOME}/add?x=1"
    web.tree, web.address = login  # as in another tab
    assert web.press("Log in", password=PASSWORD).address == f"{HOME}/add?x=1"


def test_a_refusal_is_a_page_that_leads_back(web):
    for referer, ways in ((f"{HOME}/add", ["/add", "/"]), ("http://other.example/add", ["/"])):
        web.open("/add").http.headers["Referer"] = referer
        web.press("Continue", 413, files={"list": ("a.txt", b"a" * (MOST_UPLOAD_MB << 20))})
        assert (web.texts("h1"), web.tree.xpath("//a/@href")) == (["Too large"], ways)
        web.open("/add").press("Continue", 403, csrf="stale")
        assert web.tree.xpath("//a/@href") == ways


def test_status_is_not_well_while_a_site_has_broken_pages(watcher, web, offline):
    seed = "https://example.com/"
    watcher.configure({"url": seed, "kind": "site", "name": "Shop"})
    offline.check(page('<p><a href="/a">A</a> <a href="/b">B</a></p>'), seed)
    assert "All is well" in web.open("/status").text
    for path in "ab":
        offline.check(Fetch(500, refusal="failed", reason="HTTP 500"), seed + path)
    assert "All is well" not in web.open("/status").text
    assert web.follow("2 pages failing").address == f"{HOME}/watches/1/pages?failing=true"
