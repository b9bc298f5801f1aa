"""The data folder of every release opens whole. A folder here is never written again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.releases.write import ORIGIN, crawl, ports, serve

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))


def test_there_is_a_release():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_its_folder_opens_whole_and_goes_on(release, request, watcher, site, hook):
    shutil.copytree(release / "data", watcher.data)
    expected = json.loads((release / "expected.json").read_text("utf-8"))
    watcher.variables["HOOK"] = hook.url()
    cli = request.getfixturevalue("cli")

    for shown in expected["shown"]:
        lines = cli.lines(*shown["command"])
        # A later release may add keys.
        kept = [{key: line[key] for key in old} for line, old in zip(lines, shown["lines"], strict=True)]
        assert kept == shown["lines"]
    for path in (path for path in expected["days"][-1] if not path.startswith("/jobs/")):
        bodies = [day[path] for day in expected["days"] if path in day]
        assert [cli.run("show", ORIGIN + path, n, "--raw") for n in range(1, len(bodies) + 1)] == bodies

    pages = expected["days"][-1]
    serve(watcher, site, pages | ports(7) | {"/terms": pages["/terms"].replace("14 days", "7 days")})
    watcher.check()
    *undelivered, new = hook.take_events()
    assert [event["id"] for event in undelivered] == [line["id"] for line in expected["shown"][1]["lines"]]
    assert new["summary"] == "Payment: 14 → 7 days"

    if spider := expected.get("spider"):
        serve(watcher, site, pages | {"/jobs/buyer": pages["/jobs/buyer"].replace("38,000", "39,000")})
        assert [item["salary"] for item in crawl(watcher, spider)] == ["£39,000"]
        assert [event["type"] for event in hook.take_events()] == ["item.changed"]
