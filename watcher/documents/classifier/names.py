"""What the tags, classes and ids around a block say of it."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np

from watcher.documents.classifier.layout import Array, Columns, Layout

_TOKEN = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
# Each hint, with the tags (in brackets) and the words in names that give it.
_HINTS = {
    "menu": "<nav> nav navbar navigation menu menus submenu megamenu dropdown "
    "breadcrumb breadcrumbs pagination",
    "footer": "<footer> footer foot contentinfo copyright colophon",
    "header": "<header> header masthead topbar banner",
    "aside": "<aside> aside sidebar complementary widget rail",
    "main": "<main> main",
    "article": "<article>",
    "body": "article entry post story prose markdown richtext rte wysiwyg body description",
    "form": "<form> <button> <select> <label> btn button search login filter filters facet facets",
    "list": "<li> <dl>",
    "table": "<table>",
    "figure": "<figure> <figcaption> caption credit gallery",
    "quote": "<blockquote> <pre> tweet",
    "link": "<a>",
    "related": "related recommended recommendations popular trending teaser "
    "latest recent similar more promo next",
    "comments": "comment comments reply replies respond disqus review reviews",
    "social": "share sharing social newsletter subscribe signup follow cta",
    "overlay": "<dialog> dialog modal popup overlay cookie cookies consent gdpr drawer cart tooltip",
    "advert": "ad ads advert advertisement sponsor sponsored",
    "author": "author byline authors writer autor bio",
    "date": "<time> date time published posted timestamp datum meta",
    "title": "title headline heading",
    "card": "card item tile product products grid carousel slider swiper",
    "unseen": "<noscript> hidden sr visually mobile",
}
_BITS = {word: 1 << bit for bit, words in enumerate(_HINTS.values()) for word in words.split()}
_TAGS = (
    "p",
    "div",
    "li",
    "td",
    "h1",
    "h2",
    "h3",
    "h4",
    "button",
    "option",
    "figcaption",
    "pre",
    "blockquote",
)
_TAG_CODES = {tag: code for code, tag in enumerate(_TAGS)}


@lru_cache(maxsize=2048)
def node_tokens(tag: str, names: str) -> tuple[str, ...]:
    """The words of a node's names. Those of the body describe the page, not a part of it."""
    words = [] if tag in ("html", "body") else [word.lower() for word in _TOKEN.findall(names)]
    return tuple(dict.fromkeys([f"<{tag}>", *words]))


@lru_cache(maxsize=2048)
def _hint_bits(tag: str, names: str) -> int:
    return sum({_BITS.get(token, 0) for token in node_tokens(tag, names)})


def name_features(layout: Layout, share: Array) -> Columns:
    """For each hint, the share of the page held by the closest box that gives it; -1 if none does.

    A "sidebar" that holds the whole page is only a layout's name.
    """
    bits = np.array(list(map(_hint_bits, layout.tags, layout.names)))
    hinted = (bits[:, None] >> np.arange(len(_HINTS))) & 1
    closest = layout.along_path(np.maximum, hinted * np.arange(len(bits))[:, None])[layout.owner]
    shares = np.where(closest > 0, share[closest], -1)
    tags = np.array([_TAG_CODES.get(tag, len(_TAGS)) for tag in layout.tags])
    columns = {f"in_{hint}": shares[:, place] for place, hint in enumerate(_HINTS)}
    return columns | {"tag": tags[layout.owner], "parent_tag": tags[layout.parent[layout.owner]]}
