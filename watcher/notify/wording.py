"""What a digest calls things. Text from pages is made one harmless line here."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from watcher.diff.summary import by_weight, shortened, summarise_ranked
from watcher.model.alerts import Heartbeat
from watcher.model.events import Event, EventType, Op
from watcher.notify.language import Language
from watcher.notify.stories import Story, bare, path_of

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_OWN_LABEL = re.compile(r"^(?:New page|New item|Removed): ")


def one_line(text: str, most: int) -> str:
    """The text without control characters, shortened to `most` characters."""
    return shortened(CONTROLS.sub(" ", text[: 2 * most]), most)


def web_link(url: str | None) -> str | None:
    """The URL, made safe for a link; None unless it is http or https."""
    usable = url and len(url) <= 2000 and url.lower().startswith(("http://", "https://"))
    return CONTROLS.sub("", url).replace(" ", "%20") if url and usable else None


@cache
def label(of: EventType | Op, language: Language) -> str:
    _ = language.gettext
    labels = {
        "page.added": _("New page"),
        "item.added": _("New item"),
        "price.changed": _("Price"),
        "stock.changed": _("Stock"),
        "added": _("Added"),
        "changed": _("Changed"),
        "removed": _("Removed"),
        "moved": _("Moved"),
        "flapping": _("Flapping"),
        "failing": _("Failing"),
        "recovered": _("Recovered"),
    }
    return labels.get(of) or labels[of.rpartition(".")[2]]


def tally(events: Sequence[Event], language: Language) -> str:
    ngettext, n = language.ngettext, Counter[str](event.type for event in events)
    said = {
        "page.changed": ngettext("{count} page changed", "{count} pages changed", n["page.changed"]),
        "price.changed": ngettext("{count} price change", "{count} price changes", n["price.changed"]),
        "stock.changed": ngettext("{count} stock change", "{count} stock changes", n["stock.changed"]),
        "item.changed": ngettext("{count} item changed", "{count} items changed", n["item.changed"]),
        "item.added": ngettext("{count} new item", "{count} new items", n["item.added"]),
        "item.removed": ngettext("{count} item removed", "{count} items removed", n["item.removed"]),
        "page.added": ngettext("{count} new page", "{count} new pages", n["page.added"]),
        "page.removed": ngettext("{count} page removed", "{count} pages removed", n["page.removed"]),
        "page.moved": ngettext("{count} page moved", "{count} pages moved", n["page.moved"]),
        "page.flapping": ngettext("{count} page flapping", "{count} pages flapping", n["page.flapping"]),
        "page.failing": ngettext("{count} page failing", "{count} pages failing", n["page.failing"]),
        "page.recovered": ngettext("{count} page recovered", "{count} pages recovered", n["page.recovered"]),
    }
    return language.listed([words for type, words in said.items() if n[type]]) or language.gettext(
        "No changes"
    )


def headline(story: Story, language: Language) -> str:
    """A story's summary without its label, translated from the English in which it is stored."""
    _, event = language.gettext, story.event
    summary = (
        _OWN_LABEL.sub("", story.summary)
        if event.type.endswith(("added", "removed", "moved"))
        else story.summary
    )
    if event.moved_from and not story.edits:
        return _("It was at {address}", address=path_of(event.moved_from))
    if language.code == "en":
        return summary
    if event.type == "page.recovered":
        return _("It works again.")
    if event.type in ("price.changed", "stock.changed"):
        stock = {"out of stock": _("out of stock"), "in stock": _("in stock")}
        summary = re.sub("|".join(stock), lambda found: stock[found[0]], summary)
        more = re.compile(r", and ([\d,]+) more$")
        return more.sub(
            lambda found: " " + _("(+{count} more)", count=int(found[1].replace(",", ""))), summary
        )
    # Not every event's edits are stored in order.
    ranked = story.edits if summarise_ranked(story.edits) in summary else by_weight(story.edits)
    return summary.replace(summarise_ranked(ranked), summarise_ranked(ranked, _)) if ranked else summary


def subject(events: Sequence[Event], language: Language) -> str:
    if len(events) != 1:
        names = [one_line(bare(watch), 40) for watch in list(dict.fromkeys(e.watch for e in events))[:4]]
        watches = language.listed([*names[:3], "…"] if names[3:] else names)
        return one_line(": ".join(filter(None, (tally(events, language), watches or "watcher"))), 150)
    (event,) = events
    watch, said = one_line(bare(event.watch), 60), headline(Story("own", events, event.edits), language)
    if event.type.endswith((".added", ".removed", ".moved")):
        name = event.title or path_of(event.url) if event.moved_from else said
        said = f"{label(event.type, language)}: {name}"
    elif not event.type.endswith(".changed"):
        watch = f"{watch} ({label(event.type, language).lower()})"
    return one_line(f"{watch} – {said}", 150)


def health(heartbeat: Heartbeat, since: str, language: Language) -> str:
    _, failing = language.gettext, heartbeat.failing
    checked = _(
        "Pages checked since {time}: {checked} of {all}.",
        time=since,
        checked=heartbeat.checked,
        all=heartbeat.pages,
    )
    return checked + " " + (_("Failing: {count}.", count=failing) if failing else _("Nothing is failing."))
