import base64
import socket
import threading
from contextlib import suppress

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.site import Reply
from watcher.config.settings import Settings
from watcher.errors import DeliveryError
from watcher.notify.send import send

KEY = b"an invented signing key"
SECRET = "whsec_" + base64.b64encode(KEY).decode()


def test_the_digest(hook, event):
    send(hook.url(), [event()], Settings(), 1_800_000_004.0)
    assert hook.digests == [
        {"type": "digest", "timestamp": "2027-01-15T08:00:04Z", "data": {"events": [event().as_json()]}}
    ]
    assert hook.hits[0].headers["content-type"] == "application/json"
    assert "webhook-signature" not in hook.hits[0].headers


def test_nothing_to_tell(hook):
    send(hook.url(), [], Settings(), 0)
    assert hook.hits == []


@pytest.mark.parametrize("secret", [SECRET, SECRET.rstrip("="), KEY.decode(), "${HOOK_SECRET}"])
def test_the_reference_library_verifies_it(hook, event, monkeypatch, secret):
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    send(hook.url(), [event()], Settings(webhook_secret=secret), 0)
    hit = hook.hits[0]
    assert Webhook(SECRET).verify(hit.body, hit.headers) == hook.digests[0]
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(hit.body.replace(b"14", b"15"), hit.headers)


def test_the_same_events_keep_their_id(hook, event):
    for now, numbers in enumerate([(1, 2), (2, 1), (1, 3)]):
        send(hook.url(), [event(number) for number in numbers], Settings(), now)
    first, again, other = (hit.headers["webhook-id"] for hit in hook.hits)
    assert first == again != other


@pytest.mark.parametrize("status", [301, 307, 404, 500])
def test_only_2xx_is_success(site, hook, event, status):
    site.default = Reply("hunter2", status, headers={"Location": hook.url()})
    with pytest.raises(DeliveryError, match=f"HTTP {status}") as error:
        send(site.url("/hunter2"), [event()], Settings(), 0)
    assert "hunter2" not in str(error.value)
    assert hook.hits == []


def test_a_login_and_odd_characters_in_the_address(hook, event):
    send(hook.url("/büro 1").replace("//", "//me:p%40ss@"), [event()], Settings(), 0)
    assert hook.hits[0].path == "/b%C3%BCro%201"
    assert hook.hits[0].headers["authorization"] == "Basic " + base64.b64encode(b"me:p@ss").decode()


def test_variables_are_read_when_sending(hook, event, monkeypatch):
    with pytest.raises(DeliveryError, match="the environment variable OUR_HOOK is not set"):
        send("${OUR_HOOK}", [event()], Settings(), 0)
    monkeypatch.setenv("OUR_HOOK", hook.url())
    send("${OUR_HOOK}", [event()], Settings(), 0)
    assert len(hook.digests) == 1


@pytest.mark.parametrize(
    "value", ["hunter2", "https://[hunter2/x", "http://127.0.0.1:hunter2", "https://a%zz:hunter2@ /"]
)
def test_a_bad_value_of_a_variable_is_not_shown(event, monkeypatch, value):
    monkeypatch.setenv("OUR_HOOK", value)
    with pytest.raises(DeliveryError) as error:
        send("${OUR_HOOK}", [event()], Settings(), 0)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("scheme", ["https", "jsons"])
def test_tls_is_verified(new_site, private_ca, event, scheme):
    context, ca_file = private_ca
    site = new_site("127.0.0.1", tls=context)
    site.default = Reply()
    channel = site.url().replace("https", scheme)
    with pytest.raises(DeliveryError, match="certificate is not trusted"):
        send(channel, [event()], Settings(), 0)
    send(channel, [event()], Settings(ca_file=ca_file), 0)
    assert len(site.hits) == 1


def test_a_closed_port(event):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(DeliveryError, match="Connection refused"):
            send(f"http://127.0.0.1:{unheard.getsockname()[1]}/", [event()], Settings(), 0)


def test_a_reply_that_drips_is_given_up(event):
    done = threading.Event()

    def drip():
        with suppress(OSError), server.accept()[0] as connection:
            while not done.wait(0.01):
                connection.send(b"H")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, daemon=True).start()
        with pytest.raises(DeliveryError, match="no answer"):
            send(f"http://127.0.0.1:{server.getsockname()[1]}/", [event()], Settings(timeout=0.2), 0)
        done.set()
