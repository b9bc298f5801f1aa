"""`compare` and `extract`: the part of the Python API that needs neither a data folder nor Scrapy."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from watcher.documents.article import read_article
from watcher.documents.classifier.model import load_model
from watcher.documents.markdown import as_markdown
from watcher.documents.writing import as_text
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit, counted
from watcher.model.items import Item
from watcher.model.offers import Offer
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare as compare_versions
from watcher.noise.quiet import own_items
from watcher.prices.offers.find import find_offers
from watcher.reading import read

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Extracted:
    title: str | None = None
    author: str | None = None
    date: str | None = None  # YYYY-MM-DD
    text: str = ""  # the main content, without the headline
    markdown: str = ""
    items: tuple[Item, ...] = ()
    offers: tuple[Offer, ...] = ()

    def as_json(self) -> dict[str, Any]:
        described = {"title": self.title, "author": self.author, "date": self.date, "text": self.text}
        items, offers = [item.as_json() for item in self.items], [offer.as_json() for offer in self.offers]
        return described | {"items": items, "offers": offers}


def compare(old_html: str | bytes, new_html: str | bytes, url: str | None = None) -> list[Edit]:
    """The edits that count between two versions of a page. Links are resolved against `url`."""
    return list(counted(compare_versions(_read(old_html, url), _read(new_html, url), Watch(url or ""))))


def extract(html: str | bytes, url: str | None = None) -> Extracted:
    """A page's title, author, date, main text, items and offers."""
    return extract_from(_read(html, url), url or "the page")


def extract_from(
    version: Version, source: str, model: Path | None = None, *, prices: bool = True
) -> Extracted:
    if version.format == "binary":
        raise PageError("it is a binary file, not text")
    article = read_article(version, load_model(model))
    try:
        offers = find_offers(version, Watch(source)) if prices else ()
    except PageError as doubt:
        logger.warning("%s: %s", source, doubt)
        offers = ()
    texts = as_text(article.blocks), as_markdown(version, article.blocks)
    items = own_items(version, Watch(source), model_path=model)
    return Extracted(article.title, article.author, article.date, *texts, items, offers)


def _read(html: str | bytes, url: str | None) -> Version:
    if isinstance(html, str):
        snapshot = Snapshot(url or "", html.encode(errors="replace"), "text/html; charset=utf-8")
    else:
        snapshot = Snapshot(url or "", html, "text/html")
    return read(snapshot, Watch(snapshot.url), Limits())
