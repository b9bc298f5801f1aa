"""Finding bot walls, error notices, consent pages and empty shells that come with status 200."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from lxml.etree import _Element as Element

from watcher.documents.html.blocks import Rules, read_blocks
from watcher.documents.html.selectors import find_elements
from watcher.documents.outline import Outline
from watcher.errors import FailureCode, PageError
from watcher.model.content import Version
from watcher.model.watch import Watch
from watcher.noise.error_pages.evidence import ANY_CAUSE, CAUSES, MOST, Remains, own_blocks, weight
from watcher.noise.wording import Features
from watcher.words.senses import signs_in
from watcher.words.vocabulary import Sign

if TYPE_CHECKING:
    from watcher.documents.classifier.trees import Trees

_FEW_BLOCKS = 80
_LITTLE = 900  # characters
_SKELETON = 4  # blocks
_FRAMEWORK_DATA = re.compile("__NEXT_DATA__|__next_f|__NUXT")
_STATUS_LINE = 100  # characters
_LOGIN_ADDRESS = re.compile(r"log-?[io]n|sign[-_]?in|\bauth\b|anmeld|connexion|giris", re.IGNORECASE)
_KINDS: dict[Sign, tuple[str, FailureCode]] = {
    Sign.CHALLENGE: ("a bot wall", "denied"),
    Sign.BUSY: ("a rate-limit notice", "server"),
    Sign.DENIED: ("an access-denied notice", "denied"),
    Sign.PARKED: ("a parked domain or a server's default page", "gone"),
    Sign.WORKS: ("a maintenance notice", "server"),
    Sign.MISSING: ("a not-found notice", "gone"),
    Sign.LOGIN: ("a login form", "denied"),
    Sign.TROUBLE: ("an error notice", "server"),
}


def error_page(new: Version, old: Version | None, watch: Watch) -> PageError | None:
    """Why a reply with status 200 is not the page, if it is not."""
    if not _may_be_error(new, old, watch):
        return None
    if _awaits_its_data(new, watch):
        return PageError("the page is an empty application shell: set render = true", "needs_render")
    if (features := suspicion(new, old, watch)) is None:
        return None
    from watcher.noise.model import load_error_judge  # NumPy is loaded at the first suspect

    return _as_error(features, watch) if is_error(features, load_error_judge()) else None


def _awaits_its_data(new: Version, watch: Watch) -> bool:
    """Whether a framework's data came with a page that has only headings and a link or two of its own."""
    if new.tree is None or new.offers or watch.render or watch.select:
        return False
    scripts = (f"{each.get('id')} {(each.text or '')[:60]}" for each in new.tree.iter("script"))
    if not any(map(_FRAMEWORK_DATA.search, scripts)) or not _may_be_error(new, None, watch):
        return False
    page = Outline(_whole(new, watch))
    own = own_blocks(page, MOST) if page.main is None else page.blocks[page.main.start : page.main.stop]
    return len(own) <= _SKELETON and all(block.kind == "heading" or block.linked for block in own)


def is_error(features: Features | None, judge: Trees) -> bool:
    if features is None:
        return False
    return (
        not any(features[name] for name in ("blocks", "links", "boilerplate"))
        or judge.chances([features])[0] >= 0.5
    )


def suspicion(new: Version, old: Version | None, watch: Watch) -> Features | None:
    """The evidence on a reply, or None where it is plainly the page."""
    if new.offers or new.format not in ("html", "text", "json", "xml") or not _may_be_error(new, old, watch):
        return None
    vouching = (selector for selector in watch.matters if not selector.startswith("$"))
    if new.tree is not None and any(find_elements(new.tree, selector) for selector in vouching):
        return None
    remains = Remains(Outline(_whole(new, watch)), Outline(_whole(old, watch)) if old else None)
    # Where most of the page is still there, a notice has been put on it.
    if weight(remains.own) > MOST or remains.kept > 0.5 or (old and _has_same_label(old, new)):
        return None
    found = remains.features()
    if _is_status_line(remains, found):
        return None
    has_sign = any(found[name] for name in ("title_signs", "text_signs", "status_code", "consent", "captcha"))
    is_unfilled = new.format == "html" and (not found["weight"] or (found["scripts"] and found["blocks"] < 6))
    has_lost = not remains.kept or any(block.text not in remains.page.texts for block in remains.former)
    return found if has_sign or (is_unfilled and has_lost) else None


