"""A quiet trial, its report, and the rules that it offers; and the preview of a page."""

import shlex
import tomllib

import pytest

from tests.diff.pages import page


def harbour(n, days=30):
    return page(
        f"<p>Tide (Hull): {n}.5 m</p><p>{n}7 views</p><h2>Payment</h2><p>Pay within {days} days.</p>",
        foot="<p>Made in Hull</p>",
    )


@pytest.mark.slow
def test_the_rules_of_a_report_work_when_pasted(watcher, new_site):
    filed, typed, broken = new_site(), new_site(), new_site()
    watcher.configure({"url": filed.url(), "name": "Filed", "quiet": ".start"}, broken.url())
    watcher.run("add", typed.url(), "--name", "Typed")
    for n in range(1, 5):
        filed.pages["/page"] = typed.pages["/page"] = harbour(n)
        watcher.check("--all", "--no-notify")

    lines = {line["watch"]: line for line in watcher.lines("report")}
    assert (lines["Typed"]["changed"], lines["Typed"]["ignored"]) == (3, {"counter": 3})
    assert lines["Typed"]["latest"][-1]["summary"].endswith("3.5 → 4.5 m")
    assert [rule["alerts"] for rule in lines["Typed"]["rules"]] == [3, 0]
    assert {"quiet", "ignore"} <= lines["Typed"]["rules"][0].keys()
    assert "404" in str(lines[broken.url()]["failing"])

    said = [line.strip() for line in watcher.run("report").stdout.splitlines()]
    (command,) = (line for line in said if line.startswith("watcher edit"))
    (setting,) = (tomllib.loads(line) for line in said if line.startswith("quiet = "))
    assert setting["quiet"][0] == ".start"
    watcher.run(*shlex.split(command)[1:])
    watcher.configure({"url": filed.url(), "name": "Filed", **setting})
    filed.pages["/page"] = typed.pages["/page"] = harbour(12, days=14)
    results = watcher.check()
    for site in (filed, typed):
        alerted = [edit["after"] for edit in results[site.url()]["edits"] if "ignored" not in edit]
        assert alerted == ["Pay within 14 days."]
    assert [line["rules"] for line in watcher.lines("report")] == [[]] * 3


def test_a_report_refuses_a_period_that_it_cannot_read(watcher):
    assert "is no date" in watcher.run("report", "--since", "lately", code=2).stderr


def test_a_preview_says_what_is_kept_and_what_is_ignored(watcher, site):
    feed = '<link rel="alternate" type="application/rss+xml" title="News" href="/news.xml">'
    site.pages["/page"] = harbour(1).replace("</head>", f"{feed}</head>")
    *blocks, advertised = watcher.lines("preview", site.url(), "--ignore", r"Tide.*")
    fates = {line["text"]: (line["kept"], line["ignored"]) for line in blocks}
    assert fates["Pay within 30 days."] == (True, None)
    assert fates["17 views"] == (True, "counter")
    assert fates["Made in Hull"] == (True, "footer")
    assert fates["Tide (Hull): 1.5 m"][0] is False
    assert advertised == {"feed": site.url("/news.xml"), "title": "News"}
    assert "Made in Hull  (quiet: footer)" in watcher.run("preview", site.url()).stdout


def test_a_preview_of_a_wall_says_so(watcher, site):
    site.pages["/page"] = "<title>Just a moment...</title><h1>Verify you are human</h1>"
    assert "bot wall" in watcher.run("preview", site.url(), code=1).stderr
