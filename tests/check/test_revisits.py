import math
import random

import pytest

from watcher.check.revisits import DAY, Bounds, Record, fit_pace, interval, observe, rate, retry_interval

BOUNDS = Bounds(usual=DAY, least=900, greatest=30 * DAY)


def watched(changes_a_day, checks=300, wait=DAY, seed=0):
    chance, record = random.Random(seed), Record()
    for _ in range(checks):
        record = observe(record, wait, chance.random() > math.exp(-changes_a_day * wait / DAY))
    return record


@pytest.mark.parametrize("changes_a_day", [0.1, 0.5, 2])
def test_the_rate_is_found_though_a_check_shows_at_most_one_change(changes_a_day):
    records = [watched(changes_a_day, seed=seed) for seed in range(20)]
    prior = fit_pace(records, BOUNDS).prior
    assert sum(rate(record, prior) for record in records) / 20 * DAY == pytest.approx(changes_a_day, rel=0.12)


def test_the_budget_is_spent_by_the_square_root_of_the_rate():
    records = [watched(changes_a_day, seed=seed) for seed in range(30) for changes_a_day in (0.05, 0.8)]
    pace = fit_pace(records, BOUNDS)
    slow, fast = records[:2]
    assert interval(slow, pace) / interval(fast, pace) == pytest.approx(
        math.sqrt(rate(fast, pace.prior) / rate(slow, pace.prior))
    )
    assert sum(DAY / interval(record, pace) for record in records) == pytest.approx(len(records), rel=0.01)


def test_a_new_page_takes_after_its_site():
    busy, quiet = (fit_pace([watched(changes_a_day)] * 30, BOUNDS) for changes_a_day in (1, 0))
    assert rate(Record(), busy.prior) > 100 * rate(Record(), quiet.prior)


def test_a_quiet_site_slows_down_step_by_step_to_the_greatest_interval():
    record, waits, bounds = Record(), [], Bounds(usual=DAY, least=900, greatest=10 * DAY)
    for _ in range(40):
        waits.append(interval(record, fit_pace([record] * 300, bounds)))
        record = observe(record, waits[-1], changed=False)
    assert waits[0] <= DAY
    assert all(wait <= sum(waits[:n]) for n, wait in enumerate(waits) if n > 1)
    assert waits[-1] == bounds.greatest


@pytest.mark.parametrize(("changed", "least", "most"), [(True, 900, 2 * 3600), (False, 2 * DAY, 30 * DAY)])
def test_a_page_alone_learns_too(changed, least, most):
    record = Record()
    for _ in range(200):
        wait = interval(record, fit_pace([record], BOUNDS))
        record = observe(record, wait, changed)
    assert least <= wait <= most


def test_a_clock_set_back_teaches_no_negative_time():
    record = observe(Record(), -DAY, changed=True)
    assert record == Record(1, 0, 0)
    assert BOUNDS.least <= interval(record, fit_pace([record], BOUNDS)) <= DAY


def test_a_fault_is_tried_again_sooner_than_a_broken_link():
    assert [retry_interval(n, False, BOUNDS) for n in (1, 2, 3, 5000)] == [900, 1800, 3600, 30 * DAY]
    assert [retry_interval(n, True, BOUNDS) for n in (1, 2)] == [DAY, 2 * DAY]
