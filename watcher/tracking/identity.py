"""Names that stay the same from run to run: of a spider, its code, its callbacks and its requests."""

import ast
import inspect
import json
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.spiders import CrawlSpider
from scrapy.utils.request import RequestFingerprinter
from scrapy.utils.spider import iter_spider_classes
from xxhash import xxh3_64_hexdigest

from watcher.documents.formats.records import shorten
from watcher.documents.text import normalise
from watcher.store.requests import request_key
from watcher.tracking.fields import plain
from watcher.urls import canonical_url

TAG = "watcher_request"
_SECRET = re.compile(r"passw(?:or)?d|secret|token|api_?key", re.IGNORECASE)
_VOLATILE_HEADER = re.compile(rf"referer|auth|agent|[cx]srf|{_SECRET.pattern}", re.IGNORECASE)
_SCRAPY_META = re.compile(
    r"_|watcher|depth|download_|retry_|redirect_|is_start|rule$|link_text|proxy|playwright"
)


class Tag(NamedTuple):
    """What watcher knows of a request. It travels in the meta, through redirects, retries and queues."""

    key: str
    url: str  # canonical
    kwargs: str | None = None  # a digest of its cb_kwargs, before a callback could change them
    parent: str | None = None
    quiet: bool = False  # what it leads to was there all along
    is_new: bool = False  # nothing is stored of it, which spares the look-ups
    same_input: bool = False  # new code would have passed it the same data from its parent's last reply


def tag_of(request: Request) -> Tag | None:
    return Tag(*request.meta[TAG]) if TAG in request.meta else None


def new_tag(request: Request, crawler: Crawler) -> Tag:
    url, parts = canonical_url(request.url), []
    if request.method != "GET" or request.body:
        parts += [request.method, request.body.hex()]
    if request.dont_filter:  # it may ask for one page twice, for two callbacks, languages or regions
        headers = sorted(
            pair for pair in request.headers.items() if not _VOLATILE_HEADER.search(pair[0].decode("latin-1"))
        )
        variant = headers, request.cookies, request.meta.get("cookiejar")
        parts += [callback_name(request, crawler.spider), repr(variant)]
    if type(crawler.request_fingerprinter) is not RequestFingerprinter:
        parts.append(crawler.request_fingerprinter.fingerprint(request).hex())
    return Tag(request_key(url, *parts), url, _digest(request.cb_kwargs) if request.cb_kwargs else None)


def callback_name(request: Request, spider: Spider | None) -> str:
    name = getattr(getattr(request.callback, "func", request.callback), "__name__", "parse")
    is_rule = isinstance(spider, CrawlSpider) and name == "_callback"
    return f"rule {request.meta.get('rule')}" if is_rule else name


def watch_options(project: str, name: str, arguments: Mapping[str, Any]) -> dict[str, str]:
    """The watch of a spider with these `-a` arguments. Scrapyd's own and secrets are no part of it."""
    named = {}
    for key, value in sorted(arguments.items()):
        if not key.startswith("_") and not _SECRET.search(key):
            with suppress(TypeError, ValueError, RecursionError):  # such as a queue that a script passes in
                named[key] = value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)
    address = f"spider:{quote(project)}/{quote(name)}{'?' * bool(named)}{urlencode(named, errors='replace')}"
    label = " ".join([name, *(f"{key}={value}" for key, value in named.items())])
    if len(address) > 1000:  # more than an index takes
        address = f"{address[:900]}…{xxh3_64_hexdigest(address.encode())}"
    return {"url": address, "name": shorten(normalise(label)), "kind": "spider"}


def own_meta(request: Request) -> dict[str, Any]:
    """The part of a request's meta that the spider has put there for its callback."""
    return {name: value for name, value in request.meta.items() if not _SCRAPY_META.match(str(name))}


def input_digest(request: Request) -> str:
    """A digest of all that a request hands to its callback."""
    return _digest([request.cb_kwargs, own_meta(request)])


def code_digest(spider: Spider, *settings: object) -> str:
    """A digest of the spider's modules and its project's loaded ones, such as items and pipelines.

    Comments, layout and the project's other spiders are no part of it.
    """
    names = {each.__module__ for each in type(spider).__mro__ if not each.__module__.startswith("scrapy.")}
    package = type(spider).__module__.partition(".")[0]
    for name, module in list(sys.modules.items()) if package != "watcher" else ():
        if name.startswith(f"{package}.") and not any(iter_spider_classes(module)):
            names.add(name)
    sources = [repr(settings)]
    for name in sorted(names):
        with suppress(OSError, TypeError, KeyError, SyntaxError):  # built in, empty, or being edited
            sources.append(ast.unparse(ast.parse(inspect.getsource(sys.modules[name]))))
    return xxh3_64_hexdigest("".join(sources).encode(errors="replace"))


def _digest(value: Any) -> str:
    try:
        text = json.dumps(plain(value), sort_keys=True)
    except (TypeError, ValueError, RecursionError):
        text = ascii(value)
    return xxh3_64_hexdigest(text.encode())
