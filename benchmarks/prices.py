"""Score the reading of prices on labelled product pages, as they are and with evidence taken away.

python benchmarks/prices.py FOLDER

FOLDER holds <id>.html.gz, and truth.json with {"<id>": {"price": [each right answer]}}.
"""

import argparse
import gzip
import json
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.offers import Offer
from watcher.model.watch import Limits, Watch
from watcher.prices.losses import check_whole
from watcher.prices.offers.find import find_offers
from watcher.prices.offers.shop import Shop
from watcher.reading import read
from watcher.training.prices.examples import erase_price, hide_markup

WATCH = Watch("")


def offers_of(version: Version) -> tuple[Offer, ...]:
    with suppress(PageError):
        return find_offers(version, WATCH)
    return ()


def is_false_alarm(old: tuple[Offer, ...], new: tuple[Offer, ...]) -> bool:
    with suppress(PageError):
        check_whole(old, new, WATCH)
        return bool(new and new[0].price)
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    truth = json.loads((folder / "truth.json").read_text("utf-8"))
    right, given, alarms = Counter(), Counter(), []
    for key, label in truth.items():
        body = gzip.decompress((folder / f"{key}.html.gz").read_bytes())
        version = read(Snapshot("", body, "text/html"), WATCH, Limits())
        whole = offers_of(version)
        hide_markup(version)
        for way, offers in (("as published", whole), ("without markup", offers_of(version))):
            if offers and offers[0].price is not None:
                given[way] += 1
                right[way] += offers[0].price in map(Decimal, label["price"])
        if whole and whole[0].price:
            erase_price(Shop(version.tree, version, WATCH), {offer.price for offer in whole})
            alarms.append(is_false_alarm(whole, offers_of(version)))
    wanted = sum(bool(label["price"]) for label in truth.values())
    for way, count in given.items():
        score = 2 * right[way] / (count + wanted)
        print(f"{way}: F1 {score:.3f} ({right[way]} right of {count} given, {wanted} wanted)")
    print(f"price erased: another amount is taken for it on {sum(alarms)} of {len(alarms)} pages")


if __name__ == "__main__":
    main()
