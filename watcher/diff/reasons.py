"""Why an edit does not count. These words are what the user reads."""

from __future__ import annotations

from enum import StrEnum

_BY_RULE = "quiet rule"


class Reason(StrEnum):
    # What differs
    CLOCK = "clock"
    RELATIVE_TIME = "relative time"
    COUNTER = "counter"
    TOKEN = "request id"
    COPYRIGHT = "copyright year"
    SPACING = "spacing only"
    ORDER = "order only"
    ROLLED_OFF = "dropped off the list"
    DUPLICATE = "repeated text"
    BADGE = "badge"
    LIST = "the list's count, filter or pager"
    RETURNED = "listed before"
    ROTATES = "differs at every request"

    # Where it stands
    MENU = "menu"
    HEADER = "page header"
    FOOTER = "footer"
    SIDEBAR = "sidebar"
    COOKIES = "cookie banner"
    ADVERT = "advert"
    TEASER = "teaser"
    SHARING = "share widget"
    WIDGET = "widget"
    TEMPLATE = "site template"
    OUTSIDE = "outside the content"

    # The user's conditions
    TOO_SMALL = "below min_change"
    NO_TRIGGER = "no trigger matched"
    NOT_ASKED = "not among `only`"

    @classmethod
    def by_rule(cls, name: str) -> Reason:
        """A reason that names one of the user's `quiet` rules, which no list could hold ahead."""
        reason = str.__new__(cls, text := f"{_BY_RULE} “{name}”")
        reason._name_, reason._value_ = "BY_RULE", text
        return reason


def is_by_rule(reason: str) -> bool:
    return reason.startswith(_BY_RULE)
