"""The few edits that count whatever the judge says."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from watcher.diff.change import Change
from watcher.documents.html.selectors import find_elements
from watcher.documents.outline import Outline
from watcher.documents.text import normalise
from watcher.noise.evidence import Case
from watcher.words.senses import FIGURE
from watcher.words.vocabulary import Sense

_BOILERPLATE = (
    "advert",
    "promo",
    "teaser",
    "cookies",
    "footer",
    "contentinfo",
    "nav",
    "filter",
    "carousel",
    "dialog",
)
_LONGEST_BARE = 80  # characters of a selection that is just a figure with its label


def is_own_fact(case: Case) -> bool:
    """Whether an edit is to the page's own price, stock, deadline, limit or files, and not an advert's."""
    words, features = case.words, case.features
    is_figure = words.replaces(FIGURE) and not words.senses & (Sense.AGE | Sense.DAY)
    is_price = is_figure and words.near(1) & Sense.MONEY and not words.only(Sense.TIME | Sense.DATE)
    is_stock = words.senses & Sense.STATUS or (
        is_figure and words.near(2) & Sense.STATUS and not words.near(1) & Sense.COUNTER
    )
    is_deadline = (
        is_figure and words.all_senses & Sense.DEADLINE and not words.all_senses & (Sense.CLOCK | Sense.DATED)
    )
    is_deadline = (
        is_deadline
        and words.near(2) & (Sense.DATE | Sense.MONTH | Sense.TIME)
        and not features["odd_seconds"]
    )
    is_limit = is_figure and words.near(1) & Sense.LIMIT and not words.near(1) & Sense.COUNTER
    if case.change.op == "added" and case.page.blocks[case.index].documents and features.get("in_main") == 1:
        return True
    if case.change.op != "changed" or not (
        is_price or is_deadline or is_limit or (is_stock and len(words.text) < 60)
    ):
        return False
    is_own_list = (
        features.get("kind_rank") == 1 and features["list_to_prose"] > 0.5 and features.get("in_main") != 0
    )
    is_linked = features.get("own_link") or features["link_share"] > 0.5
    return (is_own_list or not is_linked) and not _is_boilerplate(case)


def warns(case: Case) -> bool:
    """Whether an edit is prose in a box named as a notice, where a closure or a recall is put."""
    words, features = case.words, case.features
    is_technical = words.all_senses & (Sense.CONSENT | Sense.FILLER | Sense.PROMPT) or features.get(
        "collapsed"
    )
    is_notice = (
        features.get("in_notice", 0) > 0.5
        and features["link_share"] < 0.5
        and features["differing_plain"] >= 20
    )
    return is_notice and not is_technical and not _is_boilerplate(case)


def _is_boilerplate(case: Case) -> bool:
    features = case.features
    return bool(features.get("heading_teaser")) or any(
        features.get(f"in_{name}", 0) > 0.5 for name in _BOILERPLATE
    )


class Selected:
    """The places that selectors name in one version."""

    def __init__(self, page: Outline, selectors: Sequence[str]) -> None:
        tree = page.version.tree if page.version.format == "html" else None
        self._page, self._phrases = page, defaultdict[object, list[str]](list)
        self._elements = {
            e for s in selectors if tree is not None and s[0] != "$" for e in find_elements(tree, s)
        }
        for element in self._elements:
            if len(element) < 10:
                text = normalise("".join(map(str, element.itertext())))
                for holder in islice(element.iterancestors(), 4):
                    self._phrases[holder].append(text)

    def holds(self, index: int, other_side: str | None) -> bool:
        """A block is inside such a place, or such a place is a phrase of the block that has changed."""
        block = self._page.blocks[index]
        if not self._elements.isdisjoint(self._page.ancestry(index)):
            return True
        phrases = self._phrases.get(block.element, ())
        return any(phrase and phrase in block.text and phrase not in (other_side or "") for phrase in phrases)

    def outside(self, indexes: Sequence[int], text: str | None) -> str:
        """What is left of these blocks' text without such places."""
        if text is None or all(
            not self._elements.isdisjoint(self._page.ancestry(index)) for index in indexes
        ):
            return ""
        for phrase in (
            each for index in indexes for each in self._phrases.get(self._page.blocks[index].element, ())
        ):
            text = text.replace(phrase, "", 1).strip()
        return text

    def is_bare(self, change: Change) -> bool:
        """Whether a clock or counter is itself what was selected, and not a detail of something larger."""
        page = self._page
        if not change.new or (block := page.blocks[change.new[0]]).element is None:
            return bool(change.new) and (
                block.kind != "field" or len(page.blocks) == 1 or block.column is None
            )
        holder = next(
            (each for each in page.ancestry(change.new[0]) if each in self._elements), block.element
        )
        return page.size(page.span(holder)) <= _LONGEST_BARE
