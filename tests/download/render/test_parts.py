import pytest
from scrapy.http import Response

from watcher.download.render import parts

NOW = 1_800_000_000


@pytest.mark.parametrize(
    ("query", "left"),
    [
        ("?_=1800000001234&page=2", "?_=&page=2"),
        ("?1799999999", "?"),
        ("?r=0.8412947120394", "?r="),
        ("?id=1234567890", "?id=1234567890"),
        ("?ean=4006381333931", "?ean=4006381333931"),
    ],
)
def test_only_the_time_and_random_numbers_bust_caches(query, left):
    assert parts.without_cache_busters(f"https://example.com/{query}", NOW) == f"https://example.com/{left}"


def test_headers_that_would_break_a_rule_are_not_sent():
    names = [
        "Cookie",
        "user-agent",
        "sec-ch-ua",
        "X-HTTP-Method-Override",
        "If-None-Match",
        "accept",
        "x-key",
    ]
    assert list(parts.sent_headers(dict.fromkeys(names, "1"))) == ["accept", "x-key"]


@pytest.mark.parametrize(
    ("body", "declared", "encoding", "alerted"),
    [
        ("价格".encode(), "text/html", None, "text/html; charset=utf-8"),
        (b"<script>", "text/html", None, "text/html; charset=utf-8"),
        (b"<meta charset=gbk>", "text/html", None, "text/html; charset=gbk"),
        ("价格".encode("gbk"), "text/plain; charset=gbk", None, "text/html; charset=gbk"),
        (
            "Цена".encode("cp1251"),
            "text/html; charset=utf-8",
            "windows-1251",
            "text/html; charset=windows-1251",
        ),
    ],
)
def test_the_browser_decodes_a_page_as_watcher_would(body, declared, encoding, alerted):
    response = Response("https://example.com/", body=body, headers={"Content-Type": declared})
    assert parts.document_type(response, encoding) == alerted


def test_a_site_s_own_hosts():
    hosts = ["example.com", "api.example.com", "notexample.com", "example.com.test"]
    assert [parts.is_own(host, "www.example.com") for host in hosts] == [True, True, False, False]
