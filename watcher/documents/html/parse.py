"""Parses a snapshot into a tree, and mends the markup that libxml2 would read unlike a browser."""

from __future__ import annotations

import re
from collections.abc import Sized
from contextlib import suppress
from itertools import islice
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from watcher.documents.decode import as_utf8
from watcher.documents.formats.sizes import too_deep
from watcher.documents.html.reveal import unmask_addresses
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch

PARSER_NESTING = 2048
_MOST_ATTRIBUTES = 5000
_LONG_TAG = 100_000  # bytes
# libxml2 puts what follows </html> outside the root, and takes <wbr> for a container, so a run of them nests.
_MISREAD_TAGS = re.compile(rb"<(?:/body|/html|wbr)(?:[\s/][^<>]{0,200})?>", re.IGNORECASE)
_START_TAG = re.compile(rb"<[a-zA-Z]")
_TEMPLATE = re.compile(
    rb"(<template(?:\s[^<>]*+)?>)((?:[^<]++|<(?!/?template[\s>]))*+)(?=</template)", re.IGNORECASE
)


def parse(snapshot: Snapshot, watch: Watch, limits: Limits) -> Element:
    """The document's root element. Comments are left out."""
    if len(snapshot.body) > limits.html_bytes:
        raise PageError(
            f"the page is larger than {limits.max_html_mb:g} MB of HTML (max_html_mb)", "too_large"
        )
    markup = as_utf8(snapshot.body, snapshot.content_type, watch.encoding).replace(b"\x00", b"")
    _check_elements(markup, limits.max_elements)
    _check_attributes(markup)
    root, parser = _build_tree(markup)
    # Few pages need mending, and looking for the need in the tree is cheaper than in the markup.
    is_misread = (parser.error_log.filter_from_fatals() or _spills(root)) and _MISREAD_TAGS.search(markup)
    templates = () if next(root.iter("template"), None) is None else _TEMPLATE.finditer(markup)
    is_unclosed = any(map(_left_open, templates))
    if is_misread or is_unclosed:
        del root  # or two trees would take memory at once
        if is_misread:
            markup = _MISREAD_TAGS.sub(b"", markup)
        if is_unclosed:
            markup = _TEMPLATE.sub(lambda template: template[0] + _left_open(template), markup)
        root, parser = _build_tree(markup)
    for late in root.itersiblings():
        root.extend(late)
    etree.strip_tags(root, "wbr")
    if b"data-cfemail" in markup:
        unmask_addresses(root)
    for error in parser.error_log.filter_from_fatals():
        if "depth" in error.message:
            raise too_deep(min(limits.max_nesting, PARSER_NESTING))
        raise PageError(f"the HTML cannot be read whole: {error.message.strip()}")
    return root


def _check_elements(markup: bytes, most: int) -> None:
    """Refuse too many elements, before the tree takes the memory. Most pages are too short to count."""
    if len(markup) > len(b"<p>") * most and next(islice(_START_TAG.finditer(markup), most, None), None):
        raise PageError(f"the page has more than {most:,} elements (max_elements)")


class _AttributeCounter:
    def start(self, tag: str, attributes: Sized) -> None:
        if len(attributes) > _MOST_ATTRIBUTES:
            raise PageError(f"a tag has more than {_MOST_ATTRIBUTES:,} attributes")

    def close(self) -> None:
        """A parser's target must have it."""


def _check_attributes(markup: bytes) -> None:
    """Refuse a tag with too many attributes, for which libxml2 would take quadratic time."""
    stretches = range(0, len(markup) - _LONG_TAG, _LONG_TAG)
    unbroken = (at for at in stretches if markup.find(b">", at, at + _LONG_TAG) < 0)
    # A ">" in a value passes for a tag's end here, so the largest pages are always counted.
    if len(stretches) > 20 or any(
        markup.rfind(b"<", 0, at + 1) > markup.rfind(b">", 0, at) for at in unbroken
    ):
        counter: Any = _AttributeCounter()
        with suppress(etree.LxmlError):  # building the tree says what is wrong
            etree.fromstring(markup, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=counter))


def _build_tree(markup: bytes) -> tuple[Element, etree.HTMLParser]:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        root: Element | None = etree.fromstring(markup, parser)
    except etree.LxmlError as error:
        if markup.strip():
            raise PageError(f"the HTML cannot be read: {error}") from error
        root = None
    if root is None:
        raise PageError("the body is empty", "empty")
    return root, parser


def _spills(root: Element) -> bool:
    """Whether more than scripts follow the end of the body, which for a browser has no end."""
    late = list(root.itersiblings())
    texts = [each.text for each in late]
    after = [child for each in late for child in each]
    if (body := root.find("body")) is not None:
        texts.append(body.tail)
        after += body.itersiblings()
    texts += [each.tail for each in after]
    return any(text and text.strip() for text in texts) or any(
        each.tag not in ("script", "style", "link") for each in after
    )


def _left_open(template: re.Match[bytes]) -> bytes:
    """The end tags that it lacks. libxml2 would ignore its </template>, and hide the rest of the page."""
    inner = template[2].lower()
    missing = (
        b"</%s>" % tag * (inner.count(b"<" + tag) - inner.count(b"</" + tag))
        for tag in (b"table", b"tr", b"td", b"div")
    )
    return b"".join(missing)
