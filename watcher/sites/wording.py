"""What a list says about itself. The words are under `[lists]` in the language files."""

import re

from watcher.words.phrases import Wording

ARROWS = " \u00a0\u200c«»‹›<>←→⟵⟶◀▶◄►❮❯|[]().…-–"
LONGEST_PAGING_WORD = 32
_LONGEST_POSITION = 80
_NOUN = r"(?:<page>|<unit>|\d+)"


def _wording(expression: str) -> Wording:
    return Wording("lists", expression, re.IGNORECASE)


# "Older posts", "Go to last page". The two groups tell the direction.
PAGING = _wording(rf"(?:go to )?(?:{_NOUN} )?(?:(<next>)|(<previous>)|<ends>)(?: {_NOUN}){{0,2}}")
PAGE_LABEL = _wording(rf"{_NOUN} \d+|第 ?\d+ ?[页頁]|\d+ ?[-–] ?\d+")  # "Page 3", "21–40"
ONWARD = _wording(r"\b<next>\b")
FRACTION = _wording(r"\d+ ?(?:/|<of>) ?\d+")  # "2 of 7"
TO_THE_REST = _wording(r"\b<all>\b|更多")  # "All news"
NOTHING_YET = _wording(r"\b<empty>\b|\b<none>\b.*\b<yet>\b|暂无")  # "No vacancies at the moment"
GROUP_HEADING = _wording(r"\w|.{0,24}\d.{0,12}|<today>")  # a letter or a date above some entries
# A number that is no price, date or duration
COUNT = Wording("lists", r"(?<![\w$€£.,])\d{1,9}\b(?![.,:/]\d| ?(?:[%$€£]|<measure>s?\b))")
# "Notices (41)", "We have 41 open tenders". One of the two groups is the number.
TOTAL = _wording(r"\D{1,40} \((\d{1,9})\)|(?:[^\W\d]+:? ){0,3}(\d{1,9}) (?:\w+ )?(?:\w+ <found>|<things>)\W*")
BADGE = _wording(r"^\W*<new>\W* | \W*<new>\W*$")  # "NEW:" before a title, or "(new)" after it
_POSITION = _wording(
    r"\b<page>:? ?\d+|^(\d+) ?/ ?\1$|第 ?\d+(?:/\d+)? ?[页頁]|共 ?\d+ ?[页頁条]"
    r"|\d+ ?(?:-|–|<to>) ?\d+ <of> \d+|^\W*(?:\w+:? ){0,2}\d[\d,.]* <results>(?: <found>)?\W*$"
)


def is_paging_word(text: str) -> bool:
    """Whether a text is no more than "Next", "« Newer posts" or the like."""
    return len(text) <= LONGEST_PAGING_WORD and bool(PAGING.fullmatch(text.strip(ARROWS).lower()))


def states_position(text: str) -> bool:
    """Whether a text is one such as "Page 2 of 7" or "63 results"."""
    return len(text) <= _LONGEST_POSITION and bool(_POSITION.search(text))
