"""What a box is, by what it holds."""

from __future__ import annotations

import re
from itertools import islice

from lxml.etree import _Element as Element

from watcher.noise import wording
from watcher.noise.outline import Outline

_OVERLAY = re.compile(
    r"banner|bar\b|notice|pop|dialog|modal|overlay|consent|sdk|cmp|window|message", re.IGNORECASE
)
_BANNER = re.compile(r"(?:cookies?|consent|gdpr).?(?:banner|bar\b|pop)", re.IGNORECASE)
_SHARER = re.compile(r"/(?:sharer?|intent|shareArticle)\b")
_WORDS = re.compile(r"[^\W\d_]+")


def says(page: Outline, blocks: range, words: re.Pattern[str]) -> bool:
    return any(words.search(page.blocks[index].text[:600]) for index in blocks[:20])


def has_controls(element: Element) -> bool:
    return next(element.iter("button", "input", "iframe"), None) is not None


def has_title(page: Outline, blocks: range) -> bool:
    return any(title in blocks for title in page.titles[:3])


def is_chapter(page: Outline, element: Element, blocks: range) -> bool:
    """A policy names its chapters for their subjects: "Advertising", "Sharing", "Copyright"."""
    heading = page.blocks[blocks.start]
    if heading.kind != "heading" or (len(blocks) > 1 and page.link_share(blocks) > 0.3):
        return False
    words = _WORDS.findall(element.get("id", "").lower())
    if words and all(word in heading.text.lower() for word in words):
        return not has_controls(element) or page.size(blocks) > 600
    return (
        any(page.blocks[index].text[-1] in ".。" for index in blocks[:20])
        and not wording.ADVERT_LABEL.fullmatch(element.get("class", ""))
        and page.amid_content(blocks.start)
        and not (heading.link or wording.ADVERT_LABEL.fullmatch(heading.text) or has_controls(element))
    )


def is_small_print(page: Outline, blocks: range) -> bool:
    """A sentence or two below the content, such as "Prices exclude VAT.", and nothing of a site's footer."""
    texts = [block.text for block in page.blocks[blocks.start : blocks.stop][:4]]
    is_prose = all(text[-1] in ".。" and not wording.COPYRIGHT_LINE.search(text) for text in texts)
    return len(blocks) <= 3 and is_prose and page.link_share(blocks) < 0.3


def is_share_widget(page: Outline, element: Element, blocks: range) -> bool:
    """Rules on social media name the same networks, but in sentences, or under a heading of their own."""
    if page.size(blocks) >= 600:
        return False
    if any(_SHARER.search(each.get("href", "")) for each in islice(element.iter("a"), 12)):
        return True
    held = page.blocks[blocks.start : blocks.stop]
    first, links = held[0], page.link_share(blocks)
    if not has_controls(element):
        is_sentence = first.text[-1] in ".。" or (first.text.count(" ") > 6 and not first.link)
        is_titled = first.kind == "heading" and len(held) > 1 and not wording.SHARING.search(first.text)
        if (is_sentence and not links) or (is_titled and links < 0.3 and page.amid_content(blocks.start)):
            return False
    counts = all(len(block.text) < 8 for block in held) and "count" in element.get("class", "")
    return counts or any(wording.SHARING.search(block.text) for block in held)


def is_link_collection(page: Outline, blocks: range) -> bool:
    """A plan that is marked "recommended" has one link. A box of teasers has one for each."""
    held = page.blocks[blocks.start : blocks.stop]
    if any(block.documents for block in held):
        return False
    links = [block.link for block in held if block.link]
    return page.link_share(blocks) >= 0.6 or (len(set(links)) >= 2 and 2 * len(links) >= len(held))


def is_cookie_banner(page: Outline, element: Element, blocks: range, by_name: bool) -> bool:
    """A cookie policy is content. A banner floats over the page, or asks for a click."""
    if page.main is not None and element in page.main.iterancestors():
        return False
    if not says(page, blocks, wording.CONSENT if by_name else wording.COOKIES):
        return False
    dialog = any(
        each.tag == "dialog" or each.get("role") in ("dialog", "alertdialog")
        for each in islice(element.iter("*"), 12)
    )
    if dialog and by_name:
        return True
    if 2 * page.size(blocks) > page.size(page.everything) and (not page.titles or has_title(page, blocks)):
        return dialog and asks_consent(page, blocks)
    if has_title(page, blocks) and page.size(blocks) > 1000:
        return False
    if dialog or asks_consent(page, blocks):
        return True
    names = f"{element.get('id', '')} {element.get('class', '')}"
    has_button = next(element.iter("button"), None) is not None
    is_apart = page.main is not None and not page.in_main(blocks.start)
    if by_name and (_BANNER.search(names) or (has_button and is_apart)):
        return page.size(blocks) < 1000
    return bool(_OVERLAY.search(names)) and not page.amid_content(blocks.start) and page.size(blocks) < 1000


def asks_consent(page: Outline, blocks: range) -> bool:
    """In a policy, a link may well say "Accept"; it takes a button there."""
    links_ask = not page.amid_content(blocks.start)
    return any(
        len(block.text) < 40
        and block.element is not None
        and (
            "button" in (block.element.tag, block.element.get("role"))
            or (block.linked and (links_ask or " " not in block.text))
        )
        and wording.CONSENT_BUTTON.match(block.text)
        for block in page.blocks[blocks.start : blocks.stop]
    )


def is_teaser_box(page: Outline, blocks: range, *, by_name: bool) -> bool:
    """A box that says what it is, on a page that has something else to say."""
    if len(blocks) > 80 or has_title(page, blocks) or not _has_other_prose(page, blocks):
        return False
    first, *rest = page.blocks[blocks.start : blocks.stop]
    if not rest or not wording.is_teaser_heading(first.text) or any(block.documents for block in rest):
        return False
    if not all(block.link for block in rest if block.kind == "heading"):
        return False
    if is_link_collection(page, blocks[1:]):
        return True
    # With no links, it may be the features of the plan that is "most popular".
    are_names = all(len(block.text) < 80 and block.text[-1] not in ".。" for block in rest)
    is_listing = by_name or all(block.kind == "item" for block in rest)
    return are_names and is_listing and not wording.ENDORSEMENT.fullmatch(first.text)


def is_lone_teaser(page: Outline, index: int, element: Element) -> bool:
    """Many sites call each entry of their news a "teaser". One by itself points away from the page."""
    name = element.get("class", "")
    if name not in ("teaser", "promo") or page.classes[name] > 1:
        return False
    blocks = page.span(index, element)
    return is_link_collection(page, blocks) and _has_other_prose(page, blocks)


def _has_other_prose(page: Outline, blocks: range) -> bool:
    around = page.everything
    if page.main is not None and page.main in page.line(blocks.start):
        around = page.span(blocks.start, page.main)
    return page.unlinked(around) - page.unlinked(blocks) > 80
