import json
from contextlib import suppress
from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from watcher.config.options import KIND_OF_OPTION, OPTIONS, validate
from watcher.errors import UsageError
from watcher.model.watch import Watch


def test_every_field_is_an_option():
    assert set(OPTIONS) == {field.name for field in fields(Watch)} - {"id", "public_only", "last_silenced"}


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [
        ("url", " example.com/a,b ", "https://example.com/a,b"),
        ("name", 2026, "2026"),
        ("name", "Two\nlines", "Two lines"),
        ("tags", "legal, suppliers; legal", ["legal", "suppliers"]),
        ("kind", "Site", "site"),
        ("every", 3600, "3600s"),
        ("every", "Auto", "auto"),
        ("every", "0 7 * * 1,3", "0 7 * * 1,3"),
        ("select", "h1, h2\r\n//main", ["h1, h2", "//main"]),
        ("select", "$.rate", ["$.rate"]),
        ("ignore", r"\d{1,3} views ", [r"\d{1,3} views "]),
        ("encoding", "windows-1251", "windows-1251"),
        ("render", "Yes", True),
        ("render", "FALSE", False),
        ("noise", False, "off"),
        ("min_change", 20, "20"),
        ("min_change", "20 words", "20"),
        ("min_change", "２０.0", "20"),
        ("min_change", "1,200", "1200"),
        ("min_change", "2,5 %", "2.5%"),
        ("currency", "eur", "EUR"),
        ("below", 19.99, "19.99"),
        ("below", "1.299,50", "1299.50"),
        ("below", "1,299.50", "1299.50"),
        ("below", "1.799", "1.799"),
        ("below", "$1,500", "1500"),
        ("above", "49,-", "49.00"),
        ("below", "１９．５", "19.5"),
        ("below", "۱۹٫۵", "19.5"),
        ("min_percent", "10%", "10"),
        ("postcodes", "01000, 75", ["01000", "75"]),
        ("depth", "0", 0),
        ("max_pages", "10,000", 10_000),
        ("languages", "EN pt_BR", ["en", "pt-br"]),
        ("file_types", "*.PDF, .html", ["pdf", "html"]),
        (
            "notify",
            "mailto://h?to=a@example.com,b@example.com",
            ["mailto://h?to=a@example.com,b@example.com"],
        ),
    ],
)
def test_values_as_typed(key, typed, stored):
    assert validate({key: typed}, "here") == {key: stored}
    assert validate({key: stored}, "here") == {key: stored}


@pytest.mark.parametrize(
    ("key", "typed", "says"),
    [
        ("url", "file:///etc/hosts", "not a web address"),
        ("name", "a\x1b[31m", "control character"),
        ("every", "often", "not a duration"),
        ("every", "61 * * * *", "not a cron line"),
        ("select", "div[", "div"),
        ("select", "//a[", "//a"),
        ("select", "$.[[", "JSONPath"),
        ("ignore", "(", "not a regular expression"),
        ("ignore", "((a{9999}){9999}){9999}", "repeats too much"),
        ("encoding", "windows1521", "not an encoding"),
        ("min_change", "150%", "share of the page"),
        ("below", "1,299", "could be 1299 or 1.299"),
        ("below", "1.500 €", "could be 1500 or 1.5"),
        ("below", "-5 €", "not negative"),
        ("below", "10 or 20 €", "expected a number"),
        ("below", "10%", "expected a number"),
        ("currency", "Euro", "ISO 4217"),
        ("postcodes", [1000], "leading zero"),
        ("preset", "prix", "prix-carburants"),
        ("feed", "records", "expected a table"),
        ("feed", {"recrods": "a"}, "recrods"),
        ("form_values", "red", "field=value"),
        ("notify", "office@example.com", "mailtos://"),
        ("notify", "smtp://example.com", "mailtos://"),
        ("notify", "slak://a/b/c", "slack://"),
        ("notify", "tgram://${A B}", r"\$\{NAME\}"),
    ],
)
def test_bad_values(key, typed, says):
    with pytest.raises(UsageError, match=f"^here: {key}: .*{says}"):
        validate({key: typed}, "here")


def test_blank_fields_are_left_out():
    assert validate({"name": " ", "tags": [], "depth": None, "select": [""]}, "form") == {}


def test_a_preset_sets_the_kind():
    assert validate({"url": "example.com", "preset": "prix-carburants"}, "here")["kind"] == "price"


@pytest.mark.parametrize("extra", [{"below": 5}, {"depth": 2, "kind": "price"}, {"wait_for": "main"}])
def test_an_option_that_would_do_nothing(extra):
    with pytest.raises(UsageError, match="works only with"):
        validate({"url": "example.com"} | extra, "here")


def test_a_forms_defaults_suit_any_kind():
    defaults = {"url": "https://example.com", "seen": "bloom", "price_alert": "any", "new_pages_only": False}
    assert validate(defaults, "form") == defaults
    assert KIND_OF_OPTION["seen"] == "site"


@given(
    st.sampled_from(sorted(set(OPTIONS) - {"notify"})),
    st.recursive(
        st.text() | st.integers() | st.floats() | st.booleans() | st.dates(), st.lists, max_leaves=3
    ),
)
def test_any_value_is_refused_or_can_be_stored(key, value):
    stored = {}
    with suppress(UsageError):
        stored = validate({key: value}, "here")
    assert validate(json.loads(json.dumps(stored).encode()), "here") == stored


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ({"below": "100 €"}, {"below": "100", "currency": "EUR"}),
        ({"below": "EUR 1.299,50"}, {"below": "1299.50", "currency": "EUR"}),
        ({"above": "CHF 1’299.–"}, {"above": "1299.00", "currency": "CHF"}),
        ({"below": "US $5"}, {"below": "5", "currency": "USD"}),
        ({"below": "$5", "currency": "cad"}, {"below": "5", "currency": "CAD"}),
        ({"below": "500 kr."}, {"below": "500"}),
    ],
)
def test_a_targets_currency_is_kept_where_it_is_beyond_doubt(typed, stored):
    assert validate(typed, "") == stored


@pytest.mark.parametrize("other", [{"currency": "EUR"}, {"below": "1 €"}])
def test_a_target_in_another_currency_is_refused(other):
    with pytest.raises(UsageError, match=r"here: currency: it is EUR, but '\$5' is in USD"):
        validate({"above": "$5", **other}, "here")
