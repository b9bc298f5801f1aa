"""The reason that is shown for an edit which the judge takes for noise: the plainest evidence that it had."""

from lxml.etree import _Element as Element

from watcher.diff.reasons import Reason
from watcher.noise.evidence import Case
from watcher.noise.wording import WHEN
from watcher.words.senses import senses_of
from watcher.words.vocabulary import Sense

# The most telling first
_BY_REGION = {
    "cookies": Reason.COOKIES,
    **dict.fromkeys(("advert", "promo"), Reason.ADVERT),
    "teaser": Reason.TEASER,
    "sharing": Reason.SHARING,
    "filter": Reason.LIST,
    "widget": Reason.WIDGET,
    **dict.fromkeys(("contentinfo", "footer"), Reason.FOOTER),
    **dict.fromkeys(("nav", "menu"), Reason.MENU),
    "dialog": Reason.WIDGET,
    **dict.fromkeys(("banner", "header"), Reason.HEADER),
    **dict.fromkeys(("aside", "sidebar"), Reason.SIDEBAR),
}
_BY_SENSE = {
    Sense.CONSENT: Reason.COOKIES,
    Sense.ADVERT: Reason.ADVERT,
    Sense.TEASER: Reason.TEASER,
    Sense.SHARING: Reason.SHARING,
    Sense.RESULTS: Reason.LIST,
}


def explain(case: Case) -> tuple[Reason, Element | None]:
    """The reason for an edit that is noise, and the box that a rule would name."""
    if reason := _by_words(case):
        return reason, None
    page, features = case.page, case.features
    if not case.is_placed:
        return Reason.WIDGET, None
    regions = {
        name: box for name, box in page.regions(case.index).items() if features.get(f"in_{name}", 0) > 0.4
    }
    named = next(((reason, regions[name]) for name, reason in _BY_REGION.items() if name in regions), None)
    if named and named[0] is not Reason.SIDEBAR:
        return named
    for sense, reason in _BY_SENSE.items():
        if features[f"heading_{sense.name.lower()}"] or features[f"box_{sense.name.lower()}"]:
            return reason, named and named[1]
    if features["counts_turnover"] or features["ends_in_count"]:
        return Reason.LIST, None
    if case.change.card and not case.change.whole and not named:
        return Reason.COUNTER if case.words.only(Sense.NUMBER) else Reason.BADGE, None
    return named or (Reason.WIDGET if features["in_main"] == 1 else Reason.OUTSIDE, None)


def _by_words(case: Case) -> Reason | None:
    words, features = case.words, case.features
    said = words.all_senses | senses_of(case.label)
    if case.change.whole or features["differing_not_when"] > 24:
        return Reason.TOKEN if words.only(Sense.CODE) else None
    if words.senses & (Sense.AGE | Sense.DAY):
        return Reason.RELATIVE_TIME
    if said & Sense.RIGHTS and features["years"]:
        return Reason.COPYRIGHT
    if words.senses & (Sense.TIME | Sense.GREETING):
        return Reason.CLOCK
    if words.senses & Sense.CODE or (said & Sense.REQUEST and words.senses & Sense.NUMBER):
        return Reason.TOKEN
    if words.senses & Sense.NUMBER and (said & (Sense.COUNTER | Sense.AUDIENCE) or features["named_counter"]):
        return Reason.COUNTER
    if words.only(WHEN) and (
        said & (Sense.CLOCK | Sense.DATE | Sense.MONTH | Sense.TIME | Sense.UNIT)
        or case.page.version.format != "html"
    ):
        return Reason.CLOCK
    return Reason.BADGE if words.senses & Sense.AUDIENCE else None
