"""Why a check gave no page, for someone who does not know HTTP.

This only words a reason, and decides nothing. A reason that has no row here is shown as it is.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from watcher.model.pages import Page

_RETRIES = "watcher keeps trying."
_OPERATOR = "Whoever runs watcher can change that."
# The first that fits is taken: a reason's key phrase, what happened, and what to do.
_WORDINGS = (
    ("asked for a rest", "The site asked for a rest", "watcher waits, and then tries again by itself."),
    ("is blocked here", "This site is blocked in watcher", _OPERATOR),
    ("forbids it", "The site asks robots to stay away from this page", "watcher respects that."),
    ("is a private address", "The address leads into a private network", _OPERATOR),
    ("the proxy ", "watcher cannot get through its proxy", "Tell whoever runs watcher."),
    ("cannot be resolved", "No site of this name can be found", "Check the address for a typing mistake."),
    (r"\bTLS\b", "No secure connection to the site can be made", "Its certificate may be at fault."),
    (r"\(timeout\)", "The site takes too long to answer", _RETRIES),
    ("connection (was refused|failed)|hung up|is not HTTP", "The site does not answer", _RETRIES),
    ("cut off", "Only a part of the page arrived", _RETRIES),
    (
        r"HTTP 40[13]\b|(bot wall|access-denied notice|login form) stands in",
        "The site does not let watcher see this page",
        "It may need a login, or turn robots away.",
    ),
    (
        r"HTTP 4(04|10)\b|not-found notice|parked domain",
        "The page is no longer at this address",
        "If it has moved, change the watch’s address.",
    ),
    (r"HTTP 5\d\d\b|notice stands in", "The site is out of order", _RETRIES),
    (
        "set render = true",
        "The page is empty until its scripts have run",
        "Among the watch’s options, tick “Load the page in a browser”.",
    ),
    (
        "selector .*matches nothing",
        "The part that is watched is not on the page",
        "Among the watch’s options, change or clear “Watch only”.",
    ),
    ("no price was found", "No price can be found on the page", "Try the product’s own page."),
    ("the body is empty", "The site sent an empty page", _RETRIES),
    (r"\(max_redirects\)", "The site sends watcher round in circles", "It may need cookies or a login."),
    (r"\(max_(body|html)_mb\)", "The page is larger than watcher’s limit", _OPERATOR),
)


@dataclass(frozen=True, slots=True)
class Trouble:
    what: str
    advice: str = ""
    reason: str = ""  # as the check gave it, unless `what` is that already


def trouble(page: Page) -> Trouble | None:
    failed = page.result in ("failed", "blocked", "deferred")
    return plainly(page.reason or str(page.result)) if failed else None


def plainly(reason: str) -> Trouble:
    for phrase, what, advice in _WORDINGS:
        if re.search(phrase, reason):
            return Trouble(what, advice, reason)
    return Trouble(reason)
