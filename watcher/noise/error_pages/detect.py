"""Finding bot walls, error notices and empty shells that come with status 200."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, islice

from lxml.etree import _Element as Element

from watcher.diff.reasons import Reason
from watcher.documents.html.blocks import Rules, read_blocks
from watcher.documents.html.selectors import find_elements
from watcher.errors import PageError
from watcher.model.content import Block, Version
from watcher.model.watch import Watch
from watcher.noise.boilerplate import Regions
from watcher.noise.error_pages.notices import (
    NOTICE,
    SHORT,
    announces,
    error_text_in,
    is_default_page,
    refusal_in,
    weight,
)
from watcher.noise.error_pages.refusals import PARKED
from watcher.noise.error_pages.shells import emptiness

_FEW_BLOCKS = 80
_READING = 100  # characters


def error_page(new: Version, old: Version | None, watch: Watch) -> PageError | None:
    """Why a reply with status 200 is not the page, if it is not."""
    if new.offers or new.format not in ("html", "text", "json", "xml") or not _worth_a_look(new, old, watch):
        return None
    if new.tree is not None and any(find_elements(new.tree, selector) for selector in watch.matters):
        return None
    if is_default_page(new):
        return PARKED.error()
    page = Regions(_whole(new, watch))
    own = _own_blocks(page, NOTICE)
    if weight(own) > NOTICE:
        return None
    stated = refusal_in(page.version, own, watch) or emptiness(page.version, own, watch)
    if not stated and not error_text_in(page.version, own, usurps=old is not None):
        return None
    former = _own_blocks(Regions(_whole(old, watch))) if old else []
    if old and _is_same_reading(old, new):
        return None
    if _survives(former, page):
        return None  # the page is there, and a notice has been put on it
    was, now = ({block.text for block in side if block.kind == "heading"} for side in (former, own))
    if stated or (now and now <= was):
        return stated  # under the page's own heading, it takes plain words
    return error_text_in(page.version, own, usurps=weight(former) > weight(own))


def vanished(old: Version, new: Version) -> bool:
    """Whether most of the content went at once."""
    was, now = Regions(old), Regions(new)
    if was.length - now.length < max(80, was.length // 20):
        return False
    if 2 * now.length < was.length:
        return True
    before, after = (sum(len(block.text) for block in _own_blocks(page)) for page in (was, now))
    return 2 * after < before


def _worth_a_look(new: Version, old: Version | None, watch: Watch) -> bool:
    """Ordinary pages leave here, after a glance at their size and their titles."""
    if new.format != "html" or new.tree is None:
        return len(new.blocks) <= 8 and (new.format == "text" or not watch.select)
    if len(new.blocks) <= _FEW_BLOCKS and weight(new.blocks) <= NOTICE and not watch.select:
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
    return any(map(announces, {new.title or "", *texts}))


def _length(version: Version) -> int:
    return sum(len(block.text) for block in version.blocks)


def _is_little(element: Element) -> bool:
    texts = (
        text
        for each in element.iter()
        for text in (each.tag not in ("script", "style") and each.text, each.tail)
        if text
    )
    return not any(size > SHORT for size in accumulate(len(text.strip()) for text in texts))


def _whole(version: Version, watch: Watch) -> Version:
    """Whether this is the page does not depend on which part of it the user wants."""
    if (
        version.format != "html"
        or version.tree is None
        or not (watch.select or watch.exclude or watch.ignore)
    ):
        return version
    blocks, _ = read_blocks(version.tree, version.url, Rules(), 2**31)
    return replace(version, blocks=tuple(blocks))


def _own_blocks(page: Regions, enough: float = float("inf")) -> list[Block]:
    """The blocks outside the boilerplate. An error may be a dialog, or have its title in a header."""
    own: list[Block] = []
    index = so_far = 0
    while index < len(page.blocks) and so_far <= enough:
        boilerplate = [each for each in page.boilerplate(index) if each.reason is not Reason.WIDGET]
        if boilerplate and index not in page.titles[:3]:
            end = boilerplate[0].blocks.stop
            index = next((title for title in page.titles[:3] if index < title < end), end)
        else:
            own.append(page.blocks[index])
            so_far += weight(own[-1:])
            index += 1
    return own


def _is_same_reading(old: Version, new: Version) -> bool:
    """A page as short as "Database: up" is watched for the day that it says "Database: error"."""
    label, colon, _ = old.text.partition(":")
    return _length(old) < _READING and bool(colon) and new.text.startswith(label + colon)


def _survives(own: Sequence[Block], page: Regions) -> bool:
    kept = sum(len(block.text) for block in own if block.text in page.texts and block.kind != "heading")
    return kept >= 20 and 2 * kept > sum(len(block.text) for block in own)
