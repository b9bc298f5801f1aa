"""The features of a reply that may be an error page: the little that it says, and what it has replaced."""

import re
from collections.abc import Sequence
from functools import reduce
from operator import or_

from watcher.documents.outline import Outline
from watcher.documents.regions import AROUND, regions_of
from watcher.model.content import Block, Version
from watcher.noise.wording import Features
from watcher.words.senses import senses_of, signs_in
from watcher.words.vocabulary import Sense, Sign

MOST = 2400  # bytes of its own prose; anything longer is a page, whatever it is about
CAUSES = (
    Sign.CHALLENGE,
    Sign.BUSY,
    Sign.DENIED,
    Sign.PARKED,
    Sign.WORKS,
    Sign.MISSING,
    Sign.LOGIN,
    Sign.TROUBLE,
)
ANY_CAUSE = reduce(or_, CAUSES, 0)
_SIGNS = [(sign.name.lower(), sign.value) for sign in Sign]
_MOST_READ = 12  # blocks
_STATUS_CODE = re.compile(r"(?<![\w.,])(?:40[0-8]|410|429|451|50[0-49]|52\d)(?![\w%]|[.,]\d)")
_ERROR_FIELD = re.compile("err|message|detail", re.IGNORECASE)


class Remains:
    """What a reply says by itself: without the site's menus, or the lines that the page had before."""

    def __init__(self, page: Outline, old: Outline | None) -> None:
        self.page, self.old = page, old
        self.former = own_blocks(old) if old else []
        known = {block.text for block in self.former if block.kind != "heading"}
        self.own = [
            block for block in own_blocks(page, MOST + 2 * weight(self.former)) if block.text not in known
        ]
        title = signs_in(page.version.title or "")
        if any(bits & Sign.PARKED for bits in title) and sum(map(bool, title)) > 0.75 * len(title):
            del self.own[3:]  # a server's own welcome can be as long as an article
        self.prose = [block for block in self.own if _is_prose(block) and not block.collapsed]
        if page.version.format in ("json", "xml"):
            self.prose = [each for each in self.prose if _ERROR_FIELD.search(f"{each.section} {each.column}")]

    @property
    def kept(self) -> float:
        """The share of the page's former text that is still there."""
        sizes = [
            (len(each.text), each.text in self.page.texts) for each in self.former if each.kind != "heading"
        ]
        return sum(size for size, stays in sizes if stays) / (sum(size for size, _ in sizes) + 20)

    def features(self) -> Features:
        version, prose = self.page.version, self.prose
        was = {block.text for block in self.former if block.kind == "heading"}
        texts = [block.text for block in prose[:_MOST_READ] if block.text not in was]
        headings = [block.text for block in prose if block.kind == "heading" and block.text not in was][:2]
        is_retitled = not self.old or self.old.version.title != version.title
        title = (version.title or "") * is_retitled
        said = reduce(or_, map(senses_of, texts), 0)
        found: Features = {
            "weight": weight(prose),
            "page_weight": weight(self.page.blocks),
            "blocks": len(prose),
            "links": len(self.own) - len(prose),
            "rows": sum(block.kind in ("item", "cell", "field") for block in prose),
            "headings": len(headings),
            "boilerplate": len(self.page.blocks) - len(self.own),
            "status_code": max(
                ((4 / (len(each) + 1)) for each in (title, *texts) if _STATUS_CODE.search(each)), default=0
            ),
            "consent": sum(bool(senses_of(text) & Sense.CONSENT) for text in texts) / (len(texts) or 1),
            "says_money": bool(said & Sense.MONEY),
            "says_day": bool(said & (Sense.DATE | Sense.MONTH | Sense.WEEKDAY)),
            "says_code": bool(said & (Sense.CODE | Sense.REQUEST)),
            "placeholders": sum("{{" in text for text in texts),
        }
        for name, part in (("title", [title]), ("headline", headings or texts[:1]), ("text", texts)):
            found |= _sign_features(name, part)
        if self.old:
            found |= {
                "kept": self.kept,
                "kept_heading": any(block.text in was for block in prose[:2]),
                "shrunk_to": weight(self.own) / (weight(self.former) + 1),
                "retitled": is_retitled,
            }
        return found | markup_features(version)


def markup_features(version: Version) -> Features:
    tree = version.tree if version.format == "html" else None
    elements = (
        []
        if tree is None
        else list(tree.iter("script", "iframe", "div", "form", "input", "textarea", "button"))
    )
    named = [(each, regions_of(each)) for each in elements]
    sources = " ".join(each.get("src", "") for each in elements).lower()
    fields = [each.get("type", "text") for each in elements if each.tag in ("input", "textarea")]
    return {
        "scripts": any(each.tag == "script" for each in elements),
        "captcha": any("captcha" in names for _, names in named) or "captcha" in sources,
        "password": "password" in fields,
        "fields": min(3, sum(kind not in ("hidden", "submit", "search") for kind in fields)),
        "consent_buttons": sum(
            bool(senses_of(each.text or "") & Sense.CONSENT) for each in elements if each.tag == "button"
        ),
        "unfilled": any(
            "mount" in names and not any(str(text).strip() for text in each.itertext())
            for each, names in named
        ),
    }


def _sign_features(part: str, texts: Sequence[str]) -> Features:
    lines = [signs_in(text) for text in texts]
    words = [bits for line in lines for bits in line]
    listed = list(filter(None, words))
    found: Features = {
        f"{part}_{name}": min(3, len([bits for bits in listed if bits & sign])) for name, sign in _SIGNS
    }
    telling = [reduce(or_, line, 0) & ~Sign.SUBJECT for line in lines]
    return found | {
        f"{part}_signs": reduce(or_, telling, 0).bit_count(),
        f"{part}_causes": (reduce(or_, telling, 0) & ANY_CAUSE).bit_count(),
        f"{part}_site_at_fault": any(bits & ANY_CAUSE and bits & Sign.WEB for bits in telling),
        f"{part}_share": sum(bool(bits & ~Sign.SUBJECT) for bits in listed) / (len(words) or 1),
    }


def weight(blocks: Sequence[Block]) -> int:
    """The length of the blocks' prose in bytes, so that dense scripts weigh as much as others."""
    return sum(len(block.text.encode()) for block in blocks if _is_prose(block))


def _is_prose(block: Block) -> bool:
    return not block.link or block.linked < len(block.text) - 25


def own_blocks(page: Outline, enough: float = float("inf")) -> list[Block]:
    """The blocks outside the menus, banners and footers. An error may have its title in a header."""
    own: list[Block] = []
    index = so_far = 0
    while index < len(page.blocks) and so_far <= enough:
        boxes = (page.span(box) for name, box in page.regions(index).items() if name in AROUND)
        # A wrapper takes the name of what it makes room for.
        ends = [box.stop for box in boxes if not _holds_the_content(page, box)]
        if ends and index not in page.titles[:3]:
            index = next((title for title in page.titles[:3] if index < title < max(ends)), max(ends))
        else:
            own.append(page.blocks[index])
            so_far += weight(own[-1:])
            index += 1
    return own


def _holds_the_content(page: Outline, box: range) -> bool:
    if page.main:
        return box.start <= page.main.start and page.main.stop <= box.stop
    is_most = 2 * page.size(box) > page.length and page.link_share(box) < 0.5
    return is_most and (not page.titles or page.titles[0] in box)
