"""Real Chromium and a real `watcher serve`, behind nginx with TLS, and a mail server with TLS and a login."""

import re
import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import Process, SmtpServer, free_port, program, until
from tests.support.site import terms
from tests.web.test_browser import press, tab
from watcher.web.guard import MOST_UPLOAD_MB

NAME, PASSWORD, MAIL_PASSWORD = "watcher.example.com", "correct horse", "p@ss/wörd #1%"
NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen 127.0.0.1:PORT ssl; ssl_certificate key.pem; ssl_certificate_key key.pem;
    client_max_body_size 100m;
    location / {
      proxy_pass UPSTREAM;
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-For $remote_addr;
    }
  }
}
"""


@pytest.fixture
def certificate(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    issued = authority.issue_cert("127.0.0.1", NAME)
    issued.private_key_and_cert_chain_pem.write_to_path(tmp_path / "key.pem")
    return issued


@pytest.fixture
def mail(certificate):
    def authenticator(server, session, envelope, mechanism, login):
        given = login.login.decode(), login.password.decode()
        return AuthResult(success=given == ("me@example.com", MAIL_PASSWORD), handled=False)

    certificate.configure_cert(context := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH))
    server = SmtpServer(
        tls_context=context, require_starttls=True, auth_required=True, authenticator=authenticator
    )
    yield server
    server.stop()


@pytest.fixture
def page(watcher, certificate, tmp_path):
    """The file has only what the page may not set: the trust in this network, and the server's address."""
    port = free_port()
    home, watcher.settings = f"https://{NAME}:{port}", {"delay": 0, "digest_every": 1}
    watcher.configure(web_url=home, web_allow_private=True, ca_file="ca.pem")
    server = watcher.start("serve", "--port", 0)
    upstream = until(lambda: re.search(r"http://127\.0\.0\.1:\d+", server.log.read_text()), "it listens")[0]
    (tmp_path / "nginx.conf").write_text(NGINX.replace("PORT", str(port)).replace("UPSTREAM", upstream))
    nginx = Process([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"], port)
    args = ["--disable-gpu", f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND"]
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program("chromium"), args=args)
            with tab(
                browser, home, ignore_https_errors=True, viewport={"width": 320, "height": 700}
            ) as opened:
                yield opened
    finally:
        nginx.stop()
        server.terminate()
        server.wait()


def fill(page, **typed):
    for name, text in typed.items():
        page.locator(f"[name={name}]").fill(str(text))


def faults(page):
    found = Axe().run(page).response["violations"]
    overflows = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] + [
        "overflow"
    ] * overflows


def test_from_an_empty_start_to_a_delivered_letter(page, site, mail):
    page.goto("/")
    home = page.url
    page.get_by_role("link", name="Set up mail or chat").click()
    page.get_by_role("link", name="Add e-mail").click()
    fill(
        page,
        to="office@example.com",
        server="127.0.0.1",
        port=mail.port,
        user="me@example.com",
        password="wröng",
    )
    press(page, "Send a test and save")
    expect(page.get_by_role("alert")).to_contain_text("refused the user name or password")
    assert faults(page) == []
    fill(page, password=MAIL_PASSWORD)
    press(page, "Send a test and save")
    expect(page.get_by_role("status")).to_contain_text("a test was sent")
    assert ["A test from watcher" in letter["Subject"] for letter in mail.messages] == [True]

    page.get_by_label("Language").select_option("de")
    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    with page.expect_navigation():
        press(page, "Save the digest")
    fill(page, new=PASSWORD, again=PASSWORD)
    press(page, "Set the password")
    expect(page.get_by_role("status")).to_contain_text("The password is set")
    assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
    assert faults(page) == []

    page.get_by_role("link", name="Next: add a page").click()
    page.locator("[type=file]").set_input_files(
        {"name": "big.txt", "mimeType": "text/plain", "buffer": b"a" * (MOST_UPLOAD_MB << 20)}
    )
    press(page, "Continue")
    expect(page.get_by_role("heading")).to_have_text("Too large")
    page.get_by_role("link", name="Go back").click()
    site.pages["/page"] = terms(30)
    page.get_by_label("Addresses").fill(site.url())
    press(page, "Continue")
    page.get_by_role("button", name="Watch", exact=True).click()
    expect(page.get_by_text("No change so far")).to_be_visible()
    expect(page.locator(".destinations")).to_contain_text("e-mail to office@example.com")

    site.pages["/page"] = terms(14)
    page.context.clear_cookies()
    press(page, "Check now")
    expect(page.get_by_role("alert")).to_contain_text("Your login has ended")
    fill(page, password=PASSWORD)
    press(page, "Log in")
    press(page, "Check now")
    (letter,) = until(lambda: mail.messages[1:], "the letter arrives")
    text = letter.get_body(("plain",)).get_content()
    assert "Jetzt: Payment is due within 14 days." in text
    assert (letter["To"], letter["Date"][-5:]) == ("office@example.com", "+0900")
    page.goto(re.search(rf"{home}changes/\S+", text)[0])
    expect(page.get_by_role("heading", level=1)).to_contain_text("30 → 14 days")
