"""A digest of a page without its scripts and tokens, which spares parsing it when only those differ."""

from __future__ import annotations

import re

from xxhash import xxh3_128_hexdigest

from watcher.model.content import Snapshot

_RAW_TEXT = b"script style textarea title xmp iframe noembed noframes plaintext".split()
_ATTRIBUTES = rb"""[^>=]*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+)[^>=]*+)*+>"""
_SPECIAL = rb"(?i:%s|meta|input|link)[\s/>]" % b"|".join(_RAW_TEXT)
# Text and whole tags up to the next comment or special tag. It steps over attributes as a parser does,
# so that a "<script>" inside one hides nothing.
_ORDINARY = re.compile(
    rb"[^<]*+(?:<(?:(?!%s)/?[A-Za-z]%s|(?!!--)[!?][^>]*+>|(?![A-Za-z/!?]))[^<]*+)*+" % (_SPECIAL, _ATTRIBUTES)
)
_TAG = re.compile(rb"<(/?[A-Za-z]*+)%s|</[^>]*+>" % _ATTRIBUTES)
_COMMENT = re.compile(rb"<!--(?:-?>|.*?--!?>)", re.DOTALL)
_END_TAGS = {name: re.compile(rb"</(?i:%s)[\s/>]" % name) for name in _RAW_TEXT}
_STEERING_META = re.compile(rb"charset|refresh|follow|index|robots|none", re.IGNORECASE)
_HIDDEN_INPUT = re.compile(
    rb"""<input(?:\s+(?!type)[\w-]+="[^"]*")*\s+type=["']?hidden["'\s>]""", re.IGNORECASE
)
_NONCE = re.compile(rb"""\snonce=["'][\w+/=-]*["']""")


def gist(snapshot: Snapshot) -> str | None:
    """Pages with equal gists have equal text, structure and links. None when that cannot be promised."""
    body = snapshot.body
    if b"\x00" in body or b"\x1b" in body:  # UTF-16 and ISO-2022 do not spell markup as ASCII does
        return None
    kept = [f"{snapshot.url}\n{snapshot.content_type}\n".encode("utf-8", "replace")]
    place = 0
    while ordinary := _ORDINARY.match(body, place):
        kept.append(ordinary[0])
        if ordinary.end() == len(body):
            break
        piece, place = _special(body, ordinary.end())
        kept.append(piece)
    return xxh3_128_hexdigest(b"".join(kept))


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
        if (name == b"meta" and not _STEERING_META.search(markup)) or _HIDDEN_INPUT.match(markup):
            return b"<%s:>" % name, tag.end()
        return _NONCE.sub(b"", markup), tag.end()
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
