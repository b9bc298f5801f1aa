import pytest

from watcher.download.robots_txt import MOST_BYTES, Robots


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("", True),
        ("<html><body>Not found</body></html>", True),
        ("User-agent: *\nDisallow: /shop", False),
        ("\ufeffUser-agent: *\rDisallow: /shop", False),
        ("User-agent: WATCHER/2.0\nDisallow: /", False),
        ("User-agent: watch\nDisallow: /", True),
        ("User-agent: watcher-pro\nDisallow: /", True),
        ("User-agent: us\nDisallow: /", True),
        ("User-agent: *\nDisallow: /\n\nUser-agent: watcher\nDisallow:", True),
        ("User-agent: watcher\nHost: example.com\nUser-agent: other\nDisallow: /", False),
        ("User-agent: watcher\nAllow: /a\n\nUser-agent: watcher\nDisallow: /shop", False),
        ("User-agent: *\nDisallow: /shop\nAllow: /shop/terms", True),
        ("User-agent: *\nDisallow: /*/terms$", False),
        ("User-agent: *\nDisallow: /SHOP", True),
    ],
)
def test_what_is_allowed(text, allowed):
    assert Robots.parse(text.encode(), "watcher").allows("https://example.com/shop/terms") is allowed


@pytest.mark.parametrize(
    ("written", "seconds"), [("2.5", 2.5), ("soon", 0), ("-3", 0), ("nan", 0), ("99999999", 86400)]
)
def test_crawl_delay(written, seconds):
    assert Robots.parse(f"User-agent: *\nCrawl-delay: {written}".encode(), "watcher").crawl_delay == seconds


def test_a_rule_within_the_size_limit_holds():
    text = b"User-agent: *\n" + b"#" * (MOST_BYTES - 100) + b"\nDisallow: /\n" + b"#" * 1000
    assert not Robots.parse(text, "watcher").allows("https://example.com/")
