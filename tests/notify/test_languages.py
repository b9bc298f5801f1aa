from dataclasses import replace
from importlib.resources import files
from string import Formatter

import pytest
from babel.messages.extract import extract
from babel.messages.pofile import read_po
from lxml import html

from watcher.config.settings import LANGUAGES, Settings
from watcher.diff.summary import summarise
from watcher.model.events import Edit
from watcher.notify.letter import compose
from watcher.notify.payload import Payload

PACKAGE = files("watcher")


@pytest.fixture(scope="module")
def messages():
    sources = [("python", path) for path in (*(PACKAGE / "notify").glob("*.py"), PACKAGE / "diff/summary.py")]
    found = set()
    for method, path in [*sources, ("jinja2.ext:babel_extract", PACKAGE / "notify/templates/digest.html")]:
        with path.open("rb") as file:
            found |= {message for _, message, *_ in extract(method, file)}
    return found


def fields(text):
    return {name for _, name, *_ in Formatter().parse(text) if name}


@pytest.mark.parametrize("code", LANGUAGES[1:])
def test_every_message_is_translated_with_its_fields(messages, code):
    with (PACKAGE / f"notify/locale/{code}.po").open("rb") as file:
        catalogue = [message for message in read_po(file) if message.id]
    assert {message.id for message in catalogue} == messages
    for message in catalogue:
        english, forms = (
            (message.id[0], message.string) if message.pluralizable else (message.id, [message.string])
        )
        assert all(form and fields(form) == fields(english) for form in forms), english


@pytest.mark.parametrize(
    ("code", "direction", "title", "summary"),
    [
        ("de", "ltr", "1.200 Seiten geändert", "hinzugefügt: „Words“ (+1 weitere)"),
        ("zh", "ltr", "1,200 个页面有更改", "新增“Words” （另有 1 处）"),
        ("fa", "rtl", "۱٬۲۰۰ صفحه تغییر کرد", "«\u2068Words\u2069» افزوده شد (و ۱ مورد دیگر)"),
    ],
)
def test_a_letter(event, code, direction, title, summary):
    edits = (Edit("added", after="Words"),) * 2
    fields = {"summary": summarise(edits), "url": "https://example.com/"}
    events = [replace(event(number, **fields), edits=edits) for number in range(1200)]
    letter = compose(Payload(events, Settings(language=code), 0))
    page = html.fromstring(letter.html)
    assert (page.get("lang"), page.get("dir"), page.findtext(".//h1")) == (code, direction, title)
    assert summary in letter.text
    assert letter.subject.startswith(title)
