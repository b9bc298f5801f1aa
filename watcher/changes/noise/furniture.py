"""The parts of a page that are there whatever it says: menus, banners, teasers and the like."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from watcher.changes.noise import wording
from watcher.changes.noise.names import floats, landmark, named
from watcher.changes.noise.outline import Outline
from watcher.changes.reasons import Reason

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_OVERLAY = re.compile(
    r"banner|bar\b|notice|pop|dialog|modal|overlay|consent|sdk|cmp|window|message", re.IGNORECASE
)
_SECTIONING = ("article", "section", "main", "li", "blockquote", "figure", "details", "td")
_WORDS = re.compile(r"[^\W\d_]+")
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
    stated, names, floating = landmark(element), named(element), floats(element)
    if not stated and not names and not floating:
        return _by_contents(page, index, element)
    blocks = page.span(index, element)
    if (Reason.COOKIES in names or floating) and _is_cookie_banner(
        page, element, blocks, Reason.COOKIES in names
    ):
        return Furniture(Reason.COOKIES, element, blocks, True)
    if Reason.TEASER in names and _is_teaser_box(page, blocks, by_name=True):
        return Furniture(Reason.TEASER, element, blocks, True)
    if _holds_the_content(page, index, element, blocks):
        return None
    if not stated and not floating and _is_chapter(page, element, blocks):
        return _by_contents(page, index, element)
    if floating and page.size(blocks) < 1000 and _says(page, blocks, wording.PROMPT):
        return Furniture(Reason.WIDGET, element, blocks, True)
    if stated and not _bears_out(stated, page, index, element, blocks, stated=True):
        stated = None
    for reason in names:
        more_telling = stated is None or reason not in (stated, Reason.SIDEBAR, Reason.HEADER)
        if more_telling and _bears_out(reason, page, index, element, blocks):
            within = _by_contents(page, index, element) if reason is Reason.SIDEBAR else None
            return within or Furniture(reason, element, blocks, stated is not None)
    landmarked = Furniture(stated, element, blocks, True) if stated else None
    return _by_contents(page, index, element) or landmarked


def _is_chapter(page: Outline, element: Element, blocks: range) -> bool:
    """A policy names its chapters for their subjects: "Advertising", "Sharing", "Copyright"."""
    heading = page.blocks[blocks.start]
    if heading.kind != "heading" or (len(blocks) > 1 and page.link_share(blocks) > 0.3):
        return False
    words = _WORDS.findall(element.get("id", "").lower())
    if words and all(word in heading.text.lower() for word in words):
        return not _has_controls(element) or page.size(blocks) > 600
    return (
        any(page.blocks[index].text[-1] in ".。" for index in blocks[:20])
        and page.amid_content(blocks.start)
        and not (heading.link or wording.ADVERT_LABEL.fullmatch(heading.text) or _has_controls(element))
    )


def _has_controls(element: Element) -> bool:
    return next(element.iter("button", "input", "iframe"), None) is not None


def _says(page: Outline, blocks: range, words: re.Pattern[str]) -> bool:
    return any(words.search(page.blocks[index].text[:600]) for index in blocks[:20])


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
            # A restaurant's menu has no links.
            return (stated and not inside) or page.link_share(blocks) >= 0.6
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
            is_prose = not page.link_share(blocks) and texts[0][-1] in ".。" and not _has_controls(element)
            says = counts or any(map(wording.SHARING.search, texts))
            return page.size(blocks) < 600 and says and not is_prose
        case Reason.WIDGET:
            return (
                stated or not _has_title(page, blocks) or 5 * page.size(blocks) < page.size(page.everything)
            )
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


def _is_cookie_banner(page: Outline, element: Element, blocks: range, by_name: bool) -> bool:
    """A cookie policy is content. A banner floats over the page, or asks for a click."""
    if page.main is not None and element in page.main.iterancestors():
        return False
    if not _says(page, blocks, wording.CONSENT if by_name else wording.COOKIES):
        return False
    dialog = any(
        each.tag == "dialog" or each.get("role") in ("dialog", "alertdialog")
        for each in islice(element.iter("*"), 12)
    )
    if dialog and by_name:
        return True
    if 2 * page.size(blocks) > page.size(page.everything) and (not page.titles or _has_title(page, blocks)):
        return dialog and _asks_consent(page, blocks)
    if _has_title(page, blocks) and page.size(blocks) > 1000:
        return False
    if dialog or _asks_consent(page, blocks):
        return True
    names = f"{element.get('id', '')} {element.get('class', '')}"
    return bool(_OVERLAY.search(names)) and not page.amid_content(blocks.start) and page.size(blocks) < 1000


def _asks_consent(page: Outline, blocks: range) -> bool:
    """In a policy, a link may well say "Accept"; it takes a button there."""
    links_ask = not page.amid_content(blocks.start)
    return any(
        len(block.text) < 40
        and block.element is not None
        and ("button" in (block.element.tag, block.element.get("role")) or (block.linked and links_ask))
        and wording.CONSENT_BUTTON.match(block.text)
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
        if any(wording.COOKIES.search(block.text) for block in page.blocks[blocks.start : blocks.stop]):
            reason = Reason.COOKIES
    elif (
        len(blocks) <= 5 and wording.ADVERT_LABEL.fullmatch(first.text) and page.blocks[blocks.stop - 1].link
    ):
        reason = Reason.ADVERT
    elif _is_teaser_box(page, blocks, by_name=False):
        reason = Reason.TEASER
    if reason is None or (reason is Reason.ADVERT and _holds_the_content(page, index, element, blocks)):
        return None
    return Furniture(reason, element, blocks, True)


def _is_teaser_box(page: Outline, blocks: range, *, by_name: bool) -> bool:
    """A box that says what it is, on a page that has something else to say."""
    if len(blocks) > 80 or _has_title(page, blocks) or not _has_other_prose(page, blocks):
        return False
    first, *rest = page.blocks[blocks.start : blocks.stop]
    if not rest or not wording.is_teaser_heading(first.text) or any(block.documents for block in rest):
        return False
    if not all(block.link for block in rest if block.kind == "heading"):
        return False
    if _is_link_collection(page, blocks[1:]):
        return True
    # With no links, it may be the features of the plan that is "most popular".
    are_names = all(len(block.text) < 80 and block.text[-1] not in ".。" for block in rest)
    is_listing = by_name or all(block.kind == "item" for block in rest)
    return are_names and is_listing and not wording.ENDORSEMENT.fullmatch(first.text)


def _has_other_prose(page: Outline, blocks: range) -> bool:
    around = page.everything
    if page.main is not None and page.main in page.line(blocks.start):
        around = page.span(blocks.start, page.main)
    return page.unlinked(around) - page.unlinked(blocks) > 80
