"""Fuzz decoding, HTML reading and the gist: python -m benchmarks.fuzz_html SECONDS [SEED]

Prints each page, cut down to the pieces that matter, on which something other than a PageError is
raised, or on which two copies with equal markup digests read differently.
"""

import random
import sys
import time

from tests.support.markup import PIECES, SLOT, reading
from watcher.documents.html.digest import markup_digest
from watcher.model.content import Snapshot

URL = "https://norrow.example/"
ENCODINGS = ["utf-8"] * 6 + ["gb18030", "shift_jis", "cp1252", "utf-16-le", "iso2022_jp"]


def fault(pieces: list[str], encoding: str) -> str | None:
    one, other = (
        Snapshot(URL, "".join(pieces).replace(SLOT, word).encode(encoding, "replace"))
        for word in ("nofollow", "other")
    )
    try:
        first, markup = reading(one), markup_digest(one)
        if one != other and markup and markup == markup_digest(other) and first != reading(other):
            return "the gist hides a change"
    except Exception as error:
        return repr(error)
    return None


def main(seconds: float, seed: int = 0) -> int:
    chance, pages, faults = random.Random(seed), 0, 0
    while time.process_time() < seconds and faults < 20:
        few = [*chance.sample(PIECES, chance.randint(3, 15)), SLOT]  # a small set makes the pieces meet
        pieces, encoding = chance.choices(few, k=chance.randint(2, 16)), chance.choice(ENCODINGS)
        pages += 1
        if found := fault(pieces, encoding):
            faults += 1
            for place in reversed(range(len(pieces))):
                if fault(fewer := pieces[:place] + pieces[place + 1 :], encoding) == found:
                    pieces = fewer
            print(f"{found}: {''.join(pieces)!r} in {encoding}")
    print(f"{faults} faults in {pages:,} pages")
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), *map(int, sys.argv[2:3])))
