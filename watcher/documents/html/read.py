"""An HTML snapshot as a version, under a watch's rules."""

from __future__ import annotations

from dataclasses import replace

from lxml.etree import _Element as Element

from watcher.documents.decode import codec_of
from watcher.documents.html.blocks import Rules, read_blocks
from watcher.documents.html.parse import parse
from watcher.documents.html.reveal import mark_struck
from watcher.documents.html.selectors import find, find_elements
from watcher.documents.ignoring import Eraser
from watcher.documents.text import make_version, normalise
from watcher.errors import PageError
from watcher.model.content import Block, Snapshot, Version
from watcher.model.watch import Limits, Watch

__all__ = ["left_out", "parse", "read_html"]


def read_html(snapshot: Snapshot, watch: Watch, limits: Limits) -> Version:
    root = parse(snapshot, watch, limits)
    if watch.kind != "price" and not watch.prices:  # offers are read from the tree, as it was written
        mark_struck(root, snapshot.body)
    _, blocks = _apply_selectors(root, snapshot.url, watch, limits)
    if not blocks and watch.exclude and not watch.select:
        raise PageError(f"no text is left to watch without {', '.join(watch.exclude)} (exclude)")
    version = make_version(snapshot.url, "html", blocks, watch, limits, title=_title(root), tree=root)
    return replace(version, encoding=codec_of(snapshot.body, snapshot.content_type, watch.encoding))


def left_out(snapshot: Snapshot, watch: Watch, limits: Limits) -> list[tuple[str, str]]:
    """The visible text that the watch's rules drop, each piece with its rule."""
    root = parse(snapshot, watch, limits)
    everything, kept = _apply_selectors(root, snapshot.url, watch, limits)
    kept_ids = set(map(id, kept))
    outside = f"outside select {', '.join(watch.select)}"
    dropped = [(block.text, outside) for block in everything if id(block) not in kept_ids]
    for selector in watch.exclude:
        _, blocks = read_blocks(
            root, snapshot.url, Rules(set(find_elements(root, selector))), limits.max_nesting
        )
        texts = [block.text for block in blocks]
        texts += [normalise(each) for each in find(root, selector) if isinstance(each, str)]
        dropped += [(text, f"exclude {selector}") for text in texts if text]
    eraser = Eraser(watch.ignore, limits.max_regex_seconds)
    for block in kept:
        eraser.erase(block.text)
    return dropped + [(text, f"ignore {pattern}") for text, pattern in eraser.erased]


def _apply_selectors(
    root: Element, url: str, watch: Watch, limits: Limits
) -> tuple[list[Block], list[Block]]:
    """The blocks that are not excluded, and those of them that the watch reads."""
    selected = [each for selector in watch.select for each in find(root, selector)]
    if watch.select and not selected:
        raise PageError(f"the selector matches nothing: {', '.join(watch.select)}", "no_match")
    excluded = [each for selector in watch.exclude for each in find(root, selector)]
    rules = Rules(
        selected={each for each in selected if not isinstance(each, str)},
        excluded={each for each in excluded if not isinstance(each, str)},
        excluded_text={place for each in excluded if (place := _text_place(each))},
    )
    everything, selection = read_blocks(root, url, rules, limits.max_nesting)
    if not watch.select:
        return everything, everything
    values = (each if isinstance(each, str) else _value(each) for each in selected)
    return everything, selection + [Block(normalise(value)) for value in values if value]


def _text_place(found: Element | str) -> tuple[Element, bool] | None:
    """Where a text node that XPath found stands."""
    is_tail = getattr(found, "is_tail", False)
    if is_tail or getattr(found, "is_text", False):
        return found.getparent(), is_tail  # type: ignore[union-attr,return-value]
    return None


def _value(element: Element) -> str | None:
    """What a user means by selecting an element that holds no text."""
    attribute = {"meta": "content", "input": "value", "img": "src", "link": "href"}.get(str(element.tag))
    return element.get(attribute) if attribute else None


def _title(root: Element) -> str | None:
    # Part by part, since lxml looks ahead for the next match, which would take it through the whole body.
    for title in (title for part in root for title in part.iter("title")):
        if next(title.iterancestors("svg"), None) is None:
            return normalise(title.text or "") or None
    return None
