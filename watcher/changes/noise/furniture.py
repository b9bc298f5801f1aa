"""The parts of a page that are there whatever it says: menus, banners, teasers and the like."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from watcher.changes.noise.names import landmark, named
from watcher.changes.noise.outline import Outline
from watcher.changes.reasons import Reason

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_COOKIE_TALK = re.compile(
    r"cookie|çerez|کوکی|\bconsent|\bpartners\b|traceurs|einwillig|toestemming|privacy|datenschutz",
    re.IGNORECASE,
)
_COOKIES = re.compile(r"cookie|çerez|کوکی", re.IGNORECASE)
_CONSENT_BUTTON = re.compile(
    r"(?:\w+ ){0,2}(?:accept|agree|allow|reject|decline|got it|ok\b|okay|understand|akzeptier|zustimm|einverstanden"
    r"|ablehn|verstanden|akkoord|toestaan|weiger|j['’]accepte|refuser|acept|rechaz|entendido|kabul|reddet|tamam"
    r"|anladım|قبول|پذیر|موافق|متوجه|باشه)|.{0,4}(?:接受|同意|拒绝|知道了)",
    re.IGNORECASE,
)
_OVERLAY = re.compile(
    r"banner|bar\b|notice|pop|dialog|modal|overlay|consent|sdk|cmp|window|message", re.IGNORECASE
)
_TEASER_HEADING = re.compile(
    r"related (?:articles?|posts?|stories|products?|news|content|reading|items|videos)|^related\W*$|you (?:may|might) (?:also )?(?:like|be int)"
    r"|for you\W*$|^recommended\W*$|recommended (?:articles|posts|products|reading|stories)|most (?:read|popular|viewed)|^trending"
    r"|popular (?:posts|articles|stories|now)|also (?:bought|viewed|read)|similar (?:articles|products|items|posts)"
    r"|read next|more (?:stories|from)\b|recently viewed|bought together"
    r"|ähnliche (?:artikel|beiträge|produkte)|auch (?:interess|gefallen)|meistgelesen|für (?:sie|dich) empfohlen|kauften auch"
    r"|empfehlungen für (?:sie|dich)|mehr zum thema|gerelateerde? (?:artikel|bericht|product)|lees ook|meest gelezen"
    r"|(?:aanbevolen|speciaal) voor (?:jou|u)|anderen bekeken|ook interessant"
    r"|(?:articles|produits) (?:similaires|liés|connexes)|lire aussi|aimerez aussi|les plus lus|pour vous\W*$|même sujet"
    r"|(?:artículos|productos|noticias) relacionad|te puede interesar|puede que te|más leíd|para ti\W*$"
    r"|ilgili (?:haber|yazı|ürün)|benzer (?:haber|yazı|ürün)|ilginizi çekebilir|çok okunan|sizin için|size özel|önerilen"
    r"|相关(?:文章|阅读|推荐|新闻|商品)|猜你喜欢|为[你您]推荐|推荐阅读|热门(?:文章|推荐)|関連記事"
    r"|(?:مطالب|اخبار|محصولات|مقالات) (?:مرتبط|مشابه|پیشنهادی)|پربازدید|برای شما",
    re.IGNORECASE,
)
_ADVERT_LABEL = re.compile(
    r"(?:ad|advertisement|sponsored(?: content| links?)?|anzeige|werbung|advertentie|gesponsord|publicité|sponsorisé"
    r"|publicidad|patrocinado|reklam|sponsorlu|广告|赞助|تبلیغات?|آگهی)\W*",
    re.IGNORECASE,
)
_SHARE_TALK = re.compile(
    r"facebook|twitter|linkedin|whatsapp|pinterest|instagram|telegram|tweet|\bshares\b(?<=\d shares)|share (?:this|on|via)|^share$"
    r"|follow|teilen|delen|partag|compart|paylaş|分享|微博|اشتراک",
    re.IGNORECASE,
)
_SECTIONING = ("article", "section", "main", "li", "blockquote", "figure", "details", "td")
_DEEPEST = 60  # ancestors that are looked at, from each end


@dataclass(frozen=True, slots=True)
class Furniture:
    reason: Reason
    element: Element
    blocks: range
    stated: bool  # by a landmark or by unmistakable contents, and not merely suggested by a name


class Furnished(Outline):
    """An outline that knows its furniture."""

    _known: dict[Element, Furniture | None] | None = None

    def furniture(self, index: int) -> list[Furniture]:
        """The furniture that a block stands in, outermost first."""
        if self._known is None:
            self._known = {}
        line = list(self.line(index))
        if len(line) > 2 * _DEEPEST:
            del line[_DEEPEST:-_DEEPEST]
        found = []
        for element in reversed(line):
            if element not in self._known:
                self._known[element] = _recognise(self, index, element)
            if piece := self._known[element]:
                found.append(piece)
        return found


def _recognise(page: Outline, index: int, element: Element) -> Furniture | None:
    if element.tag in ("html", "body", "main") or element.get("role") == "main":
        return None
    stated, names = landmark(element), named(element)
    if not stated and not names:
        return _by_contents(page, index, element)
    blocks = page.span(index, element)
    if (Reason.COOKIES in names or stated is Reason.WIDGET) and _is_cookie_banner(page, element, blocks):
        return Furniture(Reason.COOKIES, element, blocks, True)
    if _holds_the_content(page, index, element, blocks):
        return None
    for reason in names:
        if reason is not stated and _bears_out(reason, page, index, element, blocks):
            return Furniture(reason, element, blocks, stated is not None)
    if stated and _bears_out(stated, page, index, element, blocks, stated=True):
        return Furniture(stated, element, blocks, True)
    return _by_contents(page, index, element)


def _holds_the_content(page: Outline, index: int, element: Element, blocks: range) -> bool:
    """Wrappers take the names of what they make room for, and unclosed tags swallow whole pages."""
    if page.main is not None:
        if element in page.main.iterancestors():
            return True
        if page.main in page.line(index):
            return 2 * page.size(blocks) > page.size(page.span(index, page.main))
        if landmark(element):
            return False
    whole = page.everything
    if page.titles and landmark(element) and not any(title in blocks for title in page.titles):
        return False
    return 2 * page.size(blocks) > page.size(whole) and 2 * page.unlinked(blocks) >= page.unlinked(whole)


def _bears_out(
    reason: Reason, page: Outline, index: int, element: Element, blocks: range, *, stated: bool = False
) -> bool:
    """Whether an element holds what its name promises."""
    inside = page.in_main(index)
    match reason:
        case Reason.HEADER | Reason.FOOTER:
            if element.get("role") in ("banner", "contentinfo") and not inside:
                return True
            return element.tag not in ("tr", "th", "td", "thead", "tfoot") and _at_edge(
                reason, page, element, blocks
            )
        case Reason.MENU:
            return (stated and not inside) or page.link_share(
                blocks
            ) >= 0.6  # a restaurant's menu has no links
        case Reason.TEASER:
            return _is_link_collection(page, blocks) and not _has_title(page, blocks)
        case Reason.ADVERT:
            return (
                page.size(blocks) < 600
                and not _has_title(page, blocks)
                and not _is_listed(page, index, element)
            )
        case Reason.SHARING:
            texts = [block.text for block in page.blocks[blocks.start : blocks.stop]]
            counts = all(len(text) < 8 for text in texts) and "count" in element.get("class", "")
            return page.size(blocks) < 600 and (counts or any(map(_SHARE_TALK.search, texts)))
        case Reason.WIDGET:
            return not _has_title(page, blocks) or stated
        case Reason.COUNTER | Reason.CLOCK:
            return page.size(blocks) < 60
        case _:
            return reason is Reason.SIDEBAR


def _at_edge(reason: Reason, page: Outline, element: Element, blocks: range) -> bool:
    """The page's own header or footer, as against that of something on the page."""
    holders = {str(each.tag) for each in element.iterancestors(*_SECTIONING)}
    if holders - {"main", "section", "td"}:
        return False
    if reason is Reason.HEADER:
        before = range(blocks.start)
        above_title = not page.titles or blocks.start <= page.titles[-1]
        return (
            above_title
            and (page.link_share(blocks) > 0.5 or not holders)
            and (page.unlinked(before) < 400 or (page.main is not None and not holders))
        )
    if page.main is not None and not holders:
        return True
    after = range(blocks.stop, len(page.blocks))
    return page.unlinked(after) < 400 or (len(blocks) > 5 and page.link_share(blocks) > 0.3)


