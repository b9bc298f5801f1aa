import json
import os
import pty
import re
import subprocess
from contextlib import suppress

from tests.support.command import BIN
from tests.support.site import terms


def test_cron_hears_nothing_until_something_changes(watcher, site, smtp):
    site.pages["/page"] = terms()
    watcher.configure({"url": site.url(), "name": "Terms"}, notify=[smtp.url])
    first = watcher.run("check")
    assert (first.stdout, first.stderr, site.take_paths()) == ("", "", ["/page"])

    site.pages["/page"] = terms(14)
    assert (watcher.run("check").stdout, site.hits) == ("", [])

    assert "Payment: 30 → 14 days" in watcher.run("check", "--all").stdout
    (letter,) = smtp.messages
    assert "Payment: 30 → 14 days" in letter["Subject"]


def test_scrapy_crawl_is_the_same_check(watcher, site, hook):
    site.pages["/page"] = terms()
    watcher.configure(notify=[hook.url()])
    out = watcher.home / "out.jsonl"
    assert watcher.scrapy("-a", f"target={site.url()}").stderr == ""

    site.pages["/page"], hook.up = terms(14), False
    assert "digest is kept" in watcher.scrapy("-a", "all=1", "-O", out, code=1).stderr
    line = json.loads(out.read_text())
    assert (line["url"], line["result"], line["http"]) == (site.url(), "changed", 200)

    hook.up = True
    watcher.run("check")
    assert [event["summary"] for event in hook.take_events()] == ["Payment: 30 → 14 days"]


def test_the_missing_contact_is_mentioned_once(watcher):
    del watcher.settings["contact"]
    watcher.configure()
    assert ["contact" in watcher.run("check").stderr for _ in range(2)] == [True, False]


def test_a_bad_configuration_is_an_error_of_usage(watcher):
    watcher.configure({"url": "https://example.com/", "selector": "main"})
    for done in (watcher.run("check", code=2), watcher.scrapy(code=2)):
        assert all(word in done.stderr for word in (str(watcher.config), "selector", "select"))
        assert "Traceback" not in done.stderr


def test_a_terminal_gets_progress_colour_and_a_summary(watcher, site):
    site.pages["/page"] = terms()
    screen, terminal = pty.openpty()
    env = {name: value for name, value in watcher.env.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    process = subprocess.Popen([BIN / "watcher", "check", site.url()], env=env, stdout=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # Linux ends a closed terminal with an error
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert process.wait() == 0
    assert all(part in shown for part in (b"Checking", b"\x1b[36mnew", b"1 page: 1 new."))


def test_the_demo_tells_the_changes_and_none_of_the_noise(watcher):
    shown = watcher.run("demo").stdout
    alerted = [line.strip() for line in shown.splitlines() if re.search("→|New |Removed", line)]
    assert alerted == [
        "Payment: 30 → 14 days",
        "Team plan: 29.00 → 24.00 USD (−17%)",
        "New page: North gate closed for repairs",
        "Islands, Express: €65 → €74",
        "New item: Welder",
        "Driver – salary: £31,000 → £33,500",
        "Removed: Packer",
    ]
    assert "About Norrow" not in shown
    assert not watcher.data.exists()
