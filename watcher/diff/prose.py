"""Running text and lists, compared sentence by sentence."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from watcher.diff import order, sentences
from watcher.diff.align import differences
from watcher.diff.change import Change, Documents, differing
from watcher.diff.pairing import ALIKE, Pairing
from watcher.diff.reasons import Reason
from watcher.documents.outline import Outline
from watcher.words.senses import steady

# "1 2" is not "12", but any other space may be lost where lines are joined.
_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_STEADIED = 400_000  # characters that differ; beyond it, sentences are aligned by their exact text
_MOVES_STUDIED = 3000  # in a page shuffled more than this, the further moves simply count


@dataclass(slots=True, eq=False)
class Piece:
    """A sentence."""

    text: str
    documents: Documents
    block: int
    key: tuple[str, Documents]  # equal for sentences that differ only in a clock or a counter
    position: float = 0.0


@dataclass(slots=True)
class Passage:
    """A place where the blocks differ."""

    old: Sequence[int]
    new: Sequence[int]
    position: int  # where it starts among the new blocks


def squeezed(text: str) -> str:
    """The text without spaces, but for those between digits."""
    return _SPACE.sub("", text)


def compare_prose(old: Outline, new: Outline, passages: list[Passage]) -> list[Change]:
    changes: list[Change] = []
    gaps: list[tuple[list[Piece], list[Piece]]] = []
    size = sum(len(new.blocks[j].text) for passage in passages for j in passage.new)
    size += sum(len(old.blocks[i].text) for passage in passages for i in passage.old)
    key = steady if size <= _STEADIED else str
    for passage in passages:
        was, now = _pieces(old, passage.old, key), _pieces(new, passage.new, key)
        i = j = 0
        for gone, come in [
            *differences([piece.key for piece in was], [piece.key for piece in now]),
            (range(len(was), len(was)), range(len(now), len(now))),
        ]:
            for a, b in zip(was[i : gone.start], now[j : come.start], strict=True):
                changes += _differing(a, b)
            i, j = gone.stop, come.stop
            start = now[come.start].block if come.start < len(now) else passage.position + len(passage.new)
            for piece in was[gone.start : i]:
                piece.position = start - 0.5
            gaps.append(_without_rejoined(was[gone.start : i], now[come.start : j]))
    moves = _moves(gaps)
    settled: set[Piece] = set()
    for a, b in moves[:_MOVES_STUDIED]:
        if order.is_ordered(new, b.block) or _within_paragraph(old, a, new, b):
            changes.append(_moved(a, b, None))
        elif order.changed_context(old, a.block, new, b.block):
            continue  # if it took another's place, that reads better as a replacement
        else:
            changes += _differing(a, b) or [_moved(a, b, Reason.ORDER)]
        settled |= {a, b}
    pairing = Pairing()
    movers = {piece for move in moves for piece in move}
    for was, now in gaps:
        was, now = ([piece for piece in side if piece not in settled] for side in (was, now))
        for a, b in _replacements(was, now, old, new, movers, pairing):
            changes += _differing(a, b)
            settled |= {a, b}
    for a, b in moves:
        if a not in settled and b not in settled:
            changes.append(_moved(a, b, None))
            settled |= {a, b}
    for was, now in gaps:
        changes += [
            Change("removed", a.text, None, (a.block,), (), a.position) for a in was if a not in settled
        ]
        changes += [Change("added", None, b.text, (), (b.block,), b.block) for b in now if b not in settled]
    return changes


def _pieces(page: Outline, indexes: Sequence[int], key: Callable[[str], str]) -> list[Piece]:
    pieces = []
    for index in indexes:
        block = page.blocks[index]
        is_whole = block.kind in ("heading", "option", "code")
        texts = [block.text] if is_whole else sentences.split(block.text) or [""]
        for text, documents in zip(texts, _share_out(block.documents, texts), strict=True):
            pieces.append(Piece(text, documents, index, (key(text), documents)))
    return pieces


def _share_out(documents: Documents, texts: list[str]) -> list[Documents]:
    """Give each link to the sentence that has its words."""
    if len(texts) == 1 or not documents:
        return [documents] * len(texts)
    shares: list[list[tuple[str, str]]] = [[] for _ in texts]
    at = 0
    for document in documents:
        at = next((k for k in range(at, min(len(texts), at + 50)) if document[0] in texts[k]), at)
        shares[at].append(document)
    return [tuple(share) for share in shares]


def _without_rejoined(was: list[Piece], now: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """Drop the runs that spell the same on both sides, and were only broken in other places."""
    if not was or not now:
        return was, now
    old, new = [squeezed(piece.text) for piece in was], [squeezed(piece.text) for piece in now]
    starts: defaultdict[str, deque[int]] = defaultdict(deque)
    for j, text in enumerate(new):
        starts[text[:1]].append(j)
    dropped: set[Piece] = set()
    i = floor = 0
    while i < len(old):
        candidates = starts[old[i][:1]]
        while candidates and candidates[0] < floor:
            candidates.popleft()
        for n in range(min(len(candidates), 12)):
            j = candidates[n]
            if end := _common_run(old, i, new, j):
                a, b = was[i : end[0]], now[j : end[1]]
                if len(a) + len(b) > 2 and _same_words(a, b):
                    dropped.update(a, b)
                    i, floor = end[0] - 1, end[1]
                    break
        i += 1
    return [piece for piece in was if piece not in dropped], [piece for piece in now if piece not in dropped]


def _common_run(old: list[str], i: int, new: list[str], j: int) -> tuple[int, int] | None:
    """Where both sides next break in the same place, if they agree until then."""
    a, b = old[i], new[j]
    limit = i + j + 400
    while a != b:
        if i + j > limit:
            return None
        if a.startswith(b) and j + 1 < len(new):
            j += 1
            a, b = a[len(b) :].lstrip(), new[j]
        elif b.startswith(a) and i + 1 < len(old):
            i += 1
            a, b = old[i], b[len(a) :].lstrip()
        else:
            return None
    return i + 1, j + 1


def _same_words(was: list[Piece], now: list[Piece]) -> bool:
    before, after = (squeezed(" ".join(piece.text for piece in side)) for side in (was, now))
    files = [{url for piece in side for _, url in piece.documents} for side in (was, now)]
    return before == after and files[0] == files[1]


def _moves(gaps: list[tuple[list[Piece], list[Piece]]]) -> list[tuple[Piece, Piece]]:
    gone: defaultdict[object, deque[Piece]] = defaultdict(deque)
    for was, _ in gaps:
        for piece in was:
            gone[piece.key].append(piece)
    return [(gone[piece.key].popleft(), piece) for _, now in gaps for piece in now if gone.get(piece.key)]


def _within_paragraph(old: Outline, a: Piece, new: Outline, b: Piece) -> bool:
    """Whether a paragraph's sentences were reordered, which only a writer does."""
    before, after = old.blocks[a.block].text, new.blocks[b.block].text
    if len(before) != len(after) or before == after or len(before) > 5000 or new.blocks[b.block].linked:
        return False
    return sorted(sentences.split(before)) == sorted(sentences.split(after))


