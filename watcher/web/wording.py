"""Times, addresses and summaries as the screens word them."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote, urlencode

from markupsafe import Markup

from watcher.api.browse import Entry
from watcher.diff.summary import summarise
from watcher.diff.words import Mark
from watcher.model.events import Edit, iso_time
from watcher.model.offers import Offer, show_amount
from watcher.model.watch import Watch
from watcher.notify import stories
from watcher.notify.struck import mark_words, struck
from watcher.times import is_auto, is_cron, local, seconds
from watcher.web.failures import explain, failure
from watcher.web.rule_wording import rule_in_words
from watcher.words.plurals import count_of

_EVENT_NAMES = {
    "page.changed": "Changed",
    "item.added": "New item",
    "item.changed": "Changed",
    "item.removed": "Removed",
    "page.added": "New page",
    "page.removed": "Page removed",
    "page.moved": "Page moved",
    "page.failing": "Failing",
    "page.recovered": "Recovered",
    "page.flapping": "Back and forth",
    "price.changed": "Price",
    "stock.changed": "Stock",
}
LABELS = {
    "url": "Address",
    "name": "Name",
    "tags": "Tags",
    "every": "Check every",
    "kind": "What to watch",
    "below": "Alert only below",
    "above": "Alert only above",
    "price_alert": "Price alerts",
    "stock_alert": "Stock alerts",
    "min_percent": "Least move, in percent",
    "currency": "Currency",
    "decimal": "The page’s decimal mark",
    "new_pages_only": "Tell of new pages only",
    "prices": "Watch the prices of its products",
    "depth": "Links to follow from the start",
    "max_pages": "Most pages",
    "allow": "Follow only",
    "deny": "Never follow",
    "select": "Watch only",
    "exclude": "Leave out",
    "ignore": "Ignore text",
    "item": "Items",
    "key": "Key fields",
    "documents": "Also watch the PDF, Office and CSV files that it links to",
    "only": "Edits that alert",
    "quiet": "Keep quiet about",
    "matters": "Always count",
    "trigger": "Alert only on",
    "min_change": "Least change",
    "about": "What you care about",
    "noise": "Count every edit, also those that look like noise",
    "notify": "Also tell",
    "render": "Load the page in a browser, so that its scripts run",
    "wait_for": "Wait for",
    "headers": "Headers",
    "encoding": "Encoding",
    "keep_days": "Days to keep",
    "keep_versions": "Versions to keep",
}
_UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))
_SUMMARY = re.compile(r"([^“→]+?: )?(.*?)( \(\+[\d,]+ more\)|, and [\d,]+ more)?", re.DOTALL)


def link(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value is not None and value != ""}
    return f"{path}?{urlencode(given)}" if given else path


def first_few(lines: Sequence[str], most: int) -> tuple[str, ...]:
    """The first `most` lines, and one that counts the rest."""
    return (*lines[:most], f"and {len(lines) - most:,} more") if lines[most:] else tuple(lines)


def day(moment: float) -> str:
    return f"{local(moment).day} {local(moment):%b %Y}"


def minute(moment: float) -> str:
    return f"{day(moment)}, {local(moment):%H:%M}"


def distance(moment: float, now: float) -> str:
    """The time from `now`, such as "3 hours ago" or "in 2 days"."""
    gap = abs(now - moment)
    for unit, length in _UNITS:
        if gap >= 0.98 * length:  # a daily check is next due "in 1 day", not "in 24 hours"
            amount = count_of(round(gap / length), unit)
            return f"{amount} ago" if moment < now else f"in {amount}"
    return "just now" if moment <= now else "in a moment"


def ago(moment: float) -> Markup:
    now = time.time()
    return _time(moment, day(moment) if now - moment > 14 * 86400 else distance(moment, now))


def dated(moment: float) -> Markup:
    return _time(moment, minute(moment))


def due(moment: float | None) -> str:
    return "not planned" if moment is None else "due now" if moment <= time.time() else ago(moment)


def span(length: float) -> str:
    for unit, size in (("week", 7 * 86400), *_UNITS[2:]):
        if length >= size and length % size == 0:
            return count_of(int(length // size), unit)
    return f"{length:g} second{'' if length == 1 else 's'}"


def schedule(every: str) -> str:
    if is_auto(every):
        return "As often as it tends to change"
    return (
        f"On the schedule {every}" if is_cron(every) else f"Every {span(seconds(every)).removeprefix('1 ')}"
    )


def bare(url: str) -> str:
    return stories.bare(url).removesuffix("/")


def path(url: str) -> str:
    """A URL without its scheme and host."""
    return unquote(re.sub(r"^https?://[^/?#]*", "", url)) or "/"


def called(watch: Watch) -> str:
    return watch.name or bare(watch.url)


def outward(url: str | None) -> str | None:
    """The URL if it is http or https, and so may become a link; else None."""
    return url if url and re.match(r"https?://", url, re.IGNORECASE) else None


def sentence(reason: str) -> str:
    first = reason.partition(" ")[0]
    opening = reason[:1].upper() if first.isalpha() and first != "watcher" else reason[:1]
    return f"{opening}{reason[1:]}" + ("" if reason.endswith((".", ":", "?")) else ".")


def headline(entry: Entry) -> str:
    return explain(entry.summary, entry.row.code).what if entry.type == "page.failing" else entry.summary


def stressed(summary: str) -> Markup:
    """A summary as HTML, with the place and the count of further edits set apart."""
    found = _SUMMARY.fullmatch(summary)
    assert found is not None
    parts = map(struck, found.groups(""))
    return Markup('<span class="where">{}</span>{}<span class="rest">{}</span>').format(*parts)


def spaced(name: str) -> str:
    """A CamelCase name as words: OutOfStock gives "Out of stock"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).capitalize()


def is_on_target(offer: Offer, watch: Watch) -> bool:
    if offer.price is None or (watch.currency and offer.currency not in (None, watch.currency)):
        return False
    return not Decimal(watch.below or "-inf") <= offer.price <= Decimal(watch.above or "inf")


def marked(edit: Edit) -> list[Mark]:
    return [("same", edit.after or "")] if edit.op == "moved" else mark_words(edit.before, edit.after)


def _time(moment: float, text: str) -> Markup:
    exact = f"{minute(moment)} {local(moment):%Z}"
    return Markup('<time datetime="{}" title="{}">{}</time>').format(iso_time(moment), exact, text)


FILTERS: dict[str, Callable[..., Any]] = {
    "event_name": _EVENT_NAMES.get,
    "file_name": lambda file: PurePath(file).name,
    "amount": lambda written: show_amount(Decimal(written)),
    "is_on_target": is_on_target,
    "iso": iso_time,
    "summarise": summarise,
    "number": "{:,}".format,
    **{f.__name__: f for f in (ago, bare, called, count_of, dated, day, due, minute, outward, schedule)},
    **{
        f.__name__: f
        for f in (headline, marked, path, rule_in_words, sentence, spaced, span, stressed, struck, failure)
    },
}
