"""`prices`."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated

import typer

from watcher import api
from watcher.cli.options import AsJson, Tag
from watcher.cli.output import local_time, say, table
from watcher.cli.spreadsheet import print_rows
from watcher.errors import UsageError
from watcher.history import prices as lookup
from watcher.history.prices import Series
from watcher.model.offers import Observation, show_amount
from watcher.prices import comparing
from watcher.prices.alerts import percent, stock_words
from watcher.prices.comparing import Match
from watcher.words.plurals import count_of

app = typer.Typer()
_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 30
_MOST_ITEMS = 200  # in a table; a feed has tens of thousands
_MOST_ITEMS_IN_FULL = 5


@app.command()
def prices(
    watch: Annotated[
        str | None, typer.Argument(metavar="[WATCH]", help="A watch's name, URL or number. Default: all.")
    ] = None,
    tag: Tag = None,
    item: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Only items with these words in their name or place.")
    ] = None,
    history: Annotated[bool, typer.Option("--history", help="Every observation, with a sparkline.")] = False,
    lowest: Annotated[bool, typer.Option("--lowest", help="The cheapest offer in each currency.")] = False,
    compare: Annotated[
        bool, typer.Option("--compare", help="Products by shops, matched by GTIN or tag, the lowest marked.")
    ] = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print CSV, with each row's source and licence.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List current prices, their history, the lowest, or products by shops."""
    if as_csv and as_json:
        raise UsageError("Give either --csv or --json.")
    if compare:
        if history or lowest:
            raise UsageError(
                "--compare shows today's prices and marks the lowest; leave out --history and --lowest."
            )
        with api.open() as opened:
            _compare(opened.compare_prices(watch, tag=tag, item=item), as_csv=as_csv, as_json=as_json)
        return
    with api.open() as opened:
        found = opened.prices(watch, tag=tag, item=item, history=history)
        watches = found or watch or any(row.stored.watch.has_offers for row in opened.watches(tag))
    found = lookup.lowest(found) if lowest else found
    lines = (line for series in found for line in series.lines())
    if as_csv or as_json:
        print_rows(lookup.COLUMNS, lines, as_json=as_json)
    elif found:
        _print(found, history=history)
    elif not watches:
        say("No watch is for prices. Add one with: watcher add URL --kind price")
    else:
        say("No item matches." if item else "No prices yet. `watcher check` fetches them.")


def _compare(found: Sequence[Match], *, as_csv: bool, as_json: bool) -> None:
    lines = (line for match in found for line in match.lines())
    if as_csv or as_json:
        print_rows(comparing.COLUMNS, lines, as_json=as_json)
    elif found:
        shops = comparing.shops_of(shown := found[:_MOST_ITEMS])
        table(["Product", *shops], [[match.name, *(_cell(match, shop) for shop in shops)] for match in shown])
        say("* the lowest price in stock, in its currency")
        if len(found) > len(shown):
            say(f"{count_of(len(found) - len(shown), 'more product')}; --item narrows the list.")
    else:
        say("No product is known in two shops. They are matched by GTIN, or by their watches' tag.")


def _cell(match: Match, shop: str) -> str:
    cells = []
    for quote in match.at(shop):
        mark = " *" if match.is_lowest(quote) else " (out of stock)" if quote.offer.unavailable else ""
        cells.append(f"{quote.offer.price_text or 'none'}{mark}")
    return ", ".join(cells)


def sparkline(amounts: Sequence[Decimal]) -> str:
    shown = amounts[-_MOST_BARS:]
    low, high = min(shown, default=0), max(shown, default=0)
    return "".join(_BARS[round((amount - low) * 7 / (high - low)) if high > low else 3] for amount in shown)


def _print(found: Sequence[Series], *, history: bool) -> None:
    shown = found[:_MOST_ITEMS]
    if not history:
        rows = [(*_names(series), *_state(series.last), local_time(series.last.time)) for series in shown]
        table(["Watch", "Item", "Price", "Stock", "Since"], rows)
    elif len(found) > _MOST_ITEMS_IN_FULL:
        trends = [(*_names(s), _state(s.last)[0], sparkline(s.prices), _range(s)) for s in shown]
        table(["Watch", "Item", "Price", "History", "Range"], trends)
        say("--item narrows the list; a few items are shown with every date.")
    else:
        for series in shown:
            _print_history(series)
    if len(shown) < len(found):
        say(f"And {count_of(len(found) - len(shown), 'more item')}: see --item, --csv and --json.")
    for series in shown:
        if series.last.offer.doubt and not series.last.gone:
            say(f"Unsure of {' › '.join(_names(series))}: {series.last.offer.doubt}.")
    credits = {(s.last.offer.source, s.last.offer.licence) for s in shown if s.last.offer.licence}
    for source, licence in sorted(credits, key=str):
        say(f"Source: {source}, {licence}" if source else f"Licence: {licence}")


def _print_history(series: Series) -> None:
    say(f"{' › '.join(_names(series))}  {sparkline(series.prices)}  {_range(series)}")
    rows, last = [], None
    for observation in series.observations:
        offer, move = observation.offer, ""
        if offer.price is not None:
            if last and last.price and last.price != offer.price and last.currency == offer.currency:
                move = percent(last.price, offer.price)
            last = offer
        price, stock = _state(observation)
        rows.append((local_time(observation.time), price, move, stock))
    table(["Time", "Price", "Change", "Stock"], rows)
    say()


def _names(series: Series) -> tuple[str, str]:
    return series.watch.label, series.last.offer.label


def _state(observation: Observation) -> tuple[str, str]:
    offer = observation.offer
    stock = stock_words(offer.availability) if offer.availability else ""
    return offer.price_text or "none", "no longer offered" if observation.gone else stock


def _range(series: Series) -> str:
    amounts = series.prices
    return f"{show_amount(min(amounts))} to {show_amount(max(amounts))}" if len(set(amounts)) > 1 else ""
