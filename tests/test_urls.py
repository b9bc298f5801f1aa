import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from watcher.errors import UsageError
from watcher.urls import canonical, host_of, join, origin_of, parse_address, request_url


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("example.com/Terms#top", "https://example.com/Terms#top"),
        (" \ufeffexample.com:8443/a\u00a0", "https://example.com:8443/a"),
        ("localhost:8000", "https://localhost:8000"),
        ("//example.com", "https://example.com"),
        ("HTTP://Bücher.example/ä ö", "HTTP://Bücher.example/ä ö"),
        ("http://[::1]:81/@me", "http://[::1]:81/@me"),
    ],
)
def test_an_address_stays_as_typed(typed, address):
    assert parse_address(typed) == address


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "ftp://example.com",
        "mailto:a@example.com",
        "two words",
        "/a/path",
        "http://",
        "a..b",
        "a,b",
        "x/\n1",
    ],
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(UsageError, match="not a web address"):
        parse_address(typed)


def test_a_password_is_refused_and_not_echoed():
    with pytest.raises(UsageError, match="does not log in") as error:
        parse_address("https://me:hunter2@example.com/")
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTP://Example.COM.:80/a/../B#x", "http://example.com/B"),
        ("https://bücher.example:443", "https://xn--bcher-kva.example/"),
        ("http://x/%7euser/%c3%a9%2f", "http://x/~user/%C3%A9%2F"),
        ("http://x/?b=2&utm_source=n&a=2&fbclid=1&a=1", "http://x/?a=2&a=1&b=2"),
        ("http://x/?q=a+b&", "http://x/?q=a%20b"),
        ("http://x/a;jsessionid=AB12.node1?PHPSESSID=1", "http://x/a"),
        ("http://x/?sid=0123456789abcdef0123", "http://x/"),
        ("http://x/?sid=1234&session=opening&s=word", "http://x/?s=word&session=opening&sid=1234"),
    ],
)
def test_canonical_form(url, expected):
    assert canonical(url) == expected


def test_the_request_keeps_what_the_server_needs():
    assert request_url("http://É.example/a%2fb;jsessionid=1?z=é&a#f") == (
        "http://xn--9ca.example/a%2fb;jsessionid=1?z=%C3%A9&a"
    )


PIECES = [*"/.?&=;%#+ é|\\2e4", "%2e", "%25", "%41", ";jsessionid=1", "utm_a=", "%75tm_a=", "sid=" + "1" * 16]


@settings(max_examples=3 * settings().max_examples)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_canonical_urls_are_stable(rest):
    url = f"http://example.com/{rest}"
    assert canonical(canonical(url)) == canonical(url) == canonical(request_url(url))


def test_host_and_origin():
    assert host_of("https://WWW.Example.com.:8443/a") == "www.example.com"
    assert host_of("http://[::1]:81/") == "::1"
    assert origin_of("https://Example.com:8443/a?b") == "https://example.com:8443"


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        (" ../c d#e", "http://x/c%20d"),
        ("//me:secret@y/", "http://y/"),
        ("javascript:go()", None),
        ("http://[", None),
        ("\ud800", None),
    ],
)
def test_join(href, expected):
    assert join("http://x/a/b", href) == expected
