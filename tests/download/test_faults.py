import gzip
import ssl
import threading

import trustme

from tests.support.servers import free_port, until
from tests.support.site import Reply, terms

PAGE = terms().encode()
CLOSING = {"Connection": "close"}


def encoded(body):
    return Reply(body, headers={"Content-Encoding": "gzip"})


def refreshing(target):
    return f'<meta http-equiv="refresh" content="5; url={target}"><p>Gate 3 is open today.</p>'


ODD_BUT_GOOD = [
    encoded(gzip.compress(PAGE)),
    Reply(PAGE, headers={"Content-Security-Policy": "x" * 100_000}),
    Reply(PAGE, headers={"X Powered By": "tea", "X-Frame-Options ": "deny", "Transfer-Encoding": "identity"}),
    Reply(refreshing("#top")),
    Reply(refreshing("?time=1")),
    Reply(refreshing("/absent"), type="text/plain"),
]


def test_each_bad_reply_fails_alone_and_names_its_cause(watcher, new_site):
    replies = {
        "HTTP 500": Reply("Oops", 500),
        "HTTP 206": Reply(PAGE[:200], 206),
        "had not asked": Reply(status=304),
        "empty": Reply(b""),
        "reply was cut off": Reply(PAGE[:200], headers={"Content-Length": len(PAGE)} | CLOSING),
        "cut off": Reply(b"5\r\n<p>Pa\r\n", headers={"Transfer-Encoding": "chunked"} | CLOSING),
        "body is cut off": encoded(gzip.compress(PAGE)[:-40]),
        "Content-Encoding": encoded(PAGE),
        "(max_body_mb)": Reply(b"x" * 2_100_000),
        "max_body_mb": encoded(gzip.compress(b"x" * 50_000_000)),
        "max_html_mb": Reply(PAGE + b" " * 1_100_000),
        "max_nesting": Reply("<div>" * 2500 + "Deep"),
        "max_redirects": Reply(status=302, headers={"Location": "/page"}),
        "256 KB": Reply(PAGE, headers={f"X-{number}": "x" * 9000 for number in range(30)}),
        "no web page": Reply(status=302, headers={"Location": "gopher://127.0.0.1/"}),
    }
    urls = {"refused": f"http://127.0.0.1:{free_port()}/"}
    for cause, reply in replies.items():
        site = new_site()
        site.pages["/page"], urls[cause] = reply, site.url()
    good = new_site()
    good.pages = {f"/{number}": reply for number, reply in enumerate(ODD_BUT_GOOD)}
    watcher.configure(*urls.values(), *map(good.url, good.pages), max_body_mb=2, max_html_mb=1)

    lines = watcher.check()

    assert [lines[good.url(path)]["result"] for path in good.pages] == ["new"] * len(ODD_BUT_GOOD)
    wrong = {
        cause: lines[url]
        for cause, url in urls.items()
        if lines[url]["result"] != "failed" or cause not in lines[url]["reason"]
    }
    assert wrong == {}


def test_a_reply_that_never_comes_times_out(watcher, site):
    site.default = Reply(hold=threading.Event())
    watcher.configure(site.url(), timeout=0.5)
    assert "timeout" in watcher.check()[site.url()]["reason"]
    site.default.hold.set()


def test_a_stop_does_not_wait_for_a_reply_that_never_comes(watcher, site):
    site.pages["/page"] = Reply(hold=threading.Event())
    watcher.configure(site.url(), timeout=600)
    run = watcher.start("run", "--json")
    until(lambda: len(site.hits) == 2, "the page is asked for")
    run.terminate()
    assert (run.wait(), run.log.read_text(), site.hits[-1].end) == (0, "", 0)
    site.pages["/page"].hold.set()


def test_certificates_are_verified_and_a_private_ca_can_be_named(watcher, new_site, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def site_with(certified_host):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified_host).configure_cert(context)
        site = new_site("127.0.1.1", tls=context)
        site.pages["/page"] = terms()
        return site

    right, wrong = site_with("127.0.1.1"), site_with("other.test")
    watcher.configure(right.url(), wrong.url())
    assert "ca_file" in watcher.check()[right.url()]["reason"]

    watcher.configure(right.url(), wrong.url(), ca_file="ca.pem")
    lines = watcher.check()
    assert lines[right.url()]["result"] == "new"
    assert "another host" in lines[wrong.url()]["reason"]
    assert wrong.hits == []


def test_a_proxy_is_used_and_named_when_it_fails(watcher, new_site):
    site, proxy = new_site(), new_site()
    proxy.pages[site.url()] = terms()
    watcher.configure(site.url())

    watcher.variables["http_proxy"] = proxy.url("")
    assert watcher.check()[site.url()]["result"] == "new"
    assert [hit.path for hit in proxy.hits] == [site.url("/robots.txt"), site.url()]

    watcher.variables["http_proxy"] = f"http://office:hunter2@127.0.0.1:{free_port()}"
    reason = watcher.check()[site.url()]["reason"]
    assert "proxy" in reason
    assert "hunter2" not in reason
    assert site.hits == []
