import re

from protego import Protego

from tests.support.offline import URL


def test_the_bot_page_follows_the_live_configuration(watcher, web):
    assert "Write to ops@example.com" in web.open("/bot").text
    watcher.configure(
        agent="norrowbot", contact="https://n.example/bot", contact_email="ann@n.example", delay=5
    )
    agent, stop, slow = (block.text for block in web.open("/bot").tree.cssselect("pre"))
    assert re.fullmatch(r"norrowbot/[\d.]+ \(\+https://n\.example/bot\)", agent)
    assert not Protego.parse(stop).can_fetch(URL, "norrowbot")
    assert Protego.parse(stop).can_fetch(URL, "another")
    assert Protego.parse(slow).crawl_delay("norrowbot") == 60
    assert "waits 5 seconds" in web.text
    assert "Write to ann@n.example" in web.text

    watcher.run("bot-page", "bot.html")
    assert (watcher.home / "bot.html").read_text("utf-8") == web.reply.text
    assert not web.tree.cssselect("link, script, img")


def test_health_tells_whether_the_database_works(web, workspace):
    assert web.http.get("/health").json() == {"status": "ok"}
    with workspace.database.write() as connection:
        connection.exec_driver_sql("ALTER TABLE events RENAME TO lost")
    assert web.http.get("/health").status_code == 503
    assert "cannot be used" in web.open("/", 503).text
