"""What a site costs as it grows and as time passes."""

import time
from itertools import pairwise
from statistics import median

import pytest
from sqlalchemy import event

from tests.sites.markup import article, html, index, links, sitemap
from tests.sites.rig import HOME, Rig, added
from watcher.check.rates import changes_a_day, rate_in_words, site_changes_a_day
from watcher.store import pages

DAY = 86400.0


def steps_for_some_pages(rig, size):
    """SQLite's own count of its work on first checks with a new link, in a site of this size."""
    folder, steps, so_far = f"/{size}/", [], []

    def count(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 10)

    def answer(path):
        so_far.append(len(steps))
        return article(path, f'<a href="{path}-solar">Solar</a>{links(folder + "1")}')

    rig.robots_sitemaps, rig.answer = (f"{HOME}{folder}map",), answer
    rig.pages = {folder: index(), f"{folder}map": sitemap([f"{folder}{n}" for n in range(size)])}
    rig.watch(folder, topic=["solar"], max_pages=size, depth=2)
    event.listen(rig.workspace.database.engine, "checkout", count)
    rig.check(most=20)
    event.remove(rig.workspace.database.engine, "checkout", count)
    return median(b - a for a, b in pairwise(so_far))  # a few pages pay for what is read once a run


def test_a_page_costs_no_more_in_a_larger_site(rig):
    small = steps_for_some_pages(rig, 100)
    assert 0 < steps_for_some_pages(Rig(rig.workspace), 2000) <= 1.2 * small


@pytest.fixture
def clock(monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


def test_busy_pages_are_visited_more_and_noise_is_no_change(rig, clock):
    rig.pages["/"], rig.answer = index("/busy", "/noisy", "/quiet"), article
    visits = []
    rig.watch()
    for hours in range(0, 240, 4):
        rig.pages["/busy"] = article("busy", f"<p>The fee is {hours + 100} euros for each delivery.</p>")
        rig.pages["/noisy"] = article("noisy", f"<p>Page generated in 0.{hours + 100} seconds</p>")
        visits += rig.check_due().paths
        clock[0] += 4 * 3600
    assert visits.count("/") == 10, "the seed keeps the default interval"
    assert visits.count("/busy") > 2 * visits.count("/quiet")
    assert visits.count("/noisy") == visits.count("/quiet")
    assert changes_a_day(rig.page("/noisy")) == 0
    assert rig.read(site_changes_a_day, rig.id) == changes_a_day(rig.page("/busy")) > 4


def test_a_first_crawl_leaves_the_pages_within_their_budget(rig, clock):
    rig.pages["/"], rig.answer = (
        index(*(f"/{n}" for n in range(120))),
        lambda path: html(f"<p>Item {path}</p>"),
    )
    rig.first()
    waits = [page.due_at - clock[0] for page in rig.read(pages.pages_of, rig.id)]
    assert max(waits) <= DAY
    assert sum(wait > 0.9 * DAY for wait in waits) > 80


def test_a_fixed_interval_holds_for_every_page(rig, clock):
    rig.pages["/"], rig.answer = index("/a"), article
    rig.first(every="2h")
    assert rig.check_due().paths == []
    clock[0] += 7200
    assert rig.check_due().paths == ["/", "/a"]


def test_a_list_learns_from_its_new_pages(rig, clock):
    rig.pages, rig.answer = {"/": index("/news"), "/news": index("/a", "/b")}, article
    rig.first()
    clock[0] += DAY
    rig.pages["/news"] = index("/c", "/a", "/b")
    assert rig.check_due().events == added("/c")
    assert rig.page("/news").due_at < rig.page("/a").due_at


@pytest.mark.parametrize(
    ("rate", "said"),
    [(None, ""), (0, "never so far"), (0.1, "every 10 days"), (1.1, "daily"), (6, "6 a day")],
)
def test_rates_in_words(rate, said):
    assert rate_in_words(rate) == said
