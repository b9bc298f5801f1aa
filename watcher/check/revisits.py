"""When to look at a page again, for `every = "auto"`.

A page changes as a Poisson process. Its rate has a Gamma prior that is fitted over the pages of its site,
so the wait for its next change is Pareto. For a given number of fetches, the mean delay to detection is
least when each page gets them in proportion to the square root of its rate.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

DAY = 86400.0
_HALF_LIFE = 365 * DAY  # of evidence: pages go through busy and quiet years
_SHAPES = (0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0)
# Changes, and seconds watched, of imagined pages that steady a fit over few real ones.
_PSEUDO_PAGES = ((1.0, DAY), (1.0, 7 * DAY), (0.0, 7 * DAY))
# The budget is a ceiling. However much is left, a page that changes daily waits this long.
_DAILY_PAGE_WAITS = 2 * 3600.0
_SMALLEST_BUDGET = 24  # in pages; a budget for one page alone could only ever be a fixed interval


class Record(NamedTuple):
    """What the checks of a page have shown. A check shows only whether there was at least one change."""

    changes: float = 0.0
    quiet_seconds: float = 0.0  # the waits that ended in no change
    changed_seconds: float = 0.0  # and those that ended in one


@dataclass(frozen=True, slots=True)
class Prior:
    shape: float = 1.0
    seconds: float = 5 * DAY


@dataclass(frozen=True, slots=True)
class Bounds:
    usual: float  # the pages together cost no more than if each were checked this often
    least: float
    greatest: float

    def clamp(self, seconds: float) -> float:
        return max(self.least, min(self.greatest, seconds))


@dataclass(frozen=True, slots=True)
class Pace:
    """What the pages that share a budget have in common."""

    bounds: Bounds
    prior: Prior
    scale: float  # a page waits scale / √rate


def observe(record: Record, waited: float, changed: bool) -> Record:
    """The record after one more check. Noise is not a change."""
    waited = max(waited, 0.0)  # the clock may have been set back
    kept = math.exp2(-waited / _HALF_LIFE)
    return Record(
        record.changes * kept + changed,
        record.quiet_seconds * kept + (0.0 if changed else waited),
        record.changed_seconds * kept + (waited if changed else 0.0),
    )


def rate(record: Record, prior: Prior) -> float:
    """The changes expected in a second."""
    return (prior.shape + record.changes) / (prior.seconds + _exposure(record, prior))


def own_rate(record: Record) -> float:
    """The same from the page's record alone, for showing: 0 for a page that never changed."""
    return rate(record, Prior(0.0, 1.0))


def interval(record: Record, pace: Pace) -> float:
    wanted = pace.scale / math.sqrt(rate(record, pace.prior))
    # However quiet its site is, a page earns a long wait by having been watched as long.
    earned = max(pace.bounds.usual, record.quiet_seconds + record.changed_seconds)
    return pace.bounds.clamp(min(wanted, earned))


def retry_interval(failures: int, gone: bool, bounds: Bounds) -> float:
    """The wait for a link that has never worked. It starts longer for a 404, which seldom passes."""
    first = bounds.usual if gone else bounds.least
    return bounds.clamp(first * math.exp2(min(max(failures - 1, 0), 32)))


def fit_pace(records: Sequence[Record], bounds: Bounds) -> Pace:
    """Fit the prior, and the scale that holds the budget, to what is known now. A sample will do."""
    prior = _fit_prior(records)
    roots = [math.sqrt(rate(record, prior)) for record in records]
    budget = max(len(records), _SMALLEST_BUDGET) / bounds.usual
    scale = smallest = min(_DAILY_PAGE_WAITS, bounds.usual) / math.sqrt(DAY)
    for _ in range(8):  # the bounds bend the sum, so it takes some steps
        spending = sum(1 / bounds.clamp(scale / root) for root in roots)
        scale = max(smallest, scale * spending / budget)
    return Pace(bounds, prior, scale)


def _exposure(record: Record, prior: Prior) -> float:
    """The time watched without a change. A wait that ended in one counts up to where it likely fell."""
    if record.changes <= 0:
        return record.quiet_seconds
    mean_wait, share = record.changed_seconds / record.changes, 0.5
    for _ in range(4):
        watched = prior.seconds + record.quiet_seconds + share * record.changed_seconds
        expected = mean_wait * (prior.shape + record.changes) / watched
        share = 0.5 if expected < 1e-4 else 1 / expected - 1 / math.expm1(min(expected, 50))
    return record.quiet_seconds + share * record.changed_seconds


def _fit_prior(records: Sequence[Record]) -> Prior:
    """The prior under which the pages' counts, which are then negative binomial, are likeliest."""
    watched = (record for record in records if record.quiet_seconds or record.changed_seconds)
    counts = [*_PSEUDO_PAGES, *((record.changes, _exposure(record, Prior())) for record in watched)]

    def best_of(shape: float) -> Prior:
        seconds = shape * sum(time for _, time in counts) / sum(count for count, _ in counts)
        for _ in range(8):  # towards the zero of the likelihood's derivative
            expected = shape * sum(time / (seconds + time) for _, time in counts)
            seconds = expected / sum(count / (seconds + time) for count, time in counts)
        return Prior(shape, seconds)

    def log_likelihood(prior: Prior) -> float:
        shape, seconds = prior.shape, prior.seconds
        return len(counts) * (shape * math.log(seconds) - math.lgamma(shape)) + sum(
            math.lgamma(shape + count) - (shape + count) * math.log(seconds + time) for count, time in counts
        )

    return max(map(best_of, _SHAPES), key=log_likelihood)
