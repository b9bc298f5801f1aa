import email
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from aiosmtpd.smtp import AuthResult
from lxml import html

import watcher
from tests.support.servers import start_smtp
from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.model.events import Edit
from watcher.notify.mail import account
from watcher.notify.send import check, send

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")
ADDRESSES = "from=watcher@example.com&to=office@example.com"


class Office:
    def __init__(self):
        self.envelopes = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := {"gone": "550 No such user", "busy": "450 Try later"}.get(address.split("@")[0]):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"


@pytest.fixture
def office():
    def start(**options):
        controller = start_smtp(Office(), **options)
        stack.callback(controller.stop)
        return controller.handler.envelopes, f"127.0.0.1:{controller.port}"

    with ExitStack() as stack:
        yield start


def parts(message):
    return message.get_body(("plain",)).get_content(), message.get_body(("html",)).get_content()


def test_a_letter(smtp, event):
    send(smtp.url, [event()], Settings(web_url="https://watcher.example.com"), 0)
    (message,) = smtp.messages
    text, markup = parts(message)
    assert message["Subject"] == "Terms 1 – Payment: 30 → 14 days"
    assert (message["From"], message["To"]) == ("watcher <watcher@example.com>", "office@example.com")
    assert "Was: Payment is due within 30 days." in text
    assert "Now: Payment is due within 14 days." in text
    page = html.fromstring(markup)
    assert page.xpath("//span[contains(@style, 'line-through')]/text()") == ["30"]
    details = "https://watcher.example.com/changes/e1"
    assert page.xpath("//@href") == [details, event().url, "https://watcher.example.com"]
    assert f"Details: {details}\n" in text.replace("\r", "")
    assert not page.xpath("//ins | //del | //style | //img")


@pytest.mark.parametrize(
    "words",
    [
        "x\r\nBcc: other@example.com\r\n\r\nbody",
        "x\u2028Bcc: other@example.com\x85\x1b[2J",
        "=?utf-8?q?x=0D=0ABcc:_other@example.com?=",
        '<script>a()</script><img src="x">{{ 7 * 7 }}',
    ],
)
def test_page_text_stays_text(smtp, event, words):
    edits = (
        Edit("added", words, None, words, link="javascript:a()"),
        Edit("added", after="a", link='http://a/"><img>'),
    )
    send(smtp.url, [event(text=words, watch=words, edits=0)], Settings(), 0)
    send(smtp.url, [replace(event(), edits=edits)], Settings(), 0)
    for message in smtp.messages:
        assert "Bcc" not in message
        assert message["Subject"].isprintable()
        page = html.fromstring(parts(message)[1])
        assert not page.xpath("//script | //img | //a[starts-with(@href, 'javascript')]")
        assert words.split()[0] in page.text_content()


def test_a_change_deep_in_a_long_sentence_shows(smtp, event):
    sentence = "word " * 3000 + "within %s days" + " word" * 3000
    send(
        smtp.url,
        [replace(event(), edits=(Edit("changed", None, sentence % 30, sentence % 14),))],
        Settings(),
        0,
    )
    text, _ = parts(smtp.messages[0])
    assert "within 14 days" in text
    assert len(text) < 1000


@pytest.mark.parametrize(("events", "says"), [(5, "more edits left out"), (600, "Left out for lack of room")])
def test_gmail_does_not_clip_it(smtp, event, events, says):
    send(smtp.url, [event(n, edits=1000, text="付款期限 " * 9) for n in range(events)], Settings(), 0)
    assert len(smtp.messages[0].get_body(("html",)).as_bytes()) < 102_000
    assert all(says in part for part in parts(smtp.messages[0]))


@pytest.mark.parametrize(("mode", "password"), [("starttls", "hunter%2F2"), ("ssl", "h%C3%BCnter2")])
def test_tls_and_login(office, private_ca, event, mode, password):
    def authenticator(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password.decode() in ("hunter/2", "hünter2"), handled=False)

    context, ca_file = private_ca
    tls = {"ssl_context" if mode == "ssl" else "tls_context": context}
    envelopes, server = office(authenticator=authenticator, auth_require_tls=mode != "ssl", **tls)
    channel = f"mailtos://me:{password}@{server}?{ADDRESSES}&mode={mode}"
    with pytest.raises(DeliveryError, match="certificate is not trusted"):
        send(channel, [event()], Settings(), 0)
    with pytest.raises(DeliveryError, match=r"refused the user name or password \(535\)$"):
        send(channel.replace(password, "wrong"), [event()], Settings(ca_file=ca_file), 0)
    send(channel, [event()], Settings(ca_file=ca_file), 0)
    assert len(envelopes) == 1


