"""A digest of a page without its scripts and tokens, which spares parsing it when only those differ."""

from __future__ import annotations

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from xxhash import xxh3_128_hexdigest

from watcher.model.content import Snapshot

_RAW_TEXT = b"script style textarea title xmp iframe noembed noframes plaintext".split()
_ATTRIBUTES = rb"""[^>=]*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+)[^>=]*+)*+>"""
# Comments too short to hold a token are passed over: some frameworks write thousands.
_SPECIAL = rb"""!--(?![^<>"']{0,3}-->)|(?i:%s|meta|input|link(?=[^<>]*nonce=))[\s/>]""" % b"|".join(_RAW_TEXT)
_NEXT_SPECIAL = re.compile(rb"<(?=[!sStTxXiInNpPmMlL])(?:%s)" % _SPECIAL)
# Text and whole tags, up to the next special one. It steps over attributes as a parser does.
_ORDINARY = re.compile(
    rb"[^<]*+(?:<(?!%s)(?:/?[A-Za-z]%s|[!?/][^>]*+>|(?![A-Za-z/!?]))[^<]*+)*+" % (_SPECIAL, _ATTRIBUTES)
)
_BETWEEN_SPECIALS = re.compile(rb"(?:</(?:script|style)>)?\s*+")  # they often come in runs
_PLAIN_END = re.compile(rb"""[^<"']*+""")
_TAG = re.compile(rb"<(/?[A-Za-z]*+)%s|</[^>]*+>" % _ATTRIBUTES)
_COMMENT = re.compile(rb"<!--(?:-?>|.*?--!?>)", re.DOTALL)
_END_TAGS = {name: re.compile(rb"</(?i:%s)[\s/>]" % name) for name in _RAW_TEXT}
_STEERING_META = re.compile(rb"charset|refresh|language|follow|index|robots|none|&#")  # for lower case
_HIDDEN_INPUT = re.compile(
    rb"""<input(?:\s+(?!type)[\w-]+="[^"]*")*\s+type=["']?hidden["'\s>]""", re.IGNORECASE
)
_LINK_NONCE = re.compile(rb"""^(<link(?:\s+[\w-]+(?:="[^"]*")?)*?)\s+nonce=(?:"[^"]*"|'[^']*')""")


def markup_digest(snapshot: Snapshot) -> str | None:
    """Pages with equal digests have equal text, structure and links. None when that cannot be promised."""
    body = snapshot.body
    # UTF-16 and ISO-2022 do not spell markup as ASCII does.
    if b"\x00" in body or b"\x1b" in body or body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return None
    kept = [f"{snapshot.url}\n{snapshot.content_type}\n".encode("utf-8", "replace")]
    place = 0
    while place < len(body):
        start = _next_special(body, place)
        kept.append(body[place:start])
        piece, place = _special(body, start)
        kept.append(piece)
    return xxh3_128_hexdigest(b"".join(kept))


def _next_special(body: bytes, place: int) -> int:
    """Where the next special tag or comment starts. A "<script>" inside another tag is not one."""
    if not (found := _NEXT_SPECIAL.search(body, place)):
        return len(body)
    start = found.start()
    if _BETWEEN_SPECIALS.fullmatch(body, place, start):
        return start
    after_tag = max(body.rfind(b">", place, start) + 1, place)
    if _PLAIN_END.fullmatch(body, after_tag, start) and not (
        _opens_value(body, place, start, b'"') or _opens_value(body, place, start, b"'")
    ):
        return start
    ordinary = _ORDINARY.match(body, place)  # exact, but several times slower
    return ordinary.end() if ordinary else len(body)


def _opens_value(body: bytes, start: int, end: int, quote: bytes) -> bool:
    """Whether the last such quotation mark in this stretch could begin an attribute's value."""
    last = body.rfind(quote, start, end)
    return last > 0 and body[last - 1] in b"= \t\n\f\r"


def _special(body: bytes, start: int) -> tuple[bytes, int]:
    """What counts of the comment or tag at `start`, and where it ends. In doubt, all the rest counts."""
    rest = len(body)
    if body.startswith(b"<!--", start):
        comment = _COMMENT.match(body, start)
        return (b"<!---->", comment.end()) if comment else (body[start:], rest)
    if not (tag := _TAG.match(body, start)):
        return body[start:], rest
    markup, name = tag[0], (tag[1] or b"").lower()
    if name not in _END_TAGS:
        if (name == b"meta" and not _STEERING_META.search(markup.lower())) or _HIDDEN_INPUT.match(markup):
            return b"<%s:>" % name, tag.end()
        return _LINK_NONCE.sub(rb"\1", markup) if name == b"link" else markup, tag.end()
    if markup.endswith((b'"/>', b" />", name + b"/>")) and b"= />" not in markup:  # empty, to libxml2
        return markup, tag.end()
    closing = _END_TAGS[name].search(body, tag.end())
    if not closing or name == b"plaintext" or markup.endswith(b"/>"):
        return body[start:], rest
    end = closing.start()
    if name not in (b"script", b"style"):
        return body[start:end], end
    if (escape := body.rfind(b"<!--", start, end)) >= 0 and _escapes_end_tag(
        body[escape:end], body[start:end]
    ):
        return body[start:], rest
    return b"<%s>" % name, end


def _escapes_end_tag(last_escape: bytes, script: bytes) -> bool:
    """After "<!--" and "<script", a script's next end tag does not end it."""
    return b"-->" not in last_escape and script.lower().count(b"<script") > 1
