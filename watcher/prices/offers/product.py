"""The offers of a page's own product: what its markup declares, checked against what it shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from lxml.etree import _Element as Element

from watcher.documents.formats.records import number_repeats
from watcher.model.offers import OWN_ITEM, UNAVAILABLE, Offer, show_amount
from watcher.prices.offers.declared import Declared, Product
from watcher.prices.offers.evidence import DISQUALIFYING, FORMER, Candidate
from watcher.prices.offers.landmarks import likeness
from watcher.prices.offers.links import link_key, product_link
from watcher.prices.offers.placing import ELSEWHERE
from watcher.prices.offers.rows import Row
from watcher.prices.offers.shop import Shop
from watcher.prices.offers.stock import by_button

# Chances. The least for a price is where F1 peaks on shops that were left out, without their markup.
PLAUSIBLE = 0.12
CONVINCING = 0.6  # the least that overrules markup
_LIKE = 0.5
_NEAR = 400  # characters
_NOT_PAID = DISQUALIFYING | FORMER | {"without tax", "per unit", "instalment"}
_NEVER = DISQUALIFYING - {"labelled former"}
_RATES = frozenset({"instalment", "per unit"})
_SETTLE = "`select` can point at the right one"
_CENT = Decimal("0.01")
# From cents, and from a price before the common rates of VAT.
_SCALES = (_CENT, *(1 + rate * _CENT for rate in (5, 7, 8, 10, 15, *range(18, 26), 27)))


def own_products(shop: Shop) -> list[Product]:
    """The declarations of the page's own product, best first. None on a page that lists many."""
    titles = [title for title in (shop.page.name, shop.title, shop.meta.get("og:title")) if title]

    def fit(product: Product) -> float:
        name = product.name or ""
        # Neighbours have like names, so the likeness has to hold both ways.
        return max((likeness(name, t) * min(1, 0.5 + len(name) / len(t) / 2) for t in titles), default=0)

    products = [p for p in shop.products if not p.listed and not _stands_among_others(shop, p.element)]
    named = [product for product in products if product.name]
    if len({product.name for product in named}) > 1:
        around = [p for p in named if p.element is not None and shop.page.surrounds_headline(p.element)]
        best = max(map(fit, named))
        alike = [p for p in named if fit(p) >= max(_LIKE, best - 0.02)]
        own = [p for p in named if p in alike or p in around] if len({p.name for p in alike}) < 3 else around
        if not own and len({p.name for p in named if any(offer.price for offer in p.offers)}) > 1:
            return []
        named = own or named
    return named + [product for product in products if not product.name]


def best_shown(shop: Shop, neighbours: Sequence[Row] = ()) -> Candidate | None:
    theirs = {c.money.at for row in neighbours for c in shop.candidates_in(row.element)}
    usable = (c for c in shop.candidates if any(c.values) and c.signs.isdisjoint(_NEVER))
    # "Regular price" is the price when there is no other, and "Was" never is.
    usable = (
        c
        for c in usable
        if "labelled former" not in c.signs or c.signs & {"labelled regular", "named present"}
    )
    usable = (c for c in usable if not c.features["by a price with tax"])
    ours = [c for c in usable if c.money.at not in theirs]
    plausible = (candidate for candidate in ours if candidate.chance >= PLAUSIBLE)
    # The page tells which box holds the price, and an amount's own words which one of that box it is.
    return max(plausible, key=lambda c: c.chance * c.own_chance**0.5, default=None) or _only_amount(ours)


def _only_amount(found: Sequence[Candidate]) -> Candidate | None:
    """A plain page's only amount, even if it stands far down, in a sentence, or as a rate."""
    own = [c for c in found if c.signs.isdisjoint(ELSEWHERE | {"labelled threshold"})]
    if len({max(candidate.values) for candidate in own}) != 1:
        return None
    is_former = own[0].signs & FORMER and "labelled regular" not in own[0].signs
    doubts = own[0].signs & {"hidden", "in a link", "named extra", "signed", "no currency", "in brackets"}
    return None if is_former or doubts else own[0]


def product_offers(shop: Shop, products: list[Product], neighbours: Sequence[Row] = ()) -> list[Offer]:
    name = next((product.name for product in products if product.name), shop.page.name or shop.title)
    sources = [offers for product in products if (offers := _priced(shop, product, name))]
    shown = best_shown(shop, neighbours)
    offers = max(
        sources,
        key=lambda offers: (any(_support(shop, o.price) >= PLAUSIBLE for o in offers), len(offers) > 1),
        default=[Offer(OWN_ITEM, name, None)],
    )
    if len(offers) > 1:
        return _with_shown_stock(shop, _variants(shop, offers, name, shown))
    offer = as_lone(shop, replace(offers[0], name=name), products)
    if not sources:
        if shown and (not offer.unavailable or _is_price_though_sold_out(shop, shown)):
            return [_doubted(_as_shown(shop, offer, shown), _rival_doubt(shop, shown))]
        return [offer] if offer.unavailable else []
    if shown and offer.price not in shown.values:
        if _overrules(shop, shown, offer):
            return [_doubted(_as_shown(shop, offer, shown), _conflict(offer, shown))]
        if shown.chance >= CONVINCING and _support(shop, offer.price) < PLAUSIBLE:
            offer = _doubted(offer, _conflict(offer, shown))
    currencies = (c.money.currency for c in shop.candidates if offer.price in c.values)
    return [replace(offer, currency=offer.currency or next(filter(None, currencies), None))]


