import pytest

from watcher.check.run import Run
from watcher.cli.results import NewsLines, Terminal
from watcher.frontier.local import LocalFrontier
from watcher.model.events import Edit


def test_listing_and_trying_channels(watcher, hook, smtp):
    own = {"url": "https://example.com/terms", "name": "Terms", "notify": ["tgram://${NO_SUCH_TOKEN}/1"]}
    watcher.configure(own, notify=[hook.url("/hunter2"), smtp.url])
    listed = watcher.lines("notify", "list")
    assert [(line["gets"], line["problem"]) for line in listed] == [
        ("everything", None),
        ("everything", None),
        ("Terms", "the environment variable NO_SUCH_TOKEN is not set"),
    ]
    assert hook.digests == []

    tried = watcher.run("notify", "test", code=1)
    assert [line.split()[0] for line in tried.stdout.splitlines()] == ["Sent", "Sent", "Failed"]
    assert "hunter2" not in str(listed) + tried.stdout + tried.stderr
    assert (len(hook.take_events()), len(smtp.messages)) == (1, 1)

    assert [line["sent"] for line in watcher.lines("notify", "test", "1", hook.url())] == [True, True]
    assert (len(hook.take_events()), len(smtp.messages)) == (2, 1)


def test_no_channel(watcher):
    assert "No channel is set" in watcher.run("notify", "test", code=2).stderr


@pytest.mark.parametrize("display", [NewsLines, Terminal])
def test_the_terminal_tells_a_shared_edit_once(workspace, capsys, display):
    release = Edit("changed", None, "This is release 3.2.", "This is release 3.3.")
    news = Edit("added", None, None, "Pier 17 is closed to all traffic.")
    shown = display()
    shown.start(Run(workspace, LocalFrontier(0), notify=False))
    for number in range(40):
        line = {"watch": "Handbook", "url": f"https://example.com/{number}", "result": "changed"}
        edits = [edit.as_json() for edit in (release, *[news] * (number == 17))]
        shown.add(line | {"edits": edits, "events": [{"type": "page.changed", "summary": "3.2 → 3.3"}]})
    shown.end()
    said = capsys.readouterr().out
    assert said.index("Pier 17 is closed") < said.index("same on 40 pages")
    assert said.count("3.2 → 3.3") == 1
