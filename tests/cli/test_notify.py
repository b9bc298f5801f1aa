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
