"""Pages whose price is known, and their amounts as examples."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from watcher.errors import PageError
from watcher.model.content import Version
from watcher.model.watch import Watch
from watcher.prices.offers.evidence import FORMER, Candidate
from watcher.prices.offers.model import Model
from watcher.prices.offers.placing import ELSEWHERE
from watcher.prices.offers.product import own_products
from watcher.prices.offers.shop import Shop
from watcher.training.corpus import page_path, read_page, read_truth, site_of

_UNTRAINED = Model({})
_MOST_AMOUNTS = 80  # of a page; those after them repeat its lists
_LEAST_IN_A_CATEGORY = 8  # amounts


@dataclass(frozen=True, slots=True)
class Page:
    path: Path
    url: str
    prices: frozenset[Decimal]  # the right answers; with none, any price is wrong
    labelled_by: str  # "people", "markup", or "type" for a category

    @property
    def shop(self) -> str:
        """A shop's sites in all countries share their templates."""
        return site_of(self.url).partition(".")[0]

    def read(self) -> Version:
        return replace(read_page(self.path, self.url), url=self.url)


@dataclass(frozen=True, slots=True)
class Example:
    shop: str
    features: dict[str, float]
    is_price: bool
    weight: float
    is_elsewhere: bool  # its own words may well call it a price: that of another thing


def as_shop(version: Version) -> Shop:
    assert version.tree is not None
    return Shop(version.tree, version, Watch(version.url), _UNTRAINED)


def collect(folders: Sequence[Path]) -> tuple[list[Page], list[Example]]:
    pages: list[Page] = []
    examples: list[Example] = []
    for folder in folders:
        for key, entry in sorted(read_truth(folder / "truth.json").items()):
            path = page_path(folder, key)
            if "price" not in entry and entry.get("type", "product") not in ("product", "collection"):
                continue
            with suppress(PageError):
                version = Page(path, entry.get("url", ""), frozenset(), "").read()
                if page := _labelled(path, entry, shop := as_shop(version)):
                    pages.append(page)
                    examples += _with_variants(page, version, shop)
    return pages, examples


def _labelled(path: Path, entry: dict[str, str], shop: Shop) -> Page | None:
    if "price" in entry:
        return Page(path, shop.url, frozenset(map(Decimal, entry["price"])), "people")
    if entry.get("type") == "collection":
        return (
            Page(path, shop.url, frozenset(), "type")
            if len(shop.candidates) >= _LEAST_IN_A_CATEGORY
            else None
        )
    declared = {shop.amount(offer)[0] for product in own_products(shop) for offer in product.offers}
    doubts = FORMER | ELSEWHERE | {"without tax", "hidden"}
    shown = {value for c in shop.candidates if c.signs.isdisjoint(doubts) for value in c.values}
    prices = frozenset(price for price in declared if price)
    return Page(path, shop.url, prices, "markup") if prices & shown else None


def _with_variants(page: Page, version: Version, shop: Shop) -> Iterator[Example]:
    """Examples with the markup hidden; then with scrambled class names; then without the price."""
    if page.labelled_by == "type":
        yield from examples_of(page.shop, shop, page.prices, 0.3)
        return
    hide_markup(version)
    yield from examples_of(page.shop, as_shop(version), page.prices, 1)
    assert version.tree is not None
    for element in version.tree.iter("*"):
        for name in ("class", "id", "data-testid", "data-test", "data-qa"):
            if words := element.get(name):
                element.set(name, words.translate(_SCRAMBLE))
        if element.tag == "script":
            element.text = None
    yield from examples_of(page.shop, as_shop(version), page.prices, 0.4)
    if page.prices:
        erase_price(shop, page.prices)
        yield from examples_of(page.shop, as_shop(version), page.prices, 0.1)


_SCRAMBLE = str.maketrans("aeiouAEIOU", "qxzjkQXZJK")


def examples_of(name: str, shop: Shop, prices: frozenset[Decimal], weight: float) -> Iterator[Example]:
    """An example for the first two clean showings of the price, and for the nearest other amounts."""
    right = [c for c in shop.candidates if c.values & prices]
    own = sorted(right, key=lambda c: _remoteness(shop, c))
    own = [c for c in own[:2] if _remoteness(shop, c)[:-1] == _remoteness(shop, own[0])[:-1]]
    wrong = [c for c in shop.candidates if not c.values & prices]
    wrong = sorted(wrong, key=lambda c: abs(c.money.at - shop.page.start))[:_MOST_AMOUNTS]
    for n, candidate in enumerate(own):
        yield Example(name, candidate.features, True, weight * (1, 0.3)[n], False)
    for candidate in wrong:
        is_elsewhere = (
            not candidate.signs.isdisjoint(ELSEWHERE) or abs(candidate.money.at - shop.page.end) > 900
        )
        yield Example(name, candidate.features, False, weight * min(1, 12 / len(wrong)) ** 0.5, is_elsewhere)


def _remoteness(shop: Shop, candidate: Candidate) -> tuple[int, ...]:
    at = candidate.money.at
    away = at - shop.page.start if at >= shop.page.start else 3 * (shop.page.start - at)
    is_elsewhere = not candidate.signs.isdisjoint(ELSEWHERE)
    return is_elsewhere, "hidden" in candidate.signs, not candidate.is_clean, away


def hide_markup(version: Version) -> None:
    assert version.tree is not None
    for element in version.tree.iter("*"):
        name = element.get("property", "") + element.get("name", "")
        if element.tag == "script" and "ld+json" in element.get("type", ""):
            element.text = None
        elif element.tag == "meta" and re.search("price|product|availab|og:type|twitter:data", name):
            element.attrib.clear()
        for attribute in ("itemprop", "itemscope", "itemtype", "typeof"):
            element.attrib.pop(attribute, "")


def erase_price(shop: Shop, prices: frozenset[Decimal]) -> None:
    """Erase the price wherever the page shows it, along with former prices."""
    for shown in shop.candidates:
        if shown.values & prices or shown.signs & {"struck", "dearer of two"}:
            holders = (shown.element, *shown.element.iterancestors())
            holder = next(each for each in holders if shop.flat.spans[each][1] >= shown.money.end)
            for inner in holder.iter("*"):
                inner.text = None
                inner.tail = inner.tail if inner is holder else None
