"""Why an edit does not count. These words are what the user reads."""

from enum import StrEnum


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
    QUIET = "in a `quiet` place"
    TOO_SMALL = "below min_change"
    NO_TRIGGER = "no trigger matched"
    NOT_ASKED = "not among `only`"