def _has_title(page: Outline, blocks: range) -> bool:
    return any(title in blocks for title in page.titles[:3])


def _is_listed(page: Outline, index: int, element: Element) -> bool:
    """On a page of classified or job ads, the ads are the content."""
    parent = element.getparent()
    if parent is None:
        return False
    return sum(Reason.ADVERT in named(each) for each in islice(parent.iterchildren("*"), 12)) >= 3


def _is_link_collection(page: Outline, blocks: range) -> bool:
    """A plan that is marked "recommended" has one link. A box of teasers has one for each."""
    held = page.blocks[blocks.start : blocks.stop]
    if any(block.documents for block in held):
        return False
    links = [block.link for block in held if block.link]
    return page.link_share(blocks) >= 0.6 or (len(set(links)) >= 2 and 2 * len(links) >= len(held))


def _is_cookie_banner(page: Outline, element: Element, blocks: range) -> bool:
    """A cookie policy is content. A banner floats over the page, or asks for a click."""
    if page.main is not None and element in page.main.iterancestors():
        return False
    held = page.blocks[blocks.start : blocks.stop]
    floats = landmark(element) is Reason.WIDGET or any(
        each.get("role") in ("dialog", "alertdialog") for each in islice(element.iter("div", "section"), 12)
    )
    if floats:
        return any(_COOKIE_TALK.search(block.text) for block in held[:20])
    if 2 * page.size(blocks) > page.size(page.everything) and (not page.titles or _has_title(page, blocks)):
        return False
    if _has_title(page, blocks) and page.size(blocks) > 1000:
        return False
    if _asks_consent(page, blocks):
        return True
    names = f"{element.get('id', '')} {element.get('class', '')}"
    talks = any(_COOKIE_TALK.search(block.text) for block in held[:20])
    return (
        talks and bool(_OVERLAY.search(names)) and not page.in_main(blocks.start) and page.size(blocks) < 1000
    )


