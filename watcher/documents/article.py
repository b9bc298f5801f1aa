"""A page's title, author, date and main content."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from watcher.documents.byline import Byline
from watcher.documents.classifier.choice import choose
from watcher.documents.classifier.features import Measures, measure
from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.model import HEADLINE, INFO, MAIN
from watcher.documents.dates import find_date
from watcher.model.content import Block, Version

_LIKELY_HEADLINE = 0.2
_POSSIBLE_INFO, _SURE_INFO = 0.03, 0.3


class Classifier(Protocol):
    def classify(self, page: Measures) -> Array: ...


@dataclass(frozen=True, slots=True)
class Article:
    title: str | None
    author: str | None = None
    date: str | None = None  # YYYY-MM-DD
    blocks: tuple[Block, ...] = ()  # the main content, without the headline


def read_article(version: Version, model: Classifier) -> Article:
    if version.tree is None:  # only HTML has a template around its content
        return Article(version.title, blocks=version.blocks)
    blocks = version.blocks
    if not blocks:
        byline = Byline(version.tree, version.url, [])
        return Article(byline.title(None, version.title), byline.author(), byline.date())
    page = measure(version)
    chances = model.classify(page)
    headline = int(np.argmax(chances[:, HEADLINE]))
    title = None
    if chances[headline, HEADLINE] >= _LIKELY_HEADLINE:
        title, chances[headline, MAIN] = blocks[headline].text, 0
    likeliest = np.argsort(-chances[:, INFO], kind="stable")[:8]
    possible = likeliest[chances[likeliest, INFO] >= _POSSIBLE_INFO]
    info = [(blocks[index], bool(chances[index, INFO] >= _SURE_INFO)) for index in possible]
    byline = Byline(version.tree, version.url, info)
    author, date = byline.author(), byline.date()
    for index in possible:
        if not page.columns["ends_sentence"][index] and _only_credits(blocks[index].text, author, date):
            chances[index, MAIN] = 0
    chosen = np.flatnonzero(choose(page, chances[:, MAIN]))
    return Article(byline.title(title, version.title), author, date, tuple(blocks[index] for index in chosen))


def _only_credits(text: str, author: str | None, date: str | None) -> bool:
    """Whether a block is the line that gave the author or the date."""
    return len(text) < 100 and bool((author and author in text) or (date and find_date(text) == date))
