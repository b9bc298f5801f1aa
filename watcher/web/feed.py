"""Changes as an Atom feed."""

from __future__ import annotations

import re
import time
from typing import Annotated

from fastapi import APIRouter, Query, Request
from lxml import etree
from starlette.responses import Response

from watcher.api.browse import Entry, Scope
from watcher.model.events import iso_time
from watcher.web.api.shapes import problems
from watcher.web.lookup import Number, Words
from watcher.web.state import Server, Shared
from watcher.web.templating import templates
from watcher.web.wording import called, link

router = APIRouter(tags=["feed"], responses=problems(401))
_ATOM = "http://www.w3.org/2005/Atom"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_EDITS = 30


@router.get("/feed.atom", response_class=Response, responses={200: {"content": {"application/atom+xml": {}}}})
def changes_feed(
    request: Request,
    server: Shared,
    tag: Words = "",
    watch: Number = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Response:
    """The newest events. A feed reader may give its token as `?token=`."""
    found = server.browse.entries(Scope(tag=tag or None, watch_id=watch), limit)
    home = home_of(request, server)
    address = home + link("/feed.atom", tag=tag, watch=watch)
    feed = etree.Element(f"{{{_ATOM}}}feed", nsmap={None: _ATOM})
    subject = tag or (called(found[0].watch) if watch and found else "")
    _add(feed, "title", f"watcher: {subject or 'all changes'}")
    _add(feed, "id", address)
    _add(feed, "updated", iso_time(max((entry.time for entry in found), default=time.time())))
    _add(_add(feed, "author"), "name", "watcher")
    _add(feed, "link", rel="self", href=address)
    _add(feed, "link", rel="alternate", href=home + link("/", tag=tag))
    for entry in found:
        _add_entry(feed, entry, home)
    body = etree.tostring(feed, xml_declaration=True, encoding="utf-8")
    return Response(body, media_type="application/atom+xml; charset=utf-8")


def home_of(request: Request, server: Server) -> str:
    return (server.settings.web_url or str(request.base_url)).rstrip("/")


def _add_entry(feed: etree._Element, entry: Entry, home: str) -> None:
    element, event = _add(feed, "entry"), entry.event
    _add(element, "title", f"{called(entry.watch)}: {entry.summary}")
    _add(element, "id", f"urn:uuid:{entry.id}")
    _add(element, "updated", iso_time(entry.time))
    _add(element, "link", rel="alternate", href=f"{home}/changes/{entry.id}")
    _add(element, "link", rel="related", href=event.url)
    for tag in entry.watch.tags:
        _add(element, "category", term=tag)
    more = event.more_edits + len(event.edits[_MOST_EDITS:])
    content = templates.get_template("feed_entry.html").render(
        event=event, edits=event.edits[:_MOST_EDITS], more=more
    )
    _add(element, "content", content, type="html")


def _add(parent: etree._Element, name: str, text: str | None = None, /, **attributes: str) -> etree._Element:
    clean = {key: _NOT_IN_XML.sub("", value) for key, value in attributes.items()}
    element = etree.SubElement(parent, f"{{{_ATOM}}}{name}", clean)
    element.text = text and _NOT_IN_XML.sub("", text)
    return element
