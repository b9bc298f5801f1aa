"""Fuzz watcher's own parsers: python -m benchmarks.fuzz SECONDS [SEED] [PARSER...]

Each parser gets damaged copies of valid samples for so many seconds of CPU. A finding is any error but
watcher's own, or two seconds spent on one input. One input is printed for each place in the code.
"""

import logging
import re
import signal
import sys
import tempfile
import time
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random

from pybloom_live import BloomFilter, ScalableBloomFilter
from scrapy.http import Response

from tests.support.markup import PIECES, SLOT, reading
from watcher import times, urls
from watcher.config import file, lists, options
from watcher.documents.formats.jsonpaths import validate_jsonpath
from watcher.documents.html.digest import markup_digest
from watcher.documents.sitemaps import read_sitemap
from watcher.download.robots_txt import Robots
from watcher.download.stubs import stub_target
from watcher.errors import WatcherError
from watcher.frontier.seen.exchange import union
from watcher.importers.sources import open_sources
from watcher.model.content import Snapshot
from watcher.model.pages import Check, Page, Ticket
from watcher.model.watch import Limits, Watch
from watcher.prices.offers.amounts import Notation
from watcher.prices.offers.money import parse_price
from watcher.reading import read
from watcher.sites.links import HtmlLinks
from watcher.sites.scope import Scope
from watcher.sites.url_sets import filter_bytes, read_url_set

URL = "https://norrow.example/a/"
FIRST_CHECK = Check(Ticket(1, 0, "norrow.example"), Watch(URL), Page(1, 1, URL, URL), False, 0.0)
SAMPLES = Path(__file__).with_name("fuzz_samples.txt")
ENCODINGS = ["utf-8"] * 6 + ["gb18030", "shift_jis", "cp1252", "utf-16-le", "iso2022_jp"]
WORD = re.compile(rb'"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|[\w.]+|\W')
ODD_WORDS = r"""
    null true [] {} [[]] [{}] [null] {"a":1} "" "\ud800" "\u0000" 0 -1 1.5 1e999 NaN inf 99999999999999999999
    0000-00-00 9999-12-31T23:59:59-23:59 0001-01-01T00:00:00+23:59 2027-02-30 ² ٣ ① İ ß é 价 € &#0; &#xD800;
    % %00 %ff http://[ //a:99999 xn--a \ / . .. , ; : = * $ @ # ? ( ) [ ] { } < > " ' - + |
"""
ODD = [*ODD_WORDS.split(), *" \n\r\t\0\xa0\u2028", "9" * 5000]


class Hang(BaseException):
    pass


def text(data):
    return data.decode(errors="replace")


def document(data, kind=None, watch=None):
    return read(Snapshot(URL, data, kind), watch or Watch(URL), Limits())


def html(data):
    """Also that two pages with one markup digest read alike."""
    encoding = Random(data).choice(ENCODINGS)
    one, other = (
        Snapshot(URL, text(data).replace(SLOT, word).encode(encoding, "replace"))
        for word in ("nofollow", "other")
    )
    first, markup = reading(one), markup_digest(one)
    assert not markup or markup != markup_digest(other) or first == reading(other), (
        "the digest hides a change"
    )


def site_page(data):
    watch = Watch(URL, kind="site", topic=("tea",))
    page, scope = Page(1, 1, URL, URL, "seed"), Scope(watch, URL, Limits())
    links = HtmlLinks(document(data, "text/html"), page, scope, "watcher", None)
    return list(links.followed()), links.is_hub(), links.listing.digests, links.declared


def price_feed(data):
    feed = {
        "record": "p" if data.startswith(b"<") else "$.p[*]",
        "fields": {"name": "name", "price": "price"},
    }
    return document(data, watch=Watch(URL, kind="price", feed=feed))


def json_path(data):
    validate_jsonpath(path := text(data))
    body = b'{"a": [{"id": 1, "b": "x"}, {"id": 2, "b": null, "c": [1.5]}], "d": {"e": "f"}}'
    document(body, watch=Watch(URL, exclude=(path,)))
    document(body, watch=Watch(URL, select=(path,)))


def schedule(data):
    with suppress(WatcherError):
        times.moment(text(data), 1.8e9)
        return
    if not times.is_auto(every := options.every(text(data))):
        times.next_due(every, 1.8e9)


