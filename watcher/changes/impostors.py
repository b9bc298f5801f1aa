"""Pages that are not the page: walls, error notices and empty shells that come with status 200."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from watcher.changes import refusals
from watcher.changes.noise.furniture import Furnished
from watcher.changes.reasons import Reason
from watcher.changes.refusals import REFUSALS, Refusal
from watcher.documents.html.blocks import Rules, read_blocks
from watcher.documents.html.selectors import find_elements
from watcher.model.content import Block, Version
from watcher.model.watch import Watch

# Bytes of a page's own prose, so that dense scripts weigh as much.
_TERSE = 400  # a headline alone settles it
_SHORT = 900  # a statement alone does
_NOTICE = 2400  # it takes both; anything longer is a page, whatever it is about

_TITLE_BREAK = re.compile(r" [|·•–—-] |[:：|_!！?？,，.。…()]")
_STATUS_CODE = re.compile(r"^(?:http |error |fehler |erreur |fout |hata |خطای )*([45]\d\d)(?: error)?\b")
_LOGIN_ADDRESS = re.compile(r"log-?[io]n|sign[-_]?in|auth|account|anmeld|connexion|giris", re.IGNORECASE)
_APP_ROOT = re.compile(r"(?:root|app|__next|__nuxt|___gatsby|svelte|[\w-]+[-_](?:root|app))", re.IGNORECASE)


def impostor(new: Version, old: Version | None, watch: Watch) -> str | None:
    """Why a reply with status 200 is not the page, if it is not."""
    if new.offers or new.format not in ("html", "text", "json", "xml") or not _worth_a_look(new):
        return None
    if new.tree is not None and any(find_elements(new.tree, selector) for selector in watch.matters):
        return None
    page = Furnished(_whole(new, watch))
    own = _own_blocks(page)
    if _weight(own) > _NOTICE:
        return None
    reason = _refusal(page, own, watch) or _emptiness(page, own, watch)
    if reason and own and old and _survives(_own_blocks(Furnished(_whole(old, watch))), page):
        return None  # the page is there, and a notice has been put on it
    return reason


def vanished(old: Version, new: Version) -> bool:
    """Whether most of the content went at once."""
    was, now = Furnished(old), Furnished(new)
    if was.length - now.length < max(80, was.length // 20):
        return False
    before, after = (sum(len(block.text) for block in _own_blocks(page)) for page in (was, now))
    return 2 * after < before or 2 * now.length < was.length


def _worth_a_look(version: Version) -> bool:
    """Ordinary pages leave here, after a few paragraphs."""
    if version.format != "html":
        return len(version.blocks) <= 8
    weight = 0
    for block in version.blocks:
        if len(block.text) > 80 and not block.link and not block.collapsed:
            weight += len(block.text)
            if weight > 2 * _NOTICE:
                # Its footer or its cookie dialog may be what is long.
                return any(map(_headline, _headlines(version, version.blocks)))
    return True


def _whole(version: Version, watch: Watch) -> Version:
    """Whether this is the page does not depend on which part of it the user wants."""
    if version.tree is None or not (watch.select or watch.exclude or watch.ignore):
        return version
    blocks, _ = read_blocks(version.tree, version.url, Rules(), 2**31)
    return replace(version, blocks=tuple(blocks))


def _own_blocks(page: Furnished) -> list[Block]:
    """What is left without the site's header, footer and other furniture. A wall may well be a dialog."""
    own = []
    index = 0
    while index < len(page.blocks):
        block = page.blocks[index]
        furniture = [each for each in page.furniture(index) if each.reason is not Reason.WIDGET]
        if furniture and not (block.kind == "heading" and index in page.titles):
            inner_titles = (title for title in page.titles if index < title < furniture[0].blocks.stop)
            index = next(inner_titles, furniture[0].blocks.stop)
            continue
        own.append(block)
        index += 1
    return own


def _weight(blocks: Sequence[Block]) -> int:
    return sum(len(block.text.encode()) for block in blocks if not block.link)


def _survives(own: Sequence[Block], page: Furnished) -> bool:
    kept = sum(len(block.text) for block in own if block.text in page.texts and block.kind != "heading")
    return kept >= 20 and 2 * kept > sum(len(block.text) for block in own)


@cache
def _pattern(alternatives: tuple[str, ...] | str) -> re.Pattern[str]:
    return re.compile(alternatives if isinstance(alternatives, str) else "|".join(alternatives))


def _plain(text: str) -> str:
    return text.replace("İ", "i").lower().replace("’", "'").replace("\u064b", "")


def _headlines(version: Version, blocks: Sequence[Block]) -> list[str]:
    headings = [block for block in blocks if block.kind == "heading" and not block.link]
    titles = [block for block in headings if block.element is not None and block.element.tag == "h1"]
    texts = [version.title or "", *(block.text for block in (*titles[:2], *headings[:2]))]
    return [_plain(text) for text in dict.fromkeys(texts) if 0 < len(text) < 120]


def _headline(text: str) -> Refusal | None:
    """The refusal that a title names, beside the site's name and an apology at most."""
    parts = [part.strip(" -¡¿") for part in _TITLE_BREAK.split(text)]
    parts += [rest for part in parts for rest in _STATUS_CODE.split(part)[1:2] if len(part) < 40]
    parts = [part for part in (text.strip(".!…"), *parts) if part]
    return next((each for each in REFUSALS if any(map(_pattern(each.headline).fullmatch, parts))), None)


