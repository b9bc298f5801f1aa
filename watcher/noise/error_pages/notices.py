"""Whether the little that a page says is a refusal."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from watcher.errors import PageError
from watcher.model.content import Block, Version
from watcher.model.watch import Watch
from watcher.noise.error_pages import refusals, signs
from watcher.noise.error_pages.refusals import REFUSALS, Refusal

# Bytes of a page's own prose, so that dense scripts weigh as much.
TERSE = 400  # a headline alone settles it
ERROR_TEXT = 600  # a few signs do
SHORT = 900  # a statement alone does
NOTICE = 2400  # it takes both; anything longer is a page, whatever it is about
_MANY_LINKS = 25  # they may well be what the page is for

_TITLE_BREAK = re.compile(r" [|·•–—-] |[:：|_!！?？,，。…()]|\.(?!\w)")
_STATUS_CODE = re.compile(r"(?:(?:http|error|fehler|erreur|fout|hata|خطای) )+([45]\d\d)\b.*|([45]\d\d) ?(.*)")
_LOGIN_ADDRESS = re.compile(r"log-?[io]n|sign[-_]?in|\bauth\b|anmeld|connexion|giris", re.IGNORECASE)
_SUPPOSING = re.compile(r"(?:^|\. )(?:if|when|should|wenn|falls|als|si|eğer) [\w ]{0,12}$")
_ERROR_FIELD = re.compile("err|message|detail", re.IGNORECASE)


def weight(blocks: Sequence[Block]) -> int:
    return sum(len(block.text.encode()) for block in blocks if _is_prose(block))


def _is_prose(block: Block) -> bool:
    return not block.link or len(block.text) - block.linked > 120


@cache
def pattern(alternatives: tuple[str, ...] | str) -> re.Pattern[str]:
    return re.compile(alternatives if isinstance(alternatives, str) else "|".join(alternatives))


def plain(text: str) -> str:
    return text.replace("İ", "i").lower().replace("’", "'").replace("\u064b", "")


def announces(title: str) -> bool:
    """Whether a title might be that of a refusal."""
    if not 0 < len(title) < 120:
        return False
    text = plain(title)
    return _named(text) is not None or any(pattern(each.statement).search(text) for each in REFUSALS)


def refusal_in(version: Version, own: list[Block], watch: Watch) -> PageError | None:
    """`own` is the page without its boilerplate."""
    prose = [block for block in own if _is_prose(block) and not block.collapsed]
    if version.format in ("json", "xml"):
        prose = [block for block in prose if _ERROR_FIELD.search(f"{block.section} {block.column}")]
    size = weight(prose)
    if size <= TERSE and _has_challenge(version, size):
        return refusals.BOT_WALL.error()
    texts = [plain(block.text) for block in prose]
    headlines = _headlines(version, prose) + texts[: len(texts) <= 3]
    named = set(map(_named, headlines))
    has_list = len(own) - len(prose) > _MANY_LINKS
    for refusal in REFUSALS:
        said = pattern(refusal.statement).search
        announced = refusal in named or any(map(said, headlines))
        if not announced and (size > SHORT or has_list):
            continue
        stating = [block for block, text in zip(prose, texts, strict=True) if _states(refusal, text)]
        if announced and stating:
            found = (
                size <= SHORT or (refusal in named and _is_first_word(refusal, headlines)) or len(stating) > 1
            )
        elif stating:
            found = _is_main_statement(stating, prose)
        else:
            found = refusal in named and size <= TERSE and _is_unopposed(refusal, version, prose, has_list)
        if found and _is_meant(refusal, version, texts, bool(stating), watch):
            return refusal.error()
    return None


def error_text_in(version: Version, own: list[Block], *, usurps: bool) -> PageError | None:
    """A refusal in words that no list has."""
    prose = [block for block in own if _is_prose(block) and not block.collapsed]
    if not prose or version.format not in ("html", "text") or weight(prose) > ERROR_TEXT:
        return None
    if len(own) - len(prose) > _MANY_LINKS or sum(block.kind in ("item", "cell") for block in prose) > 4:
        return None
    texts = [plain(block.text) for block in prose]
    # An error page may carry the site's name above its own headline.
    headline = texts[len(texts) > 1 and _is_site_name(texts[0], version)]
    bare = version.format == "html" and len(version.blocks) - len(prose) <= 1
    is_error_text = signs.is_error_text(headline, texts, usurps=usurps, bare=bare)
    return refusals.SERVER_ERROR.error() if is_error_text else None


def is_default_page(version: Version) -> bool:
    """A server's own welcome can be as long as an article, but an article's title says more."""
    return bool(pattern(refusals.DEFAULT_TITLE).fullmatch(plain(version.title or "")))


def _states(refusal: Refusal, text: str) -> bool:
    """A sentence such as "If something went wrong with your order…" states nothing."""
    found = pattern(refusal.statement).search(text)
    return found is not None and not _SUPPOSING.search(text, 0, found.start())


def _is_site_name(text: str, version: Version) -> bool:
    return text.replace(" ", "") in version.url.split("/")[2] or bool(
        re.fullmatch(r"[\w.-]+\.[a-z]{2,}", text)
    )


def _headlines(version: Version, prose: Sequence[Block]) -> list[str]:
    headings = [block for block in prose if block.kind == "heading"]
    titles = [block for block in headings if block.element is not None and block.element.tag == "h1"]
    texts = [version.title or "", *(block.text for block in (*titles[:2], *headings[:2]))]
    return [plain(text) for text in dict.fromkeys(texts) if 0 < len(text) < 120]


def _named(title: str) -> Refusal | None:
    """The refusal that a whole part of a title names. Other parts may be the site's name, or an apology."""
    parts = [part.strip(" -¡¿") for part in (title, *_TITLE_BREAK.split(title))]
    for part in parts[:]:
        if code := _STATUS_CODE.fullmatch(part):  # "404 error" is one, "404 main street" is not
            parts.append(code[1] or (code[2] if code[3] in ("error", "错误", "hatası") else code[3]))
    return next((each for each in REFUSALS if any(map(pattern(each.headline).fullmatch, parts))), None)


