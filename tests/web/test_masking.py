FIRST, SECOND = "https://hooks.example.com/first", "https://hooks.example.com/second"
SHOWN = "https://hooks.example.com/…"


def test_a_masked_channel_is_never_guessed_or_saved(web):
    web.api("/watches", "POST", 201, url="https://example.com/")
    for sent, kept, cause in (
        ([SHOWN, SHOWN], (FIRST, SECOND), None),
        ([SHOWN, FIRST], (SECOND, FIRST), None),
        ([SECOND], (SECOND,), None),
        ([SHOWN], (FIRST, SECOND), "unclear which to keep"),
        ([SHOWN] * 3, (FIRST, SECOND), "give the whole address"),
        ([SHOWN, SHOWN, "https://other.example.com/…"], (FIRST, SECOND), "give the whole address"),
        ([SHOWN, SHOWN, "e-mail to a@example.com"], (FIRST, SECOND), "give the whole address"),
    ):
        web.api("/watches/1", "PATCH", notify=[FIRST, SECOND])
        reply = web.api("/watches/1", "PATCH", 400 if cause else 200, notify=sent)
        assert cause is None or cause in reply["detail"], sent
        assert web.server.watcher.watch(1).watch.notify == kept, sent