def _replacements(
    was: list[Piece], now: list[Piece], old: Outline, new: Outline, movers: set[Piece], pairing: Pairing
) -> list[tuple[Piece, Piece]]:
    if len(was) == len(now) == 1:
        a, b = was[0], now[0]
        same_kind = old.blocks[a.block].kind == new.blocks[b.block].kind
        same_link = old.blocks[a.block].link == new.blocks[b.block].link
        if same_kind and same_link and (a in movers) == (b in movers):
            return [(a, b)]
    was, now = ([piece for piece in side if piece not in movers] for side in (was, now))
    alone = len(was) == len(now) == 1
    pairs = pairing.pairs([piece.text for piece in was], [piece.text for piece in now], ALIKE)
    return [
        (was[i], now[j])
        for i, j in pairs
        if alone or was[i].text == now[j].text or not _other_item(old, was[i], new, now[j])
    ]


def _other_item(old: Outline, a: Piece, new: Outline, b: Piece) -> bool:
    """Whether two short texts link to different pages, and so are different items however alike."""
    before, after = old.blocks[a.block].link, new.blocks[b.block].link
    return bool(before and after) and before != after and len(b.text) < 200


def _differing(a: Piece, b: Piece) -> list[Change]:
    return differing(a.text, b.text, a.documents, b.documents, a.block, b.block)


def _moved(a: Piece, b: Piece, reason: Reason | None) -> Change:
    return Change("moved", a.text, b.text, (a.block,), (b.block,), b.block, reason=reason)
