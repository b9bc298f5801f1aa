"""Labelled edits: from real pairs of snapshots, made in real pages, and in generated pages."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

from lxml.etree import Comment, tostring
from lxml.etree import _Element as Element

from watcher.diff.blocks import diff
from watcher.documents.classifier.model import IRRELEVANT, MAIN
from watcher.documents.html.read import read_html
from watcher.documents.listing import Listing
from watcher.documents.read import read_document
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.watch import Limits, Watch
from watcher.noise import guards
from watcher.noise.evidence import Case, add_scores
from watcher.noise.judge import open_cases
from watcher.noise.wording import Features
from watcher.training.corpus import read_page, read_saved, read_snapshots, site_of
from watcher.training.judge import boxes, lists
from watcher.training.judge.lines import CLOSE, OPEN, OR, sides
from watcher.training.judge.markup import MARK, Site
from watcher.training.judge.pages import data_file, selection
from watcher.training.judge.pages import page as generated_page
from watcher.training.judge.writer import Filler
from watcher.training.labels import Truth, label_blocks
from watcher.words.senses import steady

_MOST_A_PAIR = 40  # examples of each label
_URL, _UTF8 = "https://example.com/", "text/html; charset=utf-8"
_PLANTED = "data-planted"
_CHOICES = re.compile(f"[{OPEN}{OR}{CLOSE}]")  # icon fonts use these characters too
_Part = Callable[[Site], str]
_OWN_LISTS: tuple[_Part, ...] = (lists.resources, partial(lists.cards, own=True))
_BELOW = (*_OWN_LISTS, *_OWN_LISTS, lists.table, boxes.teasers, boxes.teasers, boxes.advert)
_AROUND = {"nav", "contentinfo", "footer", "cookies"}
_BESIDE = {"aside", "sidebar", "banner", "header", "menu", "advert", "promo", "teaser", "sharing", "widget"}
_TRIALS = 10  # edits in one page
_TEXTS = ("article", "documentation")  # on other types of page, what is no main text may well matter


@dataclass(frozen=True, slots=True)
class Example:
    source: str  # "pairs", "pages", "planted" or "generated"
    site: str
    pair: str
    label: str  # of the pair: "same", "changed", or "" where nobody has judged it as a whole
    is_noise: bool | None
    guarded: bool
    features: Features
    text: str
    by_words: bool = False  # it would be noise wherever it stood


def from_pairs(folder: Path) -> list[Example]:
    about, versions = json.loads((folder / "pairs.json").read_bytes()), read_snapshots(folder)
    found: list[Example] = []
    past: set[str] = set()
    for number, pair in enumerate(about["pairs"]):
        old, new = versions[pair["old"]], versions[pair["new"]]
        if pair["label"] == "wall" or old is None or new is None:
            continue
        cases = _cases(old, new, past)
        past |= {case.words.text for case in cases}
        labels = [_by_lines(case, pair) for case in cases]
        found += _examples("pairs", about["family"], f"{folder.name}/{number}", pair["label"], cases, labels)
    return found


def from_page(path: Path, truth: Truth, filler: Filler) -> list[Example]:
    """Edits of several kinds, in the page's main text and outside it."""
    try:
        new = read_page(path, truth.url)
    except PageError:
        return []
    random, page, classes = Random(path.name), Listing(new), label_blocks(new.blocks, truth)
    is_text = truth.type in _TEXTS or truth.text is None

    def label(index: int) -> bool | None:
        # Beside a text, what nothing marks as boilerplate may still matter to its reader.
        regions = {name for name, box in page.regions(index).items() if page.side_score(box) > 0.5}
        is_beside = regions & _BESIDE or (page.main and index not in page.main and new.blocks[index].linked)
        if classes[index] == IRRELEVANT and (
            regions & _AROUND or (is_text and is_beside and not _opens(page, index))
        ):
            return True
        return (
            False
            if classes[index] == MAIN and steady(new.blocks[index].text) == new.blocks[index].text
            else None
        )

    blocks, labels = dict(enumerate(new.blocks)), dict[int, bool]()
    for of_class in (MAIN, IRRELEVANT):
        indexes = [index for index in page.everything if classes[index] == of_class]
        for index in random.sample(indexes, min(len(indexes), _TRIALS // 2)):
            if index in labels or index not in blocks or (verdict := label(index)) is None:
                continue
            card, way = page.card_at.get(index), random.random()
            touched = card.blocks if card and way < 0.5 else range(index, index + 1)
            labels |= dict.fromkeys(touched, verdict)
            if way < 0.5:
                blocks = {k: block for k, block in blocks.items() if k not in touched}
            else:
                blocks[index] = replace(blocks[index], text=_reworded(blocks[index].text, new, random))
    old = replace(new, blocks=tuple(blocks.values()))
    is_reversed = random.random() < 0.2
    cases = _cases(new, old) if is_reversed else _cases(old, new)
    places = (case.change.old if is_reversed else case.change.new for case in cases)
    verdicts = [labels.get(side[0]) if side else None for side in places]
    site, name = site_of(truth.url) or path.name, path.name
    found = _examples("pages", site, name, "", cases, verdicts)
    main = [block.element for block, kind in zip(new.blocks, classes, strict=True) if kind == MAIN]
    cases = _planted(new, [element for element in main if element is not None], Site(name, filler))
    return found + _examples("planted", site, name, "", cases, [_by_mark(case) for case in cases])


def _planted(version: Version, main: list[Element], site: Site) -> list[Case]:
    """Generated boxes in real surroundings, which the block classifier scores as it would real ones."""
    body = None if version.tree is None else version.tree.find("body")
    if body is None or not main:
        return []
    inside: tuple[_Part, ...] = (*(boxes.news_line, boxes.noise_line) * 4, boxes.advert)
    places = [(site.random.choice(main), part) for part in inside]
    places += [
        (main[-1], site.random.choice(_BELOW)),
        (main[-1], boxes.chapter),
        (site.random.choice((*body[:1], main[0])), boxes.notice),
        *((last, boxes.notice) for last in body[-1:] if site.chance(0.5)),
    ]
    for number, (element, _) in enumerate(places):
        if element.tag not in ("body", "html", "td", "th"):
            element.addnext(Comment(f"planted {number}"))
    parts = [f"<div {_PLANTED}>{part(site)}</div>" for _, part in places]
    text = re.sub(
        r"<!--planted (\d+)-->",
        lambda found: parts[int(found[1])],
        _CHOICES.sub("", tostring(body, encoding="unicode", method="html")),
    )
    old, new = (read_saved(side.encode(errors="replace"), version.url) for side in sides(text))
    cases = _cases(old, new) if old and new else []
    return [
        case
        for case in cases
        if any(each.get(_PLANTED) is not None for each in case.page.ancestry(case.index))
    ]


def from_seed(seed: int, filler: Filler) -> list[Example]:
    """A whole page; or a selection or a data file, where only words tell what a line is."""
    site = Site(seed, filler)
    if seed % 10 == 0:
        was, now, noisy = data_file(site)
        old, new = (
            read_document(Snapshot(_URL, text.encode()), Watch(_URL), Limits()) for text in (was, now)
        )
        cases = _cases(old, new)
        labels = [case.page.blocks[case.index].column in noisy for case in cases]
    else:
        is_selected = seed % 10 <= 2
        texts = sides(selection(site) if is_selected else generated_page(site))
        old, new = (read_html(Snapshot(_URL, text.encode(), _UTF8), Watch(_URL), Limits()) for text in texts)
        cases = _cases(old, new, select=is_selected)
        labels = [_by_mark(case) for case in cases]
    for case, is_noise in zip(cases, labels, strict=True):
        case.features["returns"] = site.chance(0.25 if is_noise else 0.08)
    return _examples("generated", f"seed {seed}", str(seed), "", cases, labels)


def _cases(old: Version, new: Version, past: set[str] | None = None, *, select: bool = False) -> list[Case]:
    was, now = Listing(old), Listing(new)
    cases = open_cases(diff(was, now), was, now, Watch(new.url, select=("body",) * select), past or ())
    add_scores(cases)
    return cases


def _examples(
    source: str, site: str, pair: str, label: str, cases: list[Case], labels: Sequence[bool | None]
) -> list[Example]:
    found = []
    for verdict in (True, False, None) if label else (True, False):
        own = [case for case, is_noise in zip(cases, labels, strict=True) if is_noise is verdict]
        for case in Random(pair).sample(own, min(len(own), _MOST_A_PAIR)):
            guarded = guards.is_own_fact(case) or guards.warns(case)
            text = f"{case.words.before[:150]} → {case.words.after[:150]}"
            by_words = bool(verdict) and (case.features["in_data"] or "words" in "".join(_marks(case)))
            found.append(
                Example(source, site, pair, label, verdict, guarded, case.features, text, bool(by_words))
            )
    return found


def _by_lines(case: Case, pair: dict[str, list[str] | str]) -> bool | None:
    """Whether the pair's labelled lines, which match blocks only loosely, call the edit noise."""
    if pair["label"] == "same":
        return True
    texts = [_letters(text) for text in (case.words.before, case.words.after) if text]

    def matches(lines: list[str] | str) -> bool:
        wanted = filter(None, map(_letters, lines))
        return any(
            line == text or (min(len(line), len(text)) > 20 and (text[:60] in line or line[:60] in text))
            for line in wanted
            for text in texts
        )

    is_content, is_noise = matches(pair["content"]), matches(pair["noise"])
    return None if is_content == is_noise else is_noise


def _by_mark(case: Case) -> bool:
    """Whether the edit is in a box marked as noise. A field's mark does not hold for its whole item."""
    change, card = case.change, case.change.card
    is_retitled = (
        card
        and change.op == "changed"
        and not all(card.title in side for side in (case.words.before, case.words.after))
    )
    return any("field" not in mark or not (change.whole or is_retitled) for mark in _marks(case))


def _marks(case: Case) -> list[str]:
    card = case.change.card if case.change.whole else None
    start = card.element if card else case.page.blocks[case.index].element
    line = () if start is None else (start, *start.iterancestors())
    return [mark for each in line if (mark := each.get(MARK)) is not None]


def _opens(page: Listing, index: int) -> bool:
    """Whether a block stands right by the title, where a date or a notice may matter."""
    return any(abs(index - title) <= 3 for title in page.titles[:2])


def _reworded(text: str, version: Version, random: Random) -> str:
    if re.search(r"\d", text) and random.random() < 0.7:
        return re.sub(r"\d+", lambda number: str(int(number[0][:9]) + random.randint(1, 9)), text, count=1)
    words = text.split(" ")
    words[random.randrange(len(words))] = random.choice(random.choice(version.blocks).text.split(" "))
    return " ".join(words)


def _letters(text: str) -> str:
    return "".join(re.findall(r"\w", text)).casefold()