def _as_error(features: Features, watch: Watch) -> PageError | None:
    """The error, named by its plainest sign; "trouble" counts least. None for a watched login page."""
    counts = {
        sign: sum(features[f"{part}_{sign.name.lower()}"] for part in ("title", "headline", "text"))
        for sign in CAUSES
    }
    counts[Sign.TROUBLE] = min(counts[Sign.TROUBLE] + features["status_code"] + features["text_apology"], 0.5)
    counts[Sign.CHALLENGE] += features["captcha"]
    sign = max(counts, key=counts.__getitem__)
    if sign is Sign.LOGIN and _LOGIN_ADDRESS.search(watch.url.split("/", 3)[-1]):
        return None
    if features["consent"] and features["consent_buttons"] and counts[sign] < 2:
        return PageError("a consent notice stands in for the page", "denied")
    if counts[sign] or (features["text_retry"] and not features["text_waiting"]):
        what, code = _KINDS[sign if counts[sign] else Sign.TROUBLE]
        return PageError(f"{what} stands in for the page", code)
    if not features["scripts"] and not features["text_waiting"]:
        return PageError(
            "the page has no visible text" + " of its own" * bool(features["boilerplate"]), "empty"
        )
    advice = "name an element to wait for with wait_for" if watch.render else "set render = true"
    return PageError(
        f"the page is an empty application shell: {advice}", None if watch.render else "needs_render"
    )


def vanished(old: Version, new: Version) -> bool:
    """Whether most of the content went at once."""
    was, now = Outline(old), Outline(new)
    if was.length - now.length < max(80, was.length // 20):
        return False
    if 2 * now.length < was.length:
        return True
    before, after = (sum(len(block.text) for block in own_blocks(page)) for page in (was, now))
    return 2 * after < before


def _may_be_error(new: Version, old: Version | None, watch: Watch) -> bool:
    """A cheap first test by size and titles, which ordinary pages fail."""
    if new.format != "html" or new.tree is None:
        return len(new.blocks) <= 8 and (new.format == "text" or not watch.select)
    if len(new.blocks) <= _FEW_BLOCKS and weight(new.blocks) <= MOST and not watch.select:
        return True
    # It may be only the site's menus, footer and cookie dialog that make the page long.
    if old and 3 * _length(new) < 2 * _length(old):
        return True
    holder = next(new.tree.iter("main"), None)
    if holder is None and watch.select:
        holder = new.tree.find("body")
    if holder is not None and _is_little(holder):
        return True
    headings = list(islice(new.tree.iter("h1"), 2)) or islice(new.tree.iter("h2"), 2)
    texts = (" ".join("".join(map(str, each.itertext())).split()) for each in headings)
    return any(
        bits & ANY_CAUSE for text in (new.title or "", *texts) if len(text) < 60 for bits in signs_in(text)
    )


def _length(version: Version) -> int:
    return sum(len(block.text) for block in version.blocks)


def _is_little(element: Element) -> bool:
    texts = (
        text
        for each in element.iter()
        for text in (each.tag not in ("script", "style") and each.text, each.tail)
        if text
    )
    return not any(size > _LITTLE for size in accumulate(len(text.strip()) for text in texts))


def _whole(version: Version, watch: Watch) -> Version:
    """The version without the watch's selectors, since an error page is judged as a whole."""
    if (
        version.format != "html"
        or version.tree is None
        or not (watch.select or watch.exclude or watch.ignore)
    ):
        return version
    blocks, _ = read_blocks(version.tree, version.url, Rules(), 2**31)
    return replace(version, blocks=tuple(blocks))


def _has_same_label(old: Version, new: Version) -> bool:
    """Whether a tiny page keeps its label, as when "Database: up" becomes "Database: error"."""
    label, colon, _ = old.text.partition(":")
    return _length(old) < _STATUS_LINE and bool(colon) and new.text.startswith(label + colon)


def _is_status_line(remains: Remains, features: Features) -> bool:
    """Whether the page was a short line under its heading, and still has that heading and a line."""
    is_filled = features["blocks"] > 1 and not (features["text_waiting"] or features["captcha"])
    return bool(features.get("kept_heading")) and is_filled and weight(remains.former) < _STATUS_LINE
