"""The parts of a page that are there whatever it says: menus, banners, teasers and the like."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from lxml.etree import _Element as Element

from watcher.diff.reasons import Reason
from watcher.noise import boxes, wording
from watcher.noise.names import floats, landmark, named
from watcher.noise.outline import Outline

_SECTIONING = ("article", "section", "main", "li", "blockquote", "figure", "details", "td")
_DEEPEST = 60  # ancestors that are looked at, from each end


@dataclass(frozen=True, slots=True)
class Boilerplate:
    reason: Reason
    element: Element
    blocks: range
    stated: bool  # by a landmark or by unmistakable contents, and not merely suggested by a name


class Regions(Outline):
    """An outline that knows its boilerplate."""

    _known: dict[Element, Boilerplate | None] | None = None

    def boilerplate(self, index: int) -> list[Boilerplate]:
        """The boilerplate that a block stands in, outermost first."""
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


def _recognise(page: Outline, index: int, element: Element) -> Boilerplate | None:
    if element.tag in ("html", "body", "main") or element.get("role") == "main":
        return None
    if boxes.is_lone_teaser(page, index, element):
        return Boilerplate(Reason.TEASER, element, page.span(index, element), True)
    stated, names, floating = landmark(element), named(element), floats(element)
    if not stated and not names and not floating:
        return _by_contents(page, index, element)
    blocks = page.span(index, element)
    if (Reason.COOKIES in names or floating) and boxes.is_cookie_banner(
        page, element, blocks, Reason.COOKIES in names
    ):
        return Boilerplate(Reason.COOKIES, element, blocks, True)
    if Reason.TEASER in names and boxes.is_teaser_box(page, blocks, by_name=True):
        return Boilerplate(Reason.TEASER, element, blocks, True)
    if _holds_the_content(page, index, element, blocks):
        return None
    if not stated and not floating and boxes.is_chapter(page, element, blocks):
        return _by_contents(page, index, element)
    if floating and page.size(blocks) < 1000 and boxes.says(page, blocks, wording.PROMPT):
        return Boilerplate(Reason.WIDGET, element, blocks, True)
    if stated and not _bears_out(stated, page, index, element, blocks, stated=True):
        stated = None
    for reason in names:
        more_telling = stated is None or reason not in (stated, Reason.SIDEBAR, Reason.HEADER)
        if more_telling and _bears_out(reason, page, index, element, blocks):
            within = _by_contents(page, index, element) if reason is Reason.SIDEBAR else None
            return within or Boilerplate(reason, element, blocks, stated is not None)
    landmarked = Boilerplate(stated, element, blocks, True) if stated else None
    return _by_contents(page, index, element) or landmarked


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
            return boxes.is_link_collection(page, blocks) and not boxes.has_title(page, blocks)
        case Reason.ADVERT:
            return (
                page.size(blocks) < 600
                and not boxes.has_title(page, blocks)
                and not _is_listed(page, index, element)
            )
        case Reason.SHARING:
            return boxes.is_share_widget(page, element, blocks)
        case Reason.WIDGET:
            if len(blocks) > 2 and page.amid_content(index) and not (stated or boxes.has_controls(element)):
                return not boxes.is_link_collection(page, blocks)  # the issues of a newsletter
            return (
                stated
                or not boxes.has_title(page, blocks)
                or 5 * page.size(blocks) < page.size(page.everything)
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


def _is_listed(page: Outline, index: int, element: Element) -> bool:
    """On a page of classified or job ads, the ads are the content."""
    parent = element.getparent()
    if parent is None:
        return False
    return sum(Reason.ADVERT in named(each) for each in islice(parent.iterchildren("*"), 12)) >= 3


def _by_contents(page: Outline, index: int, element: Element) -> Boilerplate | None:
    """Where names are hashes or styles, a small box still gives itself away by its words."""
    if element.tag not in ("div", "section", "aside", "form"):
        return None
    blocks = page.span(index, element)
    if not 1 < len(blocks) <= 80 or boxes.has_title(page, blocks):
        return None
    first = page.blocks[blocks.start]
    reason = None
    if len(blocks) <= 10 and page.size(blocks) < 1200 and boxes.asks_consent(page, blocks):
        if any(wording.COOKIES.search(block.text) for block in page.blocks[blocks.start : blocks.stop]):
            reason = Reason.COOKIES
    elif (
        len(blocks) <= 5 and wording.ADVERT_LABEL.fullmatch(first.text) and page.blocks[blocks.stop - 1].link
    ):
        reason = Reason.ADVERT
    elif boxes.is_teaser_box(page, blocks, by_name=False):
        reason = Reason.TEASER
    if reason is None or (reason is Reason.ADVERT and _holds_the_content(page, index, element, blocks)):
        return None
    return Boilerplate(reason, element, blocks, True)
