"""The word files, and what is made of them."""

import tomllib
from importlib.resources import files

import pytest

from watcher.training.calendar import calendar_words
from watcher.words.senses import senses_of, signs_in, steady
from watcher.words.vocabulary import CALENDAR, Sense, Sign, languages

FOLDER = files("watcher.words")


def test_the_calendars_words_are_those_of_babel_for_every_language():
    assert len(languages()) >= 30
    assert (FOLDER / CALENDAR).read_text("utf-8") == calendar_words()


@pytest.mark.parametrize("code", languages())
def test_each_entry_of_a_language_is_found_in_a_text(code):
    errors = tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8"))["errors"]
    assert set(errors) == {sign.name.lower() for sign in Sign}
    for name, text in errors.items():
        for entry in text.split(","):
            assert any(bits & Sign[name.upper()] for bits in signs_in(entry.replace("*", ""))), entry
    for name in ("counter", "deadline", "status", "teaser", "consent"):
        for entry in languages()[code][name]:
            assert senses_of(entry.replace("*", "")) & Sense[name.upper()], entry


@pytest.mark.parametrize(
    ("old", "new"),
    [("vor 5 Minuten", "vor 2 Stunden"), ("5 минут назад", "2 часа назад"), ("5분 전", "2시간 전")],
)
def test_ages_read_alike(old, new):
    assert steady(old) == steady(new)
    assert steady("Lieferung in 5 Tagen") != steady("Lieferung in 2 Tagen")
