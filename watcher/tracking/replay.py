"""Running new code on a page's last reply, to tell what the code has changed from what the site has."""

import copy
import inspect
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import arg_to_iter

from watcher import compat
from watcher.model.items import Item
from watcher.store import items, requests
from watcher.tracking.identity import input_digest, new_tag, own_meta
from watcher.tracking.replies import last_reply
from watcher.tracking.run import SpiderRun
from watcher.tracking.visit import Replay, Visit

_SAMPLE = 20  # of a page's entries, to find where they were listed before


def isolated_copy(request: Request) -> Request | None:
    """A copy that shares no data with it, since callbacks fill in the items that they are handed."""
    try:
        meta, kwargs = copy.deepcopy((own_meta(request), request.cb_kwargs))
    except Exception:  # such as a selector, or an open file
        return None
    return request.replace(meta=request.meta | meta, cb_kwargs=kwargs)


async def replay(
    crawler: Crawler,
    run: SpiderRun,
    visit: Visit,
    response: Response,
    output: list[Any],
    identify: Callable[[list[Any]], dict[str, Item]],
) -> Replay | None:
    """What new code makes of the last reply. None where it has read the page, or none is stored."""
    assert response.request
    assert crawler.spider
    assert visit.tag
    known, (links, found) = visit.known, split(output)
    if visit.fault or (
        known.code == run.code if known and known.code else not run.is_new_code or run.is_baseline
    ):
        return None
    now = identify(found)
    key = known.key if known and known.code else _predecessor(crawler, run, links, list(now))
    if not (
        key
        and (
            last := last_reply(
                run, key, isolated_copy(visit.untouched or response.request) or response.request
            )
        )
    ):
        return None
    visit.quiet = visit.quiet and key == visit.tag.key
    if last.body == response.body:
        return Replay(is_same=True)
    try:
        links, found = split(await _call_again(crawler.spider, last)) if visit.untouched else ([], [])
    except Exception:  # the site has been redesigned, and the code with it
        links, found = [], []
    return Replay(False, identify(found), now, {new_tag(r, crawler).key: input_digest(r) for r in links})


def split(output: list[Any]) -> tuple[list[Request], list[Any]]:
    """A callback's requests, and its items."""
    links = [entry for entry in output if isinstance(entry, Request)]
    return links, [entry for entry in output if entry is not None and not isinstance(entry, Request)]


def _predecessor(crawler: Crawler, run: SpiderRun, links: list[Request], identities: list[str]) -> str | None:
    """The request that gave most of these entries, for a list whose address has a date, cursor or token."""
    keys, identities = [new_tag(link, crawler).key for link in links[:_SAMPLE]], identities[:_SAMPLE]
    with run.workspace.database.read() as connection:
        linked = requests.known_requests(connection, run.watch.id, keys).values()
        stored = (items.get_item(connection, run.watch.id, identity) for identity in identities)
        sources = Counter([*(row.parent for row in linked), *(item.source for item in stored if item)])
    return sources.most_common(1)[0][0] if 2 * sources.total() > len(keys) + len(identities) else None


async def _call_again(spider: Spider, response: Response) -> list[Any]:
    """What the reply's callback gives. The spider's counters and sets are left as they were."""
    assert response.request
    callback: Any = response.request.callback or compat.default_callback(spider)
    with _state_kept(spider), _state_kept(type(spider)):
        output = callback(response, **response.request.cb_kwargs)
        if isinstance(output, AsyncIterator):
            return [entry async for entry in output]
        return list(arg_to_iter(await output if inspect.isawaitable(output) else output))


@contextmanager
def _state_kept(holder: object) -> Iterator[None]:
    plain = int, float, str, bool, list, set, dict
    kept = {name: value for name, value in vars(holder).items() if type(value) in plain and name[:2] != "__"}
    for name, value in kept.items():
        setattr(holder, name, copy.copy(value))
    try:
        yield
    finally:
        for name, value in kept.items():
            setattr(holder, name, value)
