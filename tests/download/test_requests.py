import ssl
from datetime import UTC, datetime

import pytest
import trustme

from tests.support.engine import ABSENT, engine
from tests.support.site import Reply, terms
from watcher.api import Watcher
from watcher.config.options import validate
from watcher.config.proxies import is_exempt
from watcher.errors import UsageError
from watcher.watches import untrusted
from watcher.web import bot

HOME = "https://shop.example"


def test_headers_go_to_the_watchs_own_origin_only(watcher, workspace, monkeypatch):
    asked = {}
    leads = {f"{HOME}/": "/de", f"{HOME}/de": "https://cdn.example/"}

    def answer(request):
        asked[request.url] = request.headers.get("Cookie"), request.headers.get("Accept")
        if request.url in leads:
            return Reply(status=302, headers={"Location": leads[request.url], "Set-Cookie": "seen=1"})
        return ABSENT if request.url.endswith("robots.txt") else Reply(terms())

    watcher.configure({"url": f"{HOME}/", "headers": {"Cookie": "region=${REGION}", "Accept": "text/x"}})
    (line,) = engine(workspace, answer).check()
    assert "REGION is not set" in line["reason"]
    monkeypatch.setenv("REGION", "north")
    engine(workspace, answer).check(everything=True)
    assert {url: sent for url, sent in asked.items() if sent[0] or sent[1] == b"text/x"} == {
        f"{HOME}/": (b"region=north", b"text/x"),
        f"{HOME}/de": (b"region=north; seen=1", b"text/x"),
    }
    assert "does not log in" not in bot.page(
        workspace.settings, Watcher(workspace).browse.sends_credentials()
    )


@pytest.mark.parametrize("written", ['{"A": "b: c", "D": 1}', "A: b: c\r\n\r\nD:1", ["A: b: c", "D: 1"]])
def test_headers_as_people_write_them(written):
    assert validate({"headers": written}, "") == {"headers": {"A": "b: c", "D": "1"}}


@pytest.mark.parametrize(
    "written", [{"user-agent": "hunter2"}, "hunter2", {"A": "hunter2\r\nB: c"}, {"A B": "hunter2"}]
)
def test_a_bad_header_is_refused_and_not_repeated(written):
    with pytest.raises(UsageError) as refusal:
        validate({"headers": written}, "")
    assert "hunter2" not in str(refusal.value)


def test_a_visitor_of_the_web_page_reads_no_variable_through_a_header(workspace):
    with pytest.raises(UsageError, match="only the operator"):
        untrusted.admit({"url": HOME, "headers": {"X": "${HOME}"}}, workspace.settings)


def test_a_links_query_is_sent_in_its_pages_encoding(watcher, workspace):
    asked = []

    def answer(request):
        asked.append(request.url)
        body = '<h1>Districts</h1><p>All of them.</p><a href="/é?q=café">Cafés</a>'.encode("cp1252")
        return Reply(body, type="text/html; charset=windows-1252")

    watcher.configure({"url": f"{HOME}/", "kind": "site"})
    engine(workspace, answer).check()
    assert asked[-1] == f"{HOME}/%C3%A9?q=caf%E9"


@pytest.mark.parametrize(
    ("url", "exempt"),
    [
        *(
            (url, True)
            for url in (
                "http://10.2.3.4/",
                "https://a.example:8443/",
                "https://b.example",
                "http://[fd00::1]/",
            )
        ),
        *((url, False) for url in ("http://11.2.3.4/", "https://a.example/", "http://b.example/")),
    ],
)
def test_no_proxy_takes_ranges_and_ports(monkeypatch, url, exempt):
    monkeypatch.setenv("no_proxy", "10.0.0.0/8, a.example:8443,b.example:443,fd00::/8")
    assert is_exempt(url) == exempt


def test_a_certificates_fault_is_named_and_the_systems_authorities_are_trusted(watcher, new_site, tmp_path):
    root = trustme.CA()
    root.cert_pem.write_to_path(tmp_path / "system.pem")
    watcher.variables["SSL_CERT_FILE"] = str(tmp_path / "system.pem")

    def site_with(issuer, **dates):
        certificate, context = (
            issuer.issue_cert("127.0.1.1", **dates),
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        )
        (tmp_path / "leaf.pem").write_bytes(
            certificate.private_key_pem.bytes() + certificate.cert_chain_pems[0].bytes()
        )
        context.load_cert_chain(tmp_path / "leaf.pem")
        site = new_site("127.0.1.1", tls=context)
        site.pages["/page"] = terms()
        return site.url()

    good, incomplete = site_with(root), site_with(root.create_child_ca())
    expired = site_with(root, not_after=datetime(2020, 1, 1, tzinfo=UTC))
    watcher.configure(good, incomplete, expired)
    lines = watcher.check()
    assert lines[good]["result"] == "new"
    assert ("incomplete" in lines[incomplete]["reason"], "has expired" in lines[expired]["reason"]) == (
        True,
        True,
    )
