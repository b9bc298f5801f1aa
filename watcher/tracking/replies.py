"""Replies as they are stored."""

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from watcher.model.content import Snapshot
from watcher.model.watch import Watch
from watcher.noise.error_pages.detect import error_page
from watcher.reading import readable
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
        reply = get_reply(connection, run.watch.id, key := request.meta[TAG][0])
        if reply is None or (reply.url, reply.variant) != (request.url, _variant(request, reply.headers)):
            return None, None
        etag, modified = (next(iter(reply.headers.get(name, ())), None) for name in ("etag", "last-modified"))
        has_body = (etag or modified) and get_body(connection, run.watch.id, key) is not None
    return (etag, modified) if has_body else (None, None)


def last_reply(
    run: SpiderRun, key: str, request: Request, not_modified: Response | None = None
) -> Response | None:
    """The reply that is stored under this key, with the headers that a 304 has brought."""
    with run.workspace.database.read() as connection:
        reply = get_reply(connection, run.watch.id, key)
        if reply is None or (body := get_body(connection, run.watch.id, key)) is None:
            return None
    headers = Headers({name: [v.encode("latin-1") for v in values] for name, values in reply.headers.items()})
    for name, values in not_modified.headers.items() if not_modified else ():
        if not name.lower().startswith((b"content-", b"transfer-")):
            headers[name] = values
    kind = responsetypes.from_args(headers=headers, url=reply.url, body=body)
    return kind(
        reply.url, headers=headers, body=body, request=request, flags=["not_modified"] * bool(not_modified)
    )


def error_page_reason(run: SpiderRun, key: str, response: Response) -> str | None:
    """Why a reply that gave nothing is not the page that was there before; None if it may be."""
    with run.workspace.database.read() as connection:
        last = get_reply(connection, run.watch.id, key)
    now = describe(response)
    if last is None or last.digest == now.digest:
        return None
    was, kind = (" ".join(reply.headers.get("content-type", ())) for reply in (last, now))
    if "html" in kind and was and "html" not in was:
        return "an HTML page stands in for its data"
    watch = Watch(response.url)
    version = readable(Snapshot(response.url, response.body, kind), watch, run.workspace.settings.limits)
    error = version and error_page(version, None, watch)
    return str(error) if error and error.code in ("denied", "server") else None
