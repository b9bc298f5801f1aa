from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from watcher.config.mail import MailAccount
from watcher.config.settings import Settings
from watcher.errors import UsageError
from watcher.notify import mail
from watcher.notify.routing import describe
from watcher.notify.send import check

ACCOUNT = MailAccount("smtp.example.com", "", "starttls", "me@gmail.com", "hunter2", "", "a+b@example.com")
TYPED = st.text(st.characters(codec="utf-8"), min_size=1, max_size=12).filter(str.isprintable)


@settings(max_examples=settings().max_examples // 4)
@given(password=TYPED, user=st.sampled_from(["me@gmail.com", "apikey", "CORP\\me", "a+b@example.com"]))
@example(password="%41 ${HOME}/?#@:+&to=x ", user="me%41")
def test_a_login_arrives_as_it_was_typed(password, user):
    address = replace(ACCOUNT, user=user, password=password, sender="w@example.com").address()
    check(address, Settings(), public_only=True)
    read = mail.account(address)
    assert (read.user, read.password, read.smtp_host, read.port) == (user, password, "smtp.example.com", 587)
    assert MailAccount.of(address).password == password
    assert describe(address) == "e-mail to a+b@example.com"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"server": " SMTP.Gmail.com. ", "tls": "ssl"}, ("smtp.gmail.com", 465, "ssl")),
        ({"server": "smtp.example.com:2525"}, ("smtp.example.com", 2525, "starttls")),
        ({"server": "post.bücher.example", "port": " 26 "}, ("post.xn--bcher-kva.example", 26, "starttls")),
        (
            {"server": "relay", "tls": "none", "user": "", "password": "", "sender": "me@gmail.com"},
            ("relay", 25, "insecure"),
        ),
        ({"server": "[2001:db8::1]"}, ("[2001:db8::1]", 587, "starttls")),
    ],
)
def test_the_server(typed, expected):
    read = mail.account(replace(ACCOUNT, **typed).address())
    assert (read.smtp_host, read.port, read.secure_mode, read.from_addr[1]) == (*expected, "me@gmail.com")


@pytest.mark.parametrize(
    "to", ["a@x.example, b@x.example", "a@x.example; b@x.example;", 'A <a@x.example>; "B, C" <b@x.example>']
)
def test_recipients(to):
    read = mail.account(replace(ACCOUNT, to=to).address())
    assert [mailbox for _, mailbox in read.targets] == ["a@x.example", "b@x.example"]


@pytest.mark.parametrize(
    ("typed", "part"),
    [
        ({"server": "smtps://smtp.example.com"}, "server"),
        ({"server": "me@example.com"}, "server"),
        ({"server": "smtp.example.com:465", "port": "587"}, "port"),
        ({"port": "70000"}, "port"),
        ({"password": ""}, "password"),
        ({"password": "a\ud800"}, "password"),
        ({"user": "apikey"}, "from"),
        ({"to": " "}, "to"),
    ],
)
def test_an_error_names_the_part(typed, part):
    with pytest.raises(UsageError, match=f"^{part}: "):
        replace(ACCOUNT, **typed).address()
