"""Judging, through a real crawl."""

from tests.diff.pages import page

CLAUSES = "".join(f"<p>Clause {n}: machine {n} comes back clean and with a full tank.</p>" for n in range(12))


def test_vanished_content_is_fetched_again_and_noise_is_explained(watcher, new_site):
    flaky, emptied = new_site(), new_site()
    watcher.configure(flaky.url(), emptied.url())
    flaky.pages["/page"] = emptied.pages["/page"] = page(f"{CLAUSES}<p>412 views</p>")
    watcher.check()

    replies = iter([page(), page(f"{CLAUSES}<p>436 views</p>")])
    flaky.pages["/page"], emptied.pages["/page"] = lambda hit: next(replies), page()
    results = watcher.check()
    assert (results[flaky.url()]["result"], results[emptied.url()]["result"]) == ("minor", "changed")
    assert flaky.take_paths() == emptied.take_paths() == ["/page"] * 3

    explained = watcher.run("diff", flaky.url(), "--all").stdout
    assert "436" in explained
    assert "counter" in explained
