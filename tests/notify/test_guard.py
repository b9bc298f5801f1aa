import socket

import pytest

from tests.support.site import Reply
from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.notify.send import check, send


@pytest.fixture
def innocent_name(monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest, **more: resolve("127.0.0.1", *rest, **more)
    )
    return "public.example.com"


@pytest.mark.parametrize(
    ("channel", "says"),
    [
        ("https://example.com/${HOME}", "environment variable"),
        ("syslog://", "local service"),
        ("DBUS://", "local service"),
        ("discord://1/2?template=/tmp/x", "reads a file"),
        ("discord://1/2?a=1&%54emplate=/tmp/x", "reads a file"),
        ("discord://1/2?a=1&+template=/tmp/x", "reads a file"),
        ("mailtos://a:b@example.com?pgppub=/tmp/x", "reads a file"),
        ("http://localhost:8000/", "private address"),
        ("json://[::1]:8000/", "private address"),
    ],
)
def test_refused_by_its_text(channel, says):
    with pytest.raises(UsageError, match=says):
        check(channel, Settings(), public_only=True)


@pytest.mark.parametrize("scheme", ["http", "json"])
def test_judged_on_the_address_connected_to(hook, event, innocent_name, scheme):
    channel = f"{scheme}://{innocent_name}:{hook.port}/"
    with pytest.raises(DeliveryError, match="leads to a private address"):
        send(channel, [event()], Settings(), 0, public_only=True)
    assert hook.hits == []
    send(channel, [event()], Settings(), 0)
    send(channel, [event()], Settings(public_networks=("127.0.0.1/32",)), 0, public_only=True)
    assert len(hook.hits) == 2


def test_mail_too(smtp, event, innocent_name):
    with pytest.raises(DeliveryError, match="leads to a private address"):
        send(smtp.url.replace("127.0.0.1", innocent_name), [event()], Settings(), 0, public_only=True)
    assert smtp.messages == []


def test_a_redirect_to_a_private_address(site, hook, event):
    site.default = Reply(status=307, headers={"Location": hook.url()})
    channel = site.url().replace("http", "json") + "?redirect=yes"
    with pytest.raises(DeliveryError, match="leads to a private address"):
        send(channel, [event()], Settings(public_networks=(site.host,)), 0, public_only=True)
    assert (len(site.hits), hook.hits) == (1, [])