def as_lone(shop: Shop, offer: Offer, products: Sequence[Product]) -> Offer:
    """A page's only offer, with all that the page says of its product."""
    declared = [each for product in products for each in product.offers]

    def first(field: str) -> str | None:
        return next(filter(None, (getattr(each, field) for each in (offer, *declared))), None)

    known = replace(offer, item=OWN_ITEM, sku=first("sku"), gtin=first("gtin"), brand=first("brand"))
    return _with_stock(shop, replace(known, url=product_link(shop.url) or None), first("availability"))


def _with_stock(shop: Shop, offer: Offer, declared: str | None) -> Offer:
    """The offer with its stock: by the page's words, else a disabled button, else the markup."""
    can_buy, said = shop.page.can_buy(), shop.page.availability()
    if declared is None:
        return replace(offer, availability=said or by_button(can_buy))
    is_out = declared in UNAVAILABLE
    # Against markup, only words near the price count: further down are other sellers and other sizes.
    price = best_shown(shop)
    shown = (
        shop.page.availability(end=max(shop.page.end, price.money.end) + _NEAR) if said and price else said
    )
    if shown is None and can_buy is False and not shop.awaits_scripts:
        shown = "OutOfStock"
    if shown is None or (shown in UNAVAILABLE) == is_out:
        states = ("out of", "enabled") if is_out else ("in", "disabled")
        doubt = (
            "its markup says {} stock, but its buy button is {}; with `render`, scripts can set the button"
        )
        return _doubted(
            replace(offer, availability=declared), doubt.format(*states) * (not shown and can_buy is is_out)
        )
    if shown in UNAVAILABLE and declared in ("PreOrder", "PreSale", "BackOrder") and can_buy:
        return replace(offer, availability=declared)
    seen, marked = ("in", "out of") if is_out else ("out of", "in")
    doubt = f"the page shows it {seen} stock, its markup {marked} stock; `exclude` can drop what misleads"
    return _doubted(replace(offer, availability=shown), doubt)


def _doubted(offer: Offer, doubt: str | None) -> Offer:
    return replace(offer, doubt="; ".join(filter(None, (doubt, offer.doubt))) or None)


def _conflict(declared: Offer, shown: Candidate) -> str:
    return f"the page shows {_figure(shown)}, its markup {declared.price_text}; {_SETTLE}"


def _rival_doubt(shop: Shop, shown: Candidate) -> str | None:
    """A warning where another amount is nearly as likely."""
    others = (
        c for c in shop.candidates if c.values.isdisjoint(shown.values) and c.signs.isdisjoint(_NOT_PAID)
    )
    rival = max(others, key=lambda candidate: candidate.chance, default=None)
    if (
        rival is None
        or rival.chance < max(2 * PLAUSIBLE, shown.chance / 3)
        or rival.own_chance < 0.9 * shown.own_chance
        or rival.signs & ELSEWHERE
    ):
        return None
    return f"the price may be {_figure(shown)} or {_figure(rival)}; {_SETTLE}"


def _figure(shown: Candidate) -> str:
    return show_amount(max(shown.values)) if len(shown.values) == 1 else shown.money.figure


def _is_price_though_sold_out(shop: Shop, shown: Candidate) -> bool:
    """Whether it is likely enough to be the price. Less will do between the headline and "Sold out"."""
    page = shop.page
    is_between = (
        shown.money.at > page.start and page.availability() and not page.availability(end=shown.money.at)
    )
    return shown.chance >= (PLAUSIBLE if is_between or page.can_buy() is False else CONVINCING)