def _refusal(page: Furnished, own: list[Block], watch: Watch) -> str | None:
    version = page.version
    prose = [block for block in own if not block.link and not block.collapsed]
    if version.format in ("json", "xml"):
        prose = [
            block for block in prose if re.search("err|message|detail", str(block.column), re.IGNORECASE)
        ]
    weight = _weight(prose)
    texts = [_plain(block.text) for block in prose]
    headlines = _headlines(version, prose) + texts[: len(texts) <= 3]
    named = {_headline(text) for text in headlines}
    if weight <= _TERSE and _has_challenge(version):
        return refusals.BOT_WALL.reason
    for refusal in REFUSALS:
        said = _pattern(refusal.statement).search
        stating = [n for n, text in enumerate(texts) if said(text)]
        announced = refusal in named or any(map(said, headlines))
        if stating and announced:
            found = weight <= _SHORT or refusal in named or len(stating) > 1
        elif stating:
            found = weight <= _SHORT and _is_gist([prose[n] for n in stating], prose)
        else:
            found = refusal in named and weight <= _TERSE and not _has_other_title(prose, refusal)
        if found and _is_meant(refusal, version, texts, bool(stating), watch):
            return refusal.reason
    return None


def _is_gist(stating: list[Block], prose: list[Block]) -> bool:
    """Whether the statement is what the page has to say, and not a remark beside a form or a list."""
    return 3 * _weight(stating) >= _weight(prose) or (len(prose) <= 6 and stating[0] in prose[:2])


def _has_other_title(prose: list[Block], refusal: Refusal) -> bool:
    """A page of figures or items under the title "Maintenance" or "Error" is about that."""
    return sum(block.kind in ("item", "cell") for block in prose) > 3 and refusal is not refusals.NOT_FOUND


def _is_meant(refusal: Refusal, version: Version, texts: list[str], stated: bool, watch: Watch) -> bool:
    """The same words have honest uses."""
    text = " ".join([_plain(version.title or ""), *texts])
    tree = version.tree
    if refusal is refusals.LOGIN:
        has_form = tree is not None and any(
            each.get("type") in ("password", "email") for each in tree.iter("input")
        )
        return (stated or has_form) and not _LOGIN_ADDRESS.search(watch.url.split("/", 3)[-1])
    if refusal is refusals.MAINTENANCE:
        headings = [
            text
            for text in texts[:2]
            if _pattern(r"(?:maintenance|wartung|onderhoud|mantenimiento)").fullmatch(text)
        ]
        if not stated and headings and len(texts) > 1 and not _pattern(_SOON).search(text):
            return False
        return not _pattern(refusals.STATUS_PAGE).search(
            re.sub(r"(?:our|the) status page|status updates", "", text)
        )
    if refusal is refusals.SERVER_ERROR:
        return not re.search("operational|incidents|uptime|resolved", text)
    if refusal is refusals.BOT_WALL and tree is not None:
        return (
            sum(
                each.get("name") not in ("g-recaptcha-response", "h-captcha-response")
                for each in tree.iter("textarea")
            )
            == 0
            or _headline(_plain(version.title or "")) is refusal
        )
    return True


_SOON = (
    r"soon|shortly|later|back|sorry|bald|später|kürze|snel|straks|terug|bientôt|plus tard|pronto|tarde|breve"
)


def _has_challenge(version: Version) -> bool:
    if version.tree is None:
        return False
    marks = (
        f"{each.get('id')} {each.get('src')}" for each in version.tree.iter("script", "iframe", "div", "form")
    )
    return any(_pattern(refusals.CHALLENGE).search(mark.lower()) for mark in marks)


def _emptiness(page: Furnished, own: list[Block], watch: Watch) -> str | None:
    tree = page.version.tree
    if tree is None or page.version.format != "html":
        return None
    waiting = [block for block in own if _awaits_scripts(block)]
    rest = [block for block in own if block not in waiting]
    has_scripts = next(tree.iter("script"), None) is not None
    if not page.blocks and not has_scripts:
        return "the page has no visible text"
    if len(rest) > 1 or (rest and rest[0].kind != "heading" and not rest[0].text.lower().startswith("skip")):
        return None
    loading = any(not _in_noscript(block) for block in waiting)
    unfilled = has_scripts and any(
        _APP_ROOT.fullmatch(each.get("id") or str(each.tag))
        and not "".join(map(str, each.itertext())).strip()
        for each in tree.iter("*")
    )
    if not (loading or unfilled or len(page.blocks) == len(waiting)):
        return None
    advice = "name an element in wait_for" if watch.render else "set render = true"
    return f"the page is an empty application shell: {advice}"


def _awaits_scripts(block: Block) -> bool:
    text = _plain(block.text)
    if _in_noscript(block) or (
        _pattern(refusals.LOADING).fullmatch(text) and re.search(r"\w|\.\.\.|…", text)
    ):
        return True
    return len(text) < 200 and bool(
        _pattern(refusals.NEEDS_SCRIPTS).search(text) and _pattern(_ENABLE).search(text)
    )


_ENABLE = (
    "enable|requires|turn on|disabled|aktivier|inschakel|schakel|activ|habilit|etkinleştir|启用|开启|فعال"
)


def _in_noscript(block: Block) -> bool:
    element = block.element
    return element is not None and (
        element.tag == "noscript" or next(element.iterancestors("noscript"), None) is not None
    )
