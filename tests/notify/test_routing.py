import pytest

from watcher.config.settings import Channel, Settings
from watcher.model.watch import Watch
from watcher.notify.routing import Subscription, channels_for, describe, subscriptions

SETTINGS = Settings(
    notify=("all",),
    channels=(Channel("legal", tags=("Legal",)), Channel("named", watches=("Terms", "example.org/a"))),
)


@pytest.mark.parametrize(
    ("watch", "channels"),
    [
        (Watch("https://example.com"), ("all",)),
        (Watch("https://example.com", tags=("legal",)), ("all", "legal")),
        (Watch("https://example.com", name="Terms", notify=("own", "all")), ("all", "named", "own")),
        (Watch("https://example.org/a", name="Other"), ("all", "named")),
    ],
)
def test_channels_add_up(watch, channels):
    assert channels_for(watch, SETTINGS) == channels


def test_subscriptions():
    watch = Watch("https://example.com", name="Form", notify=("all", "own"), public_only=True)
    assert subscriptions([watch], SETTINGS) == [
        Subscription("all", "everything"),
        Subscription("legal", "tag Legal"),
        Subscription("named", "Terms, example.org/a"),
        Subscription("own", "Form", public_only=True),
    ]


@pytest.mark.parametrize(
    ("channel", "name"),
    [
        ("https://me:secret@example.com:8443/secret?secret", "https://example.com:8443/…"),
        ("https://me:1234/secret@example.com/", "https://…"),
        ("https://me:a@secret/b@example.com/", "https://…"),
        (
            "mailtos://me:secret@example.com?to=office%40example.com&pass=secret",
            "e-mail to office@example.com",
        ),
        ("mailtos://me:secret@example.com", "e-mail"),
        ("tgram://secret/1", "tgram://…"),
        ("${HOOK}/secret", "${HOOK}"),
    ],
)
def test_names_hold_no_secret(channel, name):
    assert describe(channel) == name
