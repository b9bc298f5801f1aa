"""Small model-written shop pages. They teach the signs that a few hundred real pages show too seldom."""

from collections.abc import Iterator
from decimal import Decimal
from random import Random

from watcher.documents.html.read import read_html
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.training.prices.examples import Example, as_shop, examples_of

_URL = "https://shop.example/lamp"
_WEIGHT = 0.15  # of a real page
_PRICES = (
    *["{}"] * 5,
    *(
        "Price: {}",
        "Now {}",
        "Only {}",
        "{} incl. VAT",
        "Price incl. VAT: {}",
        "Total: {}",
        "From {}",
        "{} each",
    ),
    *("<b>{}</b>", "<b>{}</b> Free returns", '<span class="current">{}</span>', "Regular price {}"),
)
# Each with the least and the most that it is of the price
_OTHERS = {
    (1.1, 1.9): (
        *("<del>{}</del>", "Was {}", "RRP {}", "List price: {}", '<span class="compare-price">{}</span>'),
        *('<span class="was">{}</span>', "Spend over {} for a gift"),
    ),
    (0.8, 0.93): (
        *("{} ex VAT", "Net price: {}", "{} excl. tax", '<span class="price-excl">{}</span>'),
        *("Members: {}", "Club price {}", "Trade price: {}", '<span class="price">{} + VAT</span>'),
    ),
    (0.05, 0.4): (
        *(
            "Postage {}",
            "+ {}",
            "-{}",
            "({})",
            "Save {}",
            "{} / kg",
            "{} per litre",
            "6 x {}",
            "or {} a month",
        ),
        *("Pay monthly {}", '<span class="unit-price">{}</span>', '<span class="financing">{}</span>'),
        *('<span class="price">{} / 100 ml</span>', '<span class="price">12x {}</span>'),
        "Our customers tell us that a spare bulb, which most shops sell for {}, lasts them for many years.",
    ),
    (0.2, 2.5): (
        '<label><input type="checkbox"> Brass foot {}</label>',
        '<a href="/shade">Linen shade {}</a>',
        '<span hidden class="price">{}</span>',
        '<span class="related"><span class="price">{}</span></span>',
    ),
}


def generate(count: int) -> Iterator[Example]:
    for seed in range(count):
        body, price = _page(Random(seed))
        version = read_html(Snapshot(_URL, body.encode(), "text/html; charset=utf-8"), Watch(_URL), Limits())
        yield from examples_of("", as_shop(version), frozenset({price}), _WEIGHT)


def _page(random: Random) -> tuple[str, Decimal]:
    price, mark = Decimal(random.randrange(900, 90000)) / 100, random.choice("$£€")

    def other(shares: tuple[float, float]) -> str:
        return f"{mark}{float(price) * random.uniform(*shares):.2f}"

    kinds = random.choices(list(_OTHERS), (3, 3, 5, 2), k=random.choice((0, 1, 1, 1, 2, 3)))
    lines = [f"<p>{random.choice(_OTHERS[kind]).format(other(kind))}</p>" for kind in kinds]
    shown, named = f"{mark}{price:.2f}", random.choice(("", "", ' class="price"'))
    if random.random() < 0.15:  # a style sheet strikes the dearer one
        shown = " ".join(random.sample([f"<i>{shown}</i>", f"<i>{other((1.1, 1.9))}</i>"], 2))
    if random.random() < 0.85:
        lines.append(f"<p{named}>{random.choice(_PRICES).format(shown)}</p>")
    random.shuffle(lines)
    lines.insert(0, f"<p>{'It stands on three oak legs. ' * random.choice((0, 0, 0, 2, 9))}</p>")
    if random.random() < 0.15:
        label, shares = random.choice((("{}+", (0.7, 0.95)), ("{} x", (0.1, 0.5)), ("{}", (0.1, 0.5))))
        cells = (f"<tr><td>{label.format(n)}</td><td>{other(shares)}</td></tr>" for n in (3, 6, 12))
        lines.append(f"<table><tr><th>Number</th><th>Price</th></tr>{''.join(cells)}</table>")
    lines.append(random.choice(("", "<button>Add to basket</button>")))
    if random.random() < 0.3:
        card = '<li><a href="/p/{0}"><h3>Shade no. {0}</h3></a><p class="price">{1}</p></li>'
        lines.append(
            f"<ul>{''.join(card.format(n, other((0.2, 2.5))) for n in range(random.randint(2, 4)))}</ul>"
        )
    title = random.choice(("<title>Floor lamp</title>", "<title>Floor lamp</title>", ""))
    return (
        f'<html lang="en">{title}<body><main><h1>Floor lamp</h1>{"".join(lines)}</main></body></html>',
        price,
    )