def test_mailtos_never_falls_back_to_plain(smtp, event):
    with pytest.raises(DeliveryError, match="STARTTLS"):
        send(smtp.url.replace("mailto", "mailtos"), [event()], Settings(), 0)
    assert smtp.messages == []


def test_recipients(office, event, caplog):
    envelopes, server = office()
    channel = f"mailto://{server}?{ADDRESSES},gone@example.com&cc=a@example.com&bcc=b@example.com"
    send(channel, [event()], Settings(), 0)
    assert envelopes[0].rcpt_tos == ["office@example.com", "a@example.com", "b@example.com"]
    assert "b@example.com" not in str(email.message_from_bytes(envelopes[0].content).items())
    assert "gone@example.com (550 No such user)" in caplog.text
    with pytest.raises(DeliveryError, match="450 Try later"):
        send(channel.replace("gone", "busy"), [event()], Settings(), 0)


@pytest.mark.parametrize(
    ("written", "mailboxes"),
    [
        ("to=o'brien@example.com", ["o'brien@example.com"]),
        (
            "to=a%2Bb@example.com;c@example.com d@example.com",
            ["a+b@example.com", "c@example.com", "d@example.com"],
        ),
        ('to="O\'Neil, Pat" <o%27neil@example.com>,b@example.com', ["o'neil@example.com", "b@example.com"]),
        ("to=Pat:p@example.com&cc=d'arcy@example.com", ["p@example.com", "d'arcy@example.com"]),
        ("to=a@example.com&bcc=b@bücher.example", ["a@example.com", "b@xn--bcher-kva.example"]),
    ],
)
def test_each_mailbox_is_read_whole(office, event, written, mailboxes):
    envelopes, server = office()
    send(f"mailto://{server}?from=o'hara@example.com&{written}", [event()], Settings(), 0)
    assert (envelopes[0].mail_from, envelopes[0].rcpt_tos) == ("o'hara@example.com", mailboxes)


@pytest.mark.parametrize("key", ["to", "cc", "bcc", "reply"])
@pytest.mark.parametrize("bad", ["boss", "boss@", "boss@example..com", "a@b@example.com"])
def test_a_bad_mailbox_is_named(key, bad):
    with pytest.raises(UsageError, match=f"{key}: '{bad}' is not an e-mail address"):
        check(f"mailto://127.0.0.1?from=w@example.com&{key}=a@example.com,{bad}", Settings())


@pytest.mark.parametrize(
    ("address", "sender"),
    [
        ("me%40firm.example:pw@smtp.office365.com?to=a@example.com", "me@firm.example"),
        ("me@firm.example:pw@mail.provider.example?to=a@example.com", "me@firm.example"),
        ("me:pw@smtp.firm.example?to=a@example.com", "me@firm.example"),
        ("me:pw@mail.com?to=a@example.com", "me@mail.com"),
        ("me:pw@firm.example?smtp=smtp.office365.com", "me@firm.example"),
        ("me:pw@gmail.com", "me@gmail.com"),
    ],
)
def test_the_sender_is_not_at_the_servers_name(address, sender):
    assert account(f"mailtos://{address}").from_addr[1] == sender


def test_an_address_that_lacks_a_part(event):
    with pytest.raises(DeliveryError, match="write it as mailtos://"):
        send("mailto://127.0.0.1", [event()], Settings(), 0)


def test_the_template_loads_from_a_zipped_package(tmp_path):
    package = Path(watcher.__file__).parent
    with zipfile.ZipFile(egg := tmp_path / "watcher.egg", "w") as archive:
        for path in (
            *package.rglob("*.py"),
            *package.glob("notify/[tl]*/*"),
            *package.glob("words/**/*.[jt]*"),
        ):
            archive.write(path, path.relative_to(package.parent))
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]); from watcher.notify import letter, sample;"
        "from watcher.config.settings import Settings;"
        "from watcher.notify.payload import Payload;"
        "payload = Payload([sample.sample_event(0)], Settings(language='nl'), 0);"
        "print(letter.__file__, letter.compose(payload))"
    )
    said = subprocess.check_output([sys.executable, "-c", code, egg], text=True, cwd=tmp_path)
    assert said.startswith(str(egg))
    assert "Verzonden door watcher" in said