def address(data):
    if joined := urls.join(URL, text(data)):
        with suppress(WatcherError):
            assert urls.canonical(once := urls.canonical(joined)) == once, "it has two canonical forms"
    urls.request_url(urls.parse_address(text(data)))


def saved(name, use):
    def parser(data):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(data)
            use(path)

    return parser


def imported(path):
    with ExitStack() as stack:
        return [list(job.history()) for source in open_sources([path], stack) for job in source.jobs]


def seen_set(path):
    found = read_url_set(path)
    return URL in found, len(found), union([found.as_filter()] * 2)


PARSERS = {
    "html": html,
    "site": site_page,
    "shop": lambda data: document(data, "text/html", Watch(URL, kind="price")),
    "feed": document,
    "records": document,
    "price-feed": price_feed,
    "json-path": json_path,
    "sitemap": lambda data: read_sitemap(Snapshot(URL, data), Limits()),
    "robots": lambda data: Robots.parse(data, "watcher").allows(URL),
    "stub": lambda data: stub_target(Response(URL, body=data), FIRST_CHECK, has_cookies=False),
    "schedule": schedule,
    "url": address,
    "price": lambda data: parse_price(text(data), Notation()),
    "list": lambda data: lists.parse_list(data, "list.csv"),
    "config": saved("watcher.toml", lambda path: (file.read_settings(path), file.read_watches(path))),
    "import": saved("urls.yaml", imported),
    "backup": saved("url-watches.json", imported),
    "seen": saved("seen", seen_set),
}


def samples(name, chance):
    if name == "html":  # a small set makes the pieces meet
        return [
            "".join(chance.choices([*chance.sample(PIECES, 9), SLOT], k=12)).encode() for _ in range(5000)
        ]
    if name == "seen":
        return [filter_bytes(bloom) for bloom in small_filters()]
    parts = re.split(r"(?m)^== (\S+)\n", SAMPLES.read_text("utf-8"))
    return [
        body.strip().encode() for kind, body in zip(parts[1::2], parts[2::2], strict=True) if kind == name
    ]


def small_filters():
    for bloom in (BloomFilter(4), ScalableBloomFilter(2)):
        for letter in "abc":
            bloom.add(URL + letter)
        yield bloom


def damaged(sample, chance):
    words = WORD.findall(sample)
    for _ in range(chance.choice((1, 1, 2, 4))):
        at, odd = chance.randrange(len(words) or 1), chance.choice(ODD).encode()
        span = words[at : at + chance.choice((1, 1, 3, 12))]
        repeated = span * chance.choice((2, 2, 2, 3, 3, 40, 40, 2000))
        ways = [odd], [odd], [odd, *span], [], repeated, [chance.randbytes(len(span))], span[::-1]
        words[at : at + len(span)] = chance.choice(ways)
    return b"".join(words)[:100_000]


def hang(*_):
    raise Hang


def fuzz(name, seconds, chance):
    """The number of inputs, and the shortest that failed at each place."""
    valid, findings, count = samples(name, chance), {}, 0
    for sample in valid[:20]:
        PARSERS[name](sample)  # a sample that is refused would test nothing
    end = time.process_time() + seconds
    while time.process_time() < end:
        data, count = damaged(chance.choice(valid), chance), count + 1
        try:
            signal.setitimer(signal.ITIMER_PROF, 2)
            with suppress(WatcherError):
                PARSERS[name](data)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in a Rust library is no Exception
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if "watcher" in Path(frame.filename).parts] or frames
            place = f"{type(error).__name__} at {own[-1].filename}:{own[-1].lineno}"
            findings[place] = min(findings.get(place, data), data, key=len)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return count, findings


def main(seconds, seed="0", *names):
    signal.signal(signal.SIGPROF, hang)
    logging.disable()
    found = 0
    for name in names or PARSERS:
        count, findings = fuzz(name, float(seconds), Random(seed))
        print(f"{name}: {len(findings)} findings in {count:,} inputs", flush=True)
        for place, data in findings.items():
            print(f"  {place}:", re.sub(rb"(?s)(.{1,80}?)\1{30,}", rb"\1\1...", data)[:1500], flush=True)
        found += len(findings)
    return min(found, 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
