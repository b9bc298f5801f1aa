"""The options of a watch: one table serves the configuration, flags, list columns and forms."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from encodings.aliases import aliases
from typing import Any

from watcher.config import channels, headers
from watcher.config.keys import Key, read_table
from watcher.config.rules import narrow_rule
from watcher.config.values import (
    amount,
    choice,
    currency_beside,
    decimal_text,
    flag,
    nearest,
    pattern,
    several,
    shown,
    text,
    whole,
)
from watcher.documents.decode import codec_name
from watcher.documents.formats.jsonpaths import validate_jsonpath
from watcher.documents.html.selectors import validate_selector
from watcher.errors import UsageError
from watcher.model.watch import Watch
from watcher.noise.rules.rule import is_narrow
from watcher.times import validate_every
from watcher.urls import parse_address

_ENCODINGS = {name.replace("_", "-") for pair in aliases.items() for name in pair}


def address(value: object) -> str:
    return parse_address(text(value))


def every(value: object) -> str:
    written = re.sub(r"(?i)^every (?=\d)", "", text(value))
    written = re.sub(r"(?i)^(?:every|each|once an?) ", "1 ", written)
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", written):
        written += "s"
    written = written.lower() if written.isalpha() else written
    validate_every(written)
    return written


def label(value: object) -> str:
    """Text in NFC. A Mac may save é as two characters, which would match nothing that is typed."""
    return unicodedata.normalize("NFC", text(value))


def _written(value: object) -> str:
    if not isinstance(value, str):
        raise UsageError(f"expected text, got {shown(value)}")
    return value.strip()


def _selector(value: object) -> str:
    written = _written(value)
    validate_selector(written)
    return written


def _selector_or_path(value: object) -> str:
    written = _written(value)
    if not written.startswith("$"):
        return _selector(written)
    validate_jsonpath(written)
    return written


def _quiet(value: object) -> str:
    is_rule = isinstance(value, dict) or is_narrow(_written(value))
    return narrow_rule(value) if is_rule else _selector_or_path(value)


def _encoding(value: object) -> str:
    name = text(value)
    if codec_name(name) is None:
        raise UsageError(f"{shown(name)} is not an encoding; the nearest is {nearest(name, _ENCODINGS)!r}")
    return name


def _percent(value: object) -> str:
    return decimal_text(text(value).removesuffix("%").strip())


def _min_change(value: object) -> str:
    written = text(value)
    with suppress(UsageError):
        if not written.endswith("%"):
            return str(whole(0)(re.sub(r"(?i) ?words?$", "", written)))
        if float(share := _percent(written)) <= 100:
            return f"{share}%"
    raise UsageError(f'expected words (20) or a share of the page ("5%"), got {shown(value)}')


def _currency(value: object) -> str:
    from babel.numbers import is_currency

    code = text(value).upper()
    if not is_currency(code):
        raise UsageError(f"{shown(value)} is not an ISO 4217 code such as EUR or USD")
    return code


def _preset(value: object) -> str:
    from watcher.prices.datafeeds.mapping import PRESETS

    return str(choice(*PRESETS)(value))


def _feed(value: object) -> dict[str, Any]:
    from watcher.prices.datafeeds.mapping import validate_feed

    try:
        # The round trip refuses what the database could not hold, such as a TOML date.
        table = json.loads(value if isinstance(value, str) else json.dumps(value))
    except (TypeError, ValueError, RecursionError):
        table = None
    if not isinstance(table, dict):
        raise UsageError(f"expected a table, or one written as JSON, got {shown(value)}")
    return validate_feed(table, "its mapping")


def _language(value: object) -> str:
    tag = text(value).lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(?:-[a-z0-9]{2,8})*", tag):
        raise UsageError(f"{shown(value)} is not a language code such as en or pt-br")
    return tag


def _file_type(value: object) -> str:
    extension = text(value).lower().lstrip("*.")
    if not re.fullmatch(r"[a-z0-9]+(?:\.[a-z0-9]+)?", extension):
        raise UsageError(f"{shown(value)} is not a file name's ending such as pdf")
    return extension


def _form_value(value: object) -> str:
    pair = text(value)
    if pair.find("=") < 1:
        raise UsageError(f'expected "field=value", got {shown(value)}')
    return pair


def _postcode(value: object) -> str:
    if not isinstance(value, str):
        raise UsageError(f"put {shown(value)} in quotes, so that a leading zero is kept")
    return text(value)


words = several(label, ",;")
_patterns = several(pattern)

_GENERAL = {
    "url": Key(address, "The address to watch; https:// is added if it has no scheme."),
    "name": Key(label, "What lists and digests call it."),
    "tags": Key(words, "Words to filter by, and to choose channels by."),
    "kind": Key(choice("page", "site", "price"), "One page, a whole site, or prices: page, site or price."),
    "every": Key(every, "How often to check: a duration such as 6h, auto, or a cron line."),
    "notify": Key(several(channels.validate), "Channels that get this watch's events, beside the others."),
    "select": Key(several(_selector_or_path), "Watch only this: CSS, XPath (/…) or JSONPath ($…)."),
    "exclude": Key(several(_selector_or_path), "Leave this out: CSS, XPath (/…) or JSONPath ($…)."),
    "ignore": Key(_patterns, "Regular expressions for text that never counts."),
    "encoding": Key(_encoding, "The page's encoding, whatever the server says."),
    "headers": Key(headers.validate, "Headers for the watch's own origin, such as Accept-Language: de."),
    "key": Key(several(text, ","), "The fields or columns that identify a record in JSON, XML or CSV."),
    "render": Key(flag, "Load the page in a browser, so that its scripts run."),
    "wait_for": Key(_selector, "With render: wait until this selector matches."),
    "noise": Key(choice("auto", "off"), "auto leaves out edits that look like noise; off counts them all."),
    "matters": Key(several(_selector_or_path), "Selectors for places whose edits always count."),
    "quiet": Key(several(_quiet), "Selectors for places whose edits are stored, and never alert."),
    "item": Key(several(_selector), "Selectors for the page's items, where the guess is wrong."),
    "only": Key(
        several(choice("added", "removed", "changed", "moved"), ","), "The kinds of edit that alert."
    ),
    "trigger": Key(_patterns, "Regular expressions; only a change that matches one alerts."),
    "min_change": Key(_min_change, "The least change that alerts: words (20) or a share of the page (5%)."),
    "about": Key(text, "What you care about, in your own words. It needs the setting llm."),
    "documents": Key(flag, "Also watch the PDF, Office and CSV files that it links to, on any host."),
    "keep_days": Key(whole(1), "Erase versions replaced more than this many days ago."),
    "keep_versions": Key(whole(1), "Prune all but this many versions of each page."),
}
_PRICE = {
    "decimal": Key(choice(".", ","), "The decimal mark of the page's prices: . or ,"),
    "currency": Key(_currency, "The ISO 4217 code of prices that do not state theirs."),
    "price_alert": Key(choice("any", "drop", "lowest"), "Which prices alert: any, drop, or the lowest ever."),
    "min_percent": Key(_percent, "Alert only when a price moves by at least this percentage."),
    "below": Key(amount, "Alert only when a price is below this."),
    "above": Key(amount, "Alert only when a price is above this, or below `below`."),
    "stock_alert": Key(choice("any", "back", "off"), "Which stock changes alert: any, back or off."),
    "source": Key(text, "Who publishes these prices; stored and exported with each."),
    "licence": Key(text, "The licence of these prices; stored and exported with each."),
    "preset": Key(_preset, "A built-in mapping for a known feed; it sets kind."),
    "feed": Key(_feed, "A mapping from the records of a CSV, JSON or XML feed to offers; it sets kind."),
    "postcodes": Key(several(_postcode, ",; "), "With a feed: keep only these postcodes."),
    "fuels": Key(words, "With a feed: keep only these fuels."),
}
_SITE = {
    "depth": Key(whole(0), "How many links to follow from the seed."),
    "allow": Key(_patterns, "Regular expressions; follow only addresses that match one."),
    "deny": Key(_patterns, "Regular expressions; never follow addresses that match one."),
    "max_pages": Key(whole(1), "The most pages of this site."),
    "sitemaps": Key(several(address, " "), "Sitemaps to read, beside those in robots.txt."),
    "new_pages_only": Key(flag, "Announce new pages, and never fetch an article twice."),
    "topic": Key(words, "Words that steer the crawl to the pages about them."),
    "languages": Key(several(_language, ",; "), "Keep to pages in these languages."),
    "file_types": Key(several(_file_type, ",; "), "Keep to files with these endings."),
    "form": Key(_selector, "A selector for a GET form on the seed, to submit with form_values."),
    "form_values": Key(several(_form_value), "What to try in that form, each as field=value."),
    "prices": Key(flag, "Watch its product pages for prices and stock, with the options of prices."),
    "seen": Key(choice("bloom", "set"), "How seen addresses are kept: bloom (small) or set (exact)."),
}

KEYS = _GENERAL | _PRICE | _SITE
OPTIONS = {name: key.help for name, key in KEYS.items()}
KIND_OF_OPTION = dict.fromkeys(_PRICE, "price") | dict.fromkeys(_SITE, "site")
_DEFAULTS = {field.name: field.default for field in fields(Watch)}
_NEEDS = {"wait_for": "render", "form": "form_values", "form_values": "form"}


def validate(options: Mapping[str, Any], where: str) -> dict[str, Any]:
    """The options in the JSON form that the database holds, without the blank ones.

    With a `url` they are a whole watch, and must also make sense together.
    """
    valid = read_table(options, KEYS, where)
    if "preset" in valid or "feed" in valid:
        # A form sends its default kind along with the preset that was chosen.
        valid["kind"] = "site" if valid.get("kind") == "site" else "price"
    prefix = f"{where}: " if where else ""
    for target in (options[key] for key in ("below", "above") if key in valid):
        written = currency_beside(target, valid.get("currency"))
        if written and valid.setdefault("currency", written) != written:
            raise UsageError(
                f"{prefix}currency: it is {valid['currency']}, but {shown(target)} is in {written}"
            )
    if "url" in valid and (conflict := _conflict(valid)):
        raise UsageError(prefix + conflict)
    return valid


def _conflict(options: Mapping[str, Any]) -> str | None:
    """A message about the first option that would have no effect beside the others, or None."""
    for name, value in options.items():
        kind = None if name in _PRICE and options.get("prices") else KIND_OF_OPTION.get(name)
        if kind and kind != options.get("kind") and value != _DEFAULTS[name]:
            return f'{name} works only with kind = "{kind}"'
        if name in _NEEDS and not options.get(_NEEDS[name]):
            return f"{name} works only with {_NEEDS[name]}"
    if options.get("above") and options.get("price_alert", "any") != "any":
        return 'above works only with price_alert = "any"'
    return None
