"""Why a check gave no page, for someone who does not know HTTP.

A failure whose code has no row here is shown by its reason.
"""

from __future__ import annotations

from dataclasses import dataclass

from watcher.errors import FailureCode
from watcher.model.pages import FAILED, Page

_RETRIES = "watcher keeps trying."
_OPERATOR = "Whoever runs watcher can change that."
# What happened, and what to do.
_WORDINGS: dict[FailureCode | None, tuple[str, str]] = {
    "rest": ("The site asked for a rest", "watcher waits, and then tries again by itself."),
    "blocked": ("This site is blocked in watcher", _OPERATOR),
    "robots": ("The site asks robots to stay away from this page", "watcher respects that."),
    "private": ("The address leads into a private network", _OPERATOR),
    "proxy": ("watcher cannot get through its proxy", "Tell whoever runs watcher."),
    "offline": ("watcher can reach no site", "Check the network of the machine that it runs on."),
    "dns": ("No site of this name can be found", "Check the address for a typing mistake."),
    "tls": ("No secure connection to the site can be made", "Its certificate may be at fault."),
    "timeout": ("The site takes too long to answer", _RETRIES),
    "connection": ("The site does not answer", _RETRIES),
    "cut_off": ("Only a part of the page arrived", _RETRIES),
    "denied": ("The site does not let watcher see this page", "It may need a login, or turn robots away."),
    "gone": ("The page is no longer at this address", "If it has moved, change the watch’s address."),
    "server": ("The site is out of order", _RETRIES),
    "needs_render": (
        "The page is empty until its scripts have run",
        "Among the watch’s options, tick “Load the page in a browser”.",
    ),
    "no_match": (
        "The part that is watched is not on the page",
        "Among the watch’s options, change or clear “Watch only”.",
    ),
    "no_price": ("No price can be found on the page", "Try the product’s own page."),
    "empty": ("The site sent an empty page", _RETRIES),
    "redirects": ("The site sends watcher round in circles", "It may need cookies or a login."),
    "too_large": ("The page is larger than watcher’s limit", _OPERATOR),
}


@dataclass(frozen=True, slots=True)
class Failure:
    what: str
    advice: str = ""
    reason: str = ""  # as the check gave it, unless `what` is that already


def failure(page: Page) -> Failure | None:
    failed = page.result in FAILED
    return explain(page.reason or str(page.result), page.code) if failed else None


def explain(reason: str, code: FailureCode | None) -> Failure:
    return Failure(*_WORDINGS[code], reason) if code in _WORDINGS else Failure(reason)
