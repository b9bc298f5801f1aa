"""A generated shop of 5,000 products, 50 of whose prices then change.

python -m benchmarks.shop [PRODUCTS]
"""

import resource
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.support.command import Watcher
from tests.support.documents import cards, json_ld, offer, shop
from tests.support.site import Reply, Site

A_PAGE = 50


def main(count):
    prices = {f"Kettle{n}": 20 + n % 80 for n in range(count)}
    names = list(prices)

    def answer(hit):
        kind, _, name = hit.path.strip("/").partition("/")
        if kind == "p":
            buy = f'<p class="price">${prices[name]}.00</p><button>Add to cart</button>'
            body = shop(buy, json_ld(offer(str(prices[name])), name=name), name=name)
        elif kind == "range":
            shown = names[int(name) :][:A_PAGE]
            body = shop(
                cards({each: f"${prices[each]}.00" for each in shown}), name=f"Kettles from {shown[0]}"
            )
        elif hit.path == "/":
            links = (f'<li><a href="/range/{n}">Kettles from {names[n]}</a>' for n in range(0, count, A_PAGE))
            body = shop(f"<ul>{''.join(links)}</ul>", name="All kettles")
        else:
            return Reply(status=404)
        return Reply(body, headers={"ETag": f'"{hash(body)}"'})

    with (
        tempfile.TemporaryDirectory() as home,
        closing(Site()) as site,
        closing(Watcher(Path(home))) as watcher,
    ):
        site.default = answer
        watcher.configure({"url": site.url("/"), "kind": "site", "prices": True})
        for step in ("First crawl", "50 prices changed"):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            events = Counter(
                event["type"] for line in watcher.lines("check", "--all") for event in line["events"]
            )
            used = resource.getrusage(resource.RUSAGE_CHILDREN)
            seconds = used.ru_utime + used.ru_stime - before.ru_utime - before.ru_stime
            print(f"{step}: {len(site.take_paths()):,} requests, {dict(events)}")
            print(f"  {seconds:.1f} s of CPU, at most {used.ru_maxrss / 1024:.0f} MB")
            prices.update({name: prices[name] + 3 for name in names[:: count // 50]})


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