def _asks_consent(page: Outline, blocks: range) -> bool:
    return any(
        len(block.text) < 40
        and block.element is not None
        and (block.element.tag == "button" or block.linked or block.element.get("role") == "button")
        and _CONSENT_BUTTON.match(block.text)
        for block in page.blocks[blocks.start : blocks.stop]
    )


def _by_contents(page: Outline, index: int, element: Element) -> Furniture | None:
    """Where names are hashes or styles, a small box still gives itself away by its words."""
    if element.tag not in ("div", "section", "aside", "form"):
        return None
    blocks = page.span(index, element)
    if not 1 < len(blocks) <= 80 or _has_title(page, blocks):
        return None
    first = page.blocks[blocks.start]
    reason = None
    if len(blocks) <= 10 and page.size(blocks) < 1200 and _asks_consent(page, blocks):
        if any(_COOKIES.search(block.text) for block in page.blocks[blocks.start : blocks.stop]):
            reason = Reason.COOKIES
    elif len(blocks) <= 5 and _ADVERT_LABEL.fullmatch(first.text) and page.blocks[blocks.stop - 1].link:
        reason = Reason.ADVERT
    elif is_teaser_heading(first.text) and _is_link_collection(page, blocks[1:]):
        later = page.blocks[blocks.start + 1 : blocks.stop]
        if all(block.link for block in later if block.kind == "heading"):
            reason = Reason.TEASER
    if reason is None or (reason is not Reason.COOKIES and _holds_the_content(page, index, element, blocks)):
        return None
    return Furniture(reason, element, blocks, True)


def is_teaser_heading(text: str) -> bool:
    return len(text) < 70 and bool(_TEASER_HEADING.search(text))
