from contextlib import closing

from tests.support.offline import URL
from tests.support.site import Hook, terms
from watcher.notify.deliver import deliver


def change(offline, *days):
    for each in days:
        offline.check(terms(each))


def test_one_digest_holds_all_events_and_none_is_sent_without_any(watcher, offline, hook):
    watcher.configure(URL, notify=[hook.url()])
    change(offline, 30, 14, 7)
    assert [deliver(offline.workspace) for _ in range(2)] == [[], []]
    (digest,) = hook.digests
    assert [event["id"] for event in digest["data"]["events"]] == [event.id for event in offline.events()]


def test_only_the_channel_that_failed_gets_the_event_again(watcher, offline, hook):
    with closing(Hook()) as other:
        watcher.configure(URL, notify=[hook.url("/secret-path"), other.url()])
        change(offline, 30, 14)
        hook.up = False
        (problem,) = deliver(offline.workspace)
        assert "secret-path" not in problem
        hook.up = True
        assert deliver(offline.workspace) == []
        assert hook.take_events() == hook.refused[0]["data"]["events"] == other.take_events()


def test_backing_off_leaves_a_failing_channel_alone(watcher, offline, hook):
    watcher.configure(URL, notify=[hook.url()])
    change(offline, 30, 14)
    hook.up = False
    deliver(offline.workspace, back_off=True)
    hook.up = True
    deliver(offline.workspace, back_off=True)
    assert hook.digests == []
    deliver(offline.workspace)
    assert len(hook.take_events()) == 1


def test_a_corrected_address_gets_what_the_wrong_one_did_not(watcher, offline, hook, site):
    watcher.configure(URL, notify=[site.url("/typo")])
    change(offline, 30, 14)
    assert deliver(offline.workspace)
    watcher.configure(URL, notify=[hook.url()])
    offline.workspace.reload_settings()
    assert deliver(offline.workspace) == []
    assert len(hook.take_events()) == 1


def test_a_letter_that_is_refused_as_spam_holds_up_no_later_one(watcher, offline, smtp):
    smtp.spam = "666"
    watcher.configure(URL, notify=[smtp.url])
    for days in (30, 666, 666, 30):
        offline.check(terms(days))
        deliver(offline.workspace)
    offline.check(terms(7))
    deliver(offline.workspace)
    assert "7 days" in smtp.messages[-1]["Subject"]
