"""Replies as they are stored, for a 304 and for reading them again under new code."""

import copy
import inspect
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.misc import arg_to_iter
from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from watcher import compat
from watcher.store.requests import StoredReply, get_body, get_reply
from watcher.tracking.identity import TAG
from watcher.tracking.run import SpiderRun

_UNSTORED = frozenset(
    {"content-encoding", "content-length", "transfer-encoding", "set-cookie", "date", "age"}
)


def describe(response: Response) -> StoredReply:
    assert response.request
    named = ((name.decode("latin-1").lower(), values) for name, values in response.headers.items())
    headers = {
        name: [v.decode("latin-1").replace("\0", "") for v in values]
        for name, values in named
        if name not in _UNSTORED
    }
    return StoredReply(
        response.url, _variant(response.request, headers), xxh3_128_hexdigest(response.body), headers
    )


def _variant(request: Request, headers: dict[str, list[str]]) -> str:
    """A digest of the request's headers that a reply with these headers depends on."""
    varying = {name.strip().lower() for name in ",".join(headers.get("vary", ())).split(",")}
    names = sorted(varying - {"", "accept-encoding"} | {"accept", "accept-language"})
    return xxh3_64_hexdigest(repr([request.headers.getlist(name) for name in names]).encode())


def validators(run: SpiderRun, request: Request) -> tuple[str | None, str | None]:
    """The ETag and Last-Modified of the stored reply, if it was to this very request."""
    with run.workspace.database.read() as connection:
        reply = get_reply(connection, run.watch.id, request.meta[TAG][0])
    if reply is None or (reply.url, reply.variant) != (request.url, _variant(request, reply.headers)):
        return None, None
    etag, modified = (next(iter(reply.headers.get(name, ())), None) for name in ("etag", "last-modified"))
    return etag, modified


def last_reply(run: SpiderRun, request: Request, not_modified: Response | None = None) -> Response | None:
    """The stored reply, with the headers that a 304 has brought."""
    with run.workspace.database.read() as connection:
        if (reply := get_reply(connection, run.watch.id, key := request.meta[TAG][0])) is None:
            return None
        body = get_body(connection, run.watch.id, key)
    headers = Headers({name: [v.encode("latin-1") for v in values] for name, values in reply.headers.items()})
    for name, values in not_modified.headers.items() if not_modified else ():
        if not name.lower().startswith((b"content-", b"transfer-")):
            headers[name] = values
    kind = responsetypes.from_args(headers=headers, url=reply.url, body=body)
    return kind(
        reply.url, headers=headers, body=body, request=request, flags=["not_modified"] * bool(not_modified)
    )


async def call_again(spider: Spider, response: Response) -> list[Any]:
    """What the reply's callback gives. The spider's counters and sets are left as they were."""
    assert response.request
    callback: Any = response.request.callback or compat.default_callback(spider)
    with _borrowed(spider), _borrowed(type(spider)):
        output = callback(response, **copy.deepcopy(response.request.cb_kwargs))
        if isinstance(output, AsyncIterator):
            return [entry async for entry in output]
        return list(arg_to_iter(await output if inspect.isawaitable(output) else output))


@contextmanager
def _borrowed(holder: object) -> Iterator[None]:
    kept = {
        n: v
        for n, v in vars(holder).items()
        if type(v) in (int, float, str, bool, list, set, dict) and n[:2] != "__"
    }
    for name, value in kept.items():
        setattr(holder, name, copy.copy(value))
    try:
        yield
    finally:
        for name, value in kept.items():
            setattr(holder, name, value)