def _variants(shop: Shop, offers: list[Offer], name: str | None, shown: Candidate | None) -> list[Offer]:
    """The variants, the one on show first. Equal keys are numbered before that, as the show may change."""
    offers = sorted(offers, key=lambda offer: (offer.item, offer.price or 0))
    items = number_repeats(offer.item for offer in offers)
    offers = [replace(offer, item=item) for offer, item in zip(offers, items, strict=True)]
    paid = (c for offer in offers for c in shop.showing(offer.price) if c.signs.isdisjoint(_NOT_PAID))
    likely = sorted((c for c in paid if c.chance >= PLAUSIBLE), key=lambda candidate: candidate.chance)
    support: dict[Decimal | None, float] = {value: c.chance for c in likely for value in c.values}
    offers.sort(key=lambda o: (-support.get(o.price, 0), o.price is None, o.unavailable, o.price or 0))
    names = Counter(offer.label for offer in offers)
    offers = [
        replace(o, name=f"{o.name}, {o.sku or o.item}")
        if names[o.label] > 1 and o.name and o.name not in o.item
        else o
        for o in offers
    ]
    if not shown or any(o.price in shown.values for o in offers):
        return offers
    prices = {offer.price for offer in offers if offer.price}
    stale = [price for price in prices if len(prices) == 1 or _is_superseded(shop, price)]
    if len(stale) == 1 and _overrules(shop, shown, replace(offers[0], price=stale[0])):
        return [
            _doubted(_as_shown(shop, o, shown), _conflict(o, shown)) if o.price in stale else o
            for o in sorted(offers, key=lambda offer: offer.price not in stale)
        ]
    if _overrules(shop, shown, offers[0]):
        own = _as_shown(shop, Offer(OWN_ITEM, name, None, offers[0].currency, url=offers[0].url), shown)
        return [_doubted(own, _conflict(offers[0], shown)), *offers]
    return offers


def _with_shown_stock(shop: Shop, variants: list[Offer]) -> list[Offer]:
    """Give the variants at the price on show the page's stock, where that fits no variant's markup."""
    first = variants[0]
    if first.availability is None or any(each.unavailable != first.unavailable for each in variants):
        return variants
    seen = _with_stock(shop, first, first.availability)
    # Beside a button that works, "Sold out" is about one size.
    if seen.unavailable == first.unavailable or shop.page.can_buy() is seen.unavailable:
        return variants
    return [_with_stock(shop, o, o.availability) if o.price == first.price else o for o in variants]


def declared_offer(shop: Shop, declared: Declared, name: str | None) -> Offer | None:
    price, currency = shop.amount(declared)
    own = declared.name
    if own and name and own != name and likeness(own, name) < _LIKE:
        own = f"{name}, {own}"  # a variant's name may be just "Large"
    link = product_link(declared.url or "", shop.url)
    is_own_link = link and link != product_link(shop.url)
    known = (
        declared.sku or declared.gtin or (link and is_own_link and link_key(link, shop.url)) or own or name
    )
    item = " / ".join(filter(None, (known, declared.seller, declared.location))) or OWN_ITEM
    offer = Offer(
        item,
        own or name,
        price,
        currency,
        declared.availability,
        declared.sku,
        declared.seller,
        declared.location,
        gtin=declared.gtin,
        brand=declared.brand,
        url=link or product_link(shop.url) or None,
    )
    return offer if price or offer.unavailable else None


def _priced(shop: Shop, product: Product, name: str | None) -> list[Offer]:
    own = (each for each in product.offers if not _stands_among_others(shop, each.element))
    found = list(dict.fromkeys(offer for each in own if (offer := declared_offer(shop, each, name))))
    # Some shops declare the former price as one more offer of the same thing.
    present = {offer.item for offer in found if not _is_superseded(shop, offer.price)}
    found = [offer for offer in found if offer.item not in present or not _is_superseded(shop, offer.price)]
    return found if any(offer.price for offer in found) else []


def _stands_among_others(shop: Shop, element: Element | None) -> bool:
    return element is not None and "others" in shop.page.zone(element)


def _is_superseded(shop: Shop, price: Decimal | None) -> bool:
    """Whether the page shows this amount for its product, but never as what one pays."""
    showing = [c for c in shop.showing(price) if c.signs.isdisjoint(ELSEWHERE)]
    return bool(showing) and all(candidate.signs & _NOT_PAID for candidate in showing)


def _support(shop: Shop, price: Decimal | None) -> float:
    """The best chance with which the page shows this amount."""
    return next((candidate.chance for candidate in shop.showing(price)), 0.0)


def _overrules(shop: Shop, shown: Candidate, declared: Offer) -> bool:
    """Whether the shown price beats the markup's, which may be stale, net, in cents or rounded."""
    support = _support(shop, declared.price)
    is_rate = any(each.signs & _RATES for each in shop.showing(max(shown.values))[:5])
    if not declared.price or support >= shown.chance or is_rate:
        return False
    if _is_superseded(shop, declared.price):
        is_marked = any(c.signs & (_NOT_PAID - {"dearer of two"}) for c in shop.showing(declared.price))
        return shown.signs.isdisjoint(_NOT_PAID) and (is_marked or shown.chance >= CONVINCING)
    scaled = (declared.price * factor for factor in _SCALES)
    is_rounded = any(declared.price in (round(value), int(value)) for value in shown.values)
    if is_rounded or any(abs(amount - value) < _CENT for amount in scaled for value in shown.values):
        return support < PLAUSIBLE or "with tax" in shown.signs
    return shown.chance >= CONVINCING and support < PLAUSIBLE and shown.is_clean


def _as_shown(shop: Shop, offer: Offer, shown: Candidate) -> Offer:
    return replace(
        offer, price=shown.money.amount(shop.notation), currency=shown.money.currency or offer.currency
    )
