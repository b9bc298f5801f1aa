"""Calls a peer's own code, in the Python that has the peer. `peers.py` and `peers_extract.py` run this.

    peer_calls.py alerts PEER CORPUS    a JSON line for each series: whether each snapshot alerts
    peer_calls.py extract FILE…         a JSON line for each page: what Trafilatura extracts

Nothing is fetched, and no peer's server, version check or sample watch is started.
"""

import gzip
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from series import Series, read_series


def decoded(body: bytes) -> str:
    """As urlwatch does it. Latin-1 loses no difference between two bodies."""
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body.decode("latin-1")


def differences(series: Series, text_of: Callable[[bytes], str | None]) -> Iterator[bool]:
    """Whether each text differs from the last. A page without one fails, and leaves the baseline."""
    last = None
    for body, _ in series.replies():
        text = text_of(body)
        yield None not in (text, last) and text != last
        last = last if text is None else text


def urlwatch(series: Series) -> Iterator[bool]:
    """With the filter `html2text: {method: pyhtml2text}`."""
    from urlwatch.html2txt import html2text

    return differences(series, lambda body: html2text(decoded(body), series.url, "pyhtml2text", {}))


def trafilatura(series: Series) -> Iterator[bool]:
    """Its default extract, without white space."""
    from trafilatura import extract

    return differences(series, lambda body: "".join((extract(body) or "").split()) or None)


def changedetectionio(series: Series) -> Iterator[bool]:
    """A new watch in a new data store, given each reply in place of its fetcher's."""
    from changedetectionio.content_fetchers.exceptions import (
        ReplyWithContentButNoText,
        checksumFromPreviousCheckWasTheSame,
    )
    from changedetectionio.processors.text_json_diff.processor import perform_site_check
    from changedetectionio.store import ChangeDetectionStore
    from loguru import logger

    logger.remove()
    with tempfile.TemporaryDirectory() as folder:
        store = ChangeDetectionStore(folder, include_default_watches=False)
        uuid = store.add_watch("http://127.0.0.1/")  # the address plays no part in its comparison
        watch = store.data["watching"][uuid]
        for body, content_type in series.replies():
            check, has_baseline = perform_site_check(store, uuid), bool(watch.get("previous_md5"))
            check.fetcher.raw_content, check.fetcher.content = body, decoded(body)
            check.fetcher.headers, check.fetcher.status_code = {"content-type": content_type}, 200
            try:
                changed, updates, _ = check.run_changedetection(watch)
            except (ReplyWithContentButNoText, checksumFromPreviousCheckWasTheSame):
                yield False
                continue
            store.update_watch(uuid, updates)
            yield changed and has_baseline


def print_alerts(peer: str, corpus: str) -> None:
    alerts = {each.__name__: each for each in (urlwatch, trafilatura, changedetectionio)}[peer]
    for series in read_series(Path(corpus)):
        print(json.dumps(list(alerts(series))), flush=True)


def print_extracts(*files: str) -> None:
    from trafilatura import bare_extraction

    for path in map(Path, files):
        body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        found = bare_extraction(body, with_metadata=True)
        keys = "text", "title", "author", "date"  # with its "comments" too, no F1 is higher
        print(json.dumps({key: getattr(found, key, None) for key in keys}), flush=True)


if __name__ == "__main__":
    {"alerts": print_alerts, "extract": print_extracts}[sys.argv[1]](*sys.argv[2:])
