"""Pages to compare, in the ways that sites mark them up."""

from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.reading import read

URL = "https://example.com/page"
_OPENING = (
    "<h1>Hiring from Harbour Tools</h1><p>These conditions cover each machine that leaves our yard, whether "
    "you collect it or we bring it to your site. Read them before you sign for anything.</p>"
)
_CLOSING = "<p>The hire desk will gladly explain any of these conditions to you in person.</p>"
_LINKS = '<a href="/">Start</a> <a href="/range">Range</a> <a href="/depots">Depots</a>'


def page(main="", *, top="", menu="", side="", below="", foot=""):
    """With landmarks."""
    return (
        f"<!doctype html><html><head><title>Harbour Tools</title></head><body>{top}"
        f"<header><nav>{_LINKS}{menu}</nav></header><main>{_OPENING}{main}{_CLOSING}</main>"
        f'<aside>{side}</aside>{below}<footer><a href="/legal">Legal</a>{foot}</footer></body></html>'
    )


def older_page(main="", *, top="", menu="", side="", below="", foot=""):
    """With only names to go by."""
    return (
        f"<html><head><title>Harbour Tools</title></head><body>{top}"
        f'<div id="header"><div class="menu">{_LINKS}{menu}</div></div>'
        f'<div id="content">{_OPENING}{main}{_CLOSING}</div><div id="sidebar">{side}</div>{below}'
        f'<div id="footer"><a href="/legal">Legal</a>{foot}</div></body></html>'
    )


LAYOUTS = (page, older_page)


def version(body, content_type="text/html; charset=utf-8", **options):
    return read(Snapshot(URL, body.encode(), content_type), Watch(URL, **options), Limits())


def edits(old, new, content_type="text/html; charset=utf-8", **options):
    was, now = (version(body, content_type, **options) for body in (old, new))
    return compare(was, now, Watch(URL, **options))


def alerted(old, new, content_type="text/html; charset=utf-8", **options):
    return [edit for edit in edits(old, new, content_type, **options) if not edit.ignored]


def sides(story):
    """Both texts of "Due in [[30|14]] days"."""
    pieces = [piece.rpartition("]]") for piece in story.split("[[")]
    return tuple(
        "".join((choice.split("|")[side] if choice else "") + rest for choice, _, rest in pieces)
        for side in (0, 1)
    )
