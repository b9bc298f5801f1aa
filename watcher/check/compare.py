"""Comparing what was read with the page's stored versions. It gathers all that the decision needs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from watcher import tuning
from watcher.check.flapping import brings_new_item
from watcher.errors import DamagedError, PageError
from watcher.model.comparison import Comparison, PageDiff
from watcher.model.content import Version
from watcher.model.events import Edit, counted
from watcher.model.pages import Check
from watcher.noise.error_pages.cut_off import is_cut_off
from watcher.noise.error_pages.detect import error_page, vanished
from watcher.prices.alerts import compare_offers
from watcher.prices.losses import check_whole
from watcher.reading import readable
from watcher.store import prices, versions
from watcher.workspace import Workspace

Differ = Callable[[Version, Version], PageDiff]


def stored(workspace: Workspace, check: Check, number: int | None) -> Version | None:
    """One of the page's versions under today's rules. Raises DamagedError."""
    if number is None:
        return None
    load = versions.get_baseline if number == check.page.version else versions.get_snapshot
    with workspace.database.read() as connection:
        snapshot = load(connection, check.page.id, number)
    tuning.for_parsing(len(snapshot.body) if snapshot else 0)
    return readable(snapshot, check.watch, workspace.settings.limits)


def if_whole(workspace: Workspace, check: Check, number: int | None) -> Version | None:
    """As `stored`, but None for a damaged version."""
    with suppress(DamagedError):
        return stored(workspace, check, number)
    return None


def next_version(workspace: Workspace, check: Check) -> Comparison:
    with workspace.database.read() as connection:
        return Comparison(versions.next_number(connection, check.page.id))


def compare_page(
    workspace: Workspace,
    check: Check,
    old: Version | None,
    new: Version | None,
    differ: Differ,
    past: Sequence[Edit],
    *,
    confirming: bool,
) -> Comparison:
    """Compare `new` with the stored versions. It is None where the page is known to read as it did.

    `past` has the edits of the last few versions.
    """
    watch, page = check.watch, check.page
    if new is None or (old and old.fingerprint == new.fingerprint):
        comparison = Comparison(old=old)
    elif old and is_cut_off(old, new):
        reason = "the page is cut off: it stops in the middle, with no </html>"
        return Comparison(error=PageError(reason, "cut_off"))
    elif watch.kind != "price" and (error := error_page(new, old, watch)):
        return Comparison(error=error)
    elif old is None:
        return next_version(workspace, check)
    elif watch.kind == "price":
        return _compare_offers(workspace, check, old, new)
    elif not confirming and vanished(old, new):
        return Comparison(to_confirm={})
    else:
        comparison = replace(next_version(workspace, check), old=old, diff=differ(old, new))
    news = counted(comparison.diff.edits)
    may_be_back = news and page.flips.other_version and not brings_new_item(news, past)
    if new and may_be_back and (other := if_whole(workspace, check, page.flips.other_version)):
        is_back = other.fingerprint == new.fingerprint or not counted(differ(other, new).edits)
        comparison = replace(comparison, is_back=is_back)
    # Small steps add up, and after flapping the reader knows only the text last alerted.
    if page.alerted_version != page.version and (page.flips.damped or (news and watch.min_change)):
        alerted, current = (
            if_whole(workspace, check, page.alerted_version),
            new or if_whole(workspace, check, page.version),
        )
        if alerted and current:
            comparison = replace(comparison, alerted=alerted, since_alerted=differ(alerted, current).edits)
    return comparison


def _compare_offers(workspace: Workspace, check: Check, old: Version, new: Version) -> Comparison:
    try:
        check_whole(old.offers, new.offers, check.watch)
    except PageError as error:
        return Comparison(error=error)
    with workspace.database.read() as connection:
        alerted = prices.alerted_offers(connection, check.page.id)
    edits, notices = compare_offers(old.offers, new.offers, check.watch, alerted=alerted)
    return replace(next_version(workspace, check), old=old, diff=PageDiff(edits), price_notices=notices)