def _is_first_word(refusal: Refusal, headlines: list[str]) -> bool:
    """An article names an error and goes on: "404 Not Found: what it means and how to mend it"."""
    return any(_named(text) is refusal and len(text) < 45 for text in headlines)


def _is_main_statement(stating: list[Block], prose: list[Block]) -> bool:
    """Whether the statement is what the page has to say, and not a remark beside a form or a list."""
    return 3 * weight(stating) >= weight(prose) or (len(prose) <= 6 and stating[0] in prose[:2])


def _is_unopposed(refusal: Refusal, version: Version, prose: list[Block], has_list: bool) -> bool:
    """A page of figures or items under the title "Maintenance" or "Error" is about that."""
    if refusal is refusals.NOT_FOUND:
        return True
    if refusal is not refusals.LOGIN and sum(block.kind in ("item", "cell") for block in prose) > 3:
        return False
    return not has_list or _named(plain(version.title or "")) is refusal


def _is_meant(refusal: Refusal, version: Version, texts: list[str], stated: bool, watch: Watch) -> bool:
    """The same words have honest uses."""
    title = plain(version.title or "")
    text = " ".join([title, *texts])
    fields = [] if version.tree is None else list(version.tree.iter("input", "textarea"))
    if refusal is refusals.LOGIN:
        has_form = any(each.get("type") in ("password", "email") for each in fields)
        return (stated or has_form) and not _LOGIN_ADDRESS.search(watch.url.split("/", 3)[-1])
    if refusal is refusals.MAINTENANCE:
        if pattern(refusals.STATUS_PAGE).search(re.sub(r"(?:our|the) status page|status updates", "", text)):
            return False
        if not stated and signs.has_subject(" ".join(texts)):
            return False
        return stated or len(texts) < 2 or bool(pattern(refusals.APOLOGY).search(text))
    if refusal is refusals.SERVER_ERROR:
        return not re.search("operational|incidents|uptime|resolved", text)
    if refusal is refusals.BOT_WALL and _named(title) is not refusal:  # a contact form may have a CAPTCHA
        return not any(each.tag == "textarea" and "captcha" not in each.get("name", "") for each in fields)
    return True


def _has_challenge(version: Version, size: int) -> bool:
    if version.tree is None:
        return False
    marks = (
        f"{each.get('id')} {each.get('class')} {each.get('src')}"
        for each in version.tree.iter("script", "iframe", "div", "form")
    )
    text = " ".join(marks).lower()
    if pattern(refusals.CHALLENGE).search(text):
        return True
    # A CAPTCHA that guards no form guards the page.
    has_fields = any(
        each.get("type") not in ("hidden", "submit") for each in version.tree.iter("input", "textarea")
    )
    return size <= 120 and not has_fields and bool(pattern(refusals.CAPTCHA).search(text))
