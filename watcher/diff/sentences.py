"""Sentences, in any script."""

from __future__ import annotations

import re

LONGEST = 1200  # characters; text without full stops (Thai, logs) is cut so that an edit stays readable

_END = re.compile(r"""[.!?…؟۔।॥։።။។][”’"'»)\]]{0,3} |[。！？；][”’」』）]{0,3}(?![。！？]) ?""")
_ABBREVIATION = re.compile(
    "mr|mrs|ms|dr|prof|st|no|nos|nr|art|sec|fig|vs|inc|ltd|co|corp|approx|ca|cf|vol|p|pp|tel|rs"
    "|jan|feb|mar|apr|aug|sep|sept|oct|nov|dec|abs|bzw|ggf|inkl|zzgl|vgl|str|mme|mlle|av|sr|sra|núm|pág"
    "|dhr|mevr|bijv|blz|doç|sok|cad|mah|md"
)
_NUMBERING = re.compile(r"[(§]?\s?(?:[\d.]{1,12}|[ivxIVX]{1,5})")
_ORDINAL = re.compile(
    r"\d{1,2}\. (?:Jan|Feb|Mär|Apr|Mai|Jun|Jul|Aug|Sep|Okt|Nov|Dez)"
    r"(?:uar|ruar|z|il|i|ust|tember|ober|ember)?\b"
)
_PAUSE = re.compile(r"[ ，、,;]")


def split(text: str) -> list[str]:
    """The sentences of a text. Nothing but the spaces between them is lost."""
    sentences = []
    start = 0
    for end in _END.finditer(text):
        if _ends_here(text, start, end):
            sentences.append(text[start : end.end()].rstrip())
            start = end.end()
    if start < len(text):
        sentences.append(text[start:])
    if len(text) <= LONGEST:
        return sentences
    return [part for sentence in sentences for part in _cut(sentence)]


def _ends_here(text: str, start: int, end: re.Match[str]) -> bool:
    if end[0][0] != ".":
        return True
    if text[end.end() : end.end() + 1].islower():
        return False
    stop = end.start()
    word = text[max(start, stop - 12) : stop].rpartition(" ")[2].lstrip("(")
    if _ABBREVIATION.fullmatch(word.lower()) or (word[-1:].isalpha() and word[-2:-1] in ("", ".")):
        return False
    return not (_NUMBERING.fullmatch(text, start, stop) or _ORDINAL.match(text, stop - len(word)))


def _cut(sentence: str) -> list[str]:
    """A long sentence in parts, cut where its content decides, so that an insertion moves no other."""
    if len(sentence) <= LONGEST:
        return [sentence]
    parts = []
    start = 0
    for pause in _PAUSE.finditer(sentence):
        end = pause.end()
        if end - start < 60 or sentence[end : end + 1].isdigit():
            continue
        if end - start > LONGEST or sum(map(ord, sentence[end - 8 : end])) % 31 == 0:
            parts.append(sentence[start:end].strip())
            start = end
    return [part for part in (*parts, sentence[start:].strip()) if part]
