"""All that is known of one page with prices, gathered once for the ways of reading its offers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from urllib.parse import urlsplit

from lxml.etree import _Element as Element

from watcher.documents.html.selectors import find_elements
from watcher.documents.html.structured import meta_tags
from watcher.documents.listing import Listing
from watcher.model.content import Version
from watcher.model.watch import Watch
from watcher.prices.offers.amounts import Notation, UnsettledError, decimal_mark
from watcher.prices.offers.currencies import currency_code, local_currency, usual_decimals
from watcher.prices.offers.declared import Declared, declared_products, machine_amount
from watcher.prices.offers.evidence import Candidate, candidates
from watcher.prices.offers.flat_text import FlatText
from watcher.prices.offers.landmarks import Landmarks
from watcher.prices.offers.model import Model, shipped
from watcher.prices.offers.money import Money, parse_price
from watcher.prices.offers.placing import place_on_page


class Shop:
    def __init__(
        self,
        root: Element,
        version: Version,
        watch: Watch,
        model: Model | None = None,
        day: date | None = None,
    ) -> None:
        """`day` is when the page was served, by default today: a sale may have ended since."""
        self.model = model or shipped()
        self.url = version.url
        self.meta = meta_tags(root)
        self.title = version.title
        self.products = declared_products(root, self.meta, day or datetime.now(UTC).date())
        language = root.get("lang") or root.get("xml:lang") or self.meta.get("og:locale")
        written = (offer.currency for product in self.products for offer in product.offers)
        local = local_currency(language, _host(self.meta.get("og:url") or "") or _host(version.url))
        local = watch.currency or next(filter(None, (currency_code(text, local) for text in written)), local)
        excluded = {element for selector in watch.exclude for element in find_elements(root, selector)}
        self.flat = FlatText(root, excluded, local)
        self.notation = Notation(watch.decimal, local, shown_mark(self.flat.money), language)
        self.page = Landmarks(
            self.flat, [title for title in (self.title, self.meta.get("og:title")) if title]
        )
        self.listing = Listing(version, watch.item)
        self.awaits_scripts = not watch.render and root.find(".//script[@src]") is not None
        self.is_itemised = bool(watch.item)
        self.candidates = candidates(self.flat, self.flat.money, self.model)
        descriptions = (self.title, *map(self.meta.get, ("description", "og:description", "twitter:data1")))
        place_on_page(
            self.candidates, self.page, self.listing.cards, " ".join(filter(None, descriptions)), self.model
        )
        self._by_place = {candidate.money.at: candidate for candidate in self.candidates}
        self._by_figure = {candidate.money.figure: candidate for candidate in self.candidates}
        self._by_value: dict[Decimal | None, list[Candidate]] = {}
        for candidate in sorted(self.candidates, key=lambda candidate: -candidate.chance):
            for value in candidate.values:
                self._by_value.setdefault(value, []).append(candidate)

    def showing(self, amount: Decimal | None) -> list[Candidate]:
        """The likeliest places where the page shows this amount, best first."""
        return self._by_value.get(amount, [])[:20]

    def candidates_in(self, element: Element) -> list[Candidate]:
        return [self._by_place[m.at] for m in self.flat.money_in(element) if m.at in self._by_place]

    def currency(self, offer: Declared) -> str | None:
        return currency_code(offer.currency, self.notation.currency)

    def amount(self, offer: Declared) -> tuple[Decimal | None, str | None]:
        """A declared price and currency. Zero is how templates write a price that they lack."""
        currency = self.currency(offer)
        notation = replace(self.notation, currency=currency or self.notation.currency)
        written = offer.price or ""
        amount = machine_amount(written)
        if amount is None:
            amount, marked = parse_price(written, notation)
            currency = currency or marked
        elif len(written.partition(".")[2]) == 3 and self._is_written_for_people(written, notation):
            with suppress(UnsettledError):  # then the standard settles it
                amount = parse_price(written, notation)[0]
        return (amount if amount and amount > 0 else None), currency

    def _is_written_for_people(self, written: str, notation: Notation) -> bool:
        """Whether a "1.299" in the markup was copied from the page, so that its point may mark thousands."""
        return written in self._by_figure or (
            bool(notation.currency) and not usual_decimals(notation.currency or "")
        )


def shown_mark(amounts: Sequence[Money]) -> str | None:
    """The decimal mark that most of these amounts give away."""
    marks = Counter(decimal_mark(money.figure) for money in amounts if money.marked and not money.is_pieced)
    ranked = [(count, mark) for mark, count in marks.most_common() if mark]
    return ranked[0][1] if len(ranked) == 1 or (ranked and ranked[0][0] > 2 * ranked[1][0]) else None


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
