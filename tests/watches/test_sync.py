import pytest

from tests.support.site import terms
from watcher.check.runs import checking
from watcher.errors import UsageError
from watcher.store.watches import all_watches
from watcher.watches import manage
from watcher.watches.rules import set_rules
from watcher.watches.sync import forget_list, sync

A, B = "https://example.com/a", "https://example.com/b"


def states(workspace, *named):
    workspace.reload_settings()
    sync(workspace, named)
    with workspace.database.read() as connection:
        return {stored.watch.label: (stored.id, stored.state) for stored in all_watches(connection)}


def test_a_watch_that_leaves_its_file_is_paused_and_comes_back_as_itself(watcher, workspace):
    watcher.configure(A, B)
    before = states(workspace)
    watcher.configure(A)
    assert states(workspace)[B] == (before[B][0], "left")
    watcher.configure(B, A)
    assert states(workspace) == before


def test_renaming_keeps_the_watch(watcher, workspace):
    watcher.configure({"url": A, "name": "Old"})
    before = states(workspace)
    watcher.configure({"url": A, "name": "New"})
    assert states(workspace) == {"New": before["Old"]}


def test_one_url_watched_twice_is_known_by_its_names(watcher, workspace):
    twins = [{"url": A, "name": "Head", "select": "h1"}, {"url": A, "name": "Body", "select": "p"}]
    watcher.configure(*twins)
    before = states(workspace)
    watcher.configure(twins[1])
    assert states(workspace) == {"Body": before["Body"], "Head": (before["Head"][0], "left")}


def test_only_the_file_that_added_a_watch_can_pause_it(watcher, workspace, tmp_path):
    watcher.configure(A)
    states(workspace)
    listed = tmp_path / "list.txt"
    listed.write_text(f"{A}\n{B}\n")
    states(workspace, listed)
    listed.write_text("https://example.com/c\n")
    assert {label: state for label, (_, state) in states(workspace).items()} == {
        A: "active",
        B: "left",
        "https://example.com/c": "active",
    }


@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04 half a workbook"])
def test_an_unreadable_list_is_reported_at_every_run_and_pauses_nothing(workspace, tmp_path, content):
    listed = tmp_path / "list.txt"
    listed.write_text(f"{A}\n")
    before = states(workspace, listed)
    listed.unlink() if content is None else listed.write_bytes(content)
    for _ in range(2):
        (problem,) = sync(workspace)
        assert str(listed) in problem
    assert states(workspace) == before
    with checking(workspace, [str(listed)]) as run:  # as a cron line that names the list does
        assert len(run.frontier) == 1


def test_a_list_that_is_forgotten_pauses_its_watches(workspace, tmp_path):
    listed = tmp_path / "list.txt"
    listed.write_text(f"{A}\n{B}\n")
    states(workspace, listed)
    assert forget_list(workspace, listed) == 2
    assert {state for _, state in states(workspace).values()} == {"left"}


def test_a_pause_and_a_rule_outlive_a_change_to_the_file(watcher, workspace):
    watcher.configure({"url": A, "exclude": ".promo"})
    states(workspace)
    with workspace.database.write() as connection:
        stored = manage.find_watch(connection, A)
        set_rules(connection, stored, [("exclude", ".clock")], workspace.settings, present=True)
        manage.pause(connection, stored)
    watcher.configure({"url": A, "exclude": ".advert"})
    assert states(workspace)[A][1] == "paused"
    with workspace.database.read() as connection:
        assert manage.find_watch(connection, A).watch.exclude == (".advert", ".clock")


def test_a_watch_from_a_file_is_changed_in_that_file(watcher, workspace):
    watcher.configure(A)
    states(workspace)
    with workspace.database.write() as connection, pytest.raises(UsageError, match=r"watcher\.toml"):
        manage.edit(connection, manage.find_watch(connection, A), {"every": "1h"}, (), workspace.settings)


def test_a_name_means_the_watch_that_is_still_in_its_file(watcher, workspace):
    for url in (A, B):
        watcher.configure({"url": url, "name": "Terms"})
        states(workspace)
    with workspace.database.read() as connection:
        assert [manage.find_watch(connection, name).watch.url for name in ("Terms", "terms")] == [B, B]


def test_a_new_default_interval_counts_from_the_last_check(watcher, offline):
    listed = [A, {"url": B, "every": "2h"}]
    watcher.configure(*listed)
    for url in (A, B):
        offline.check(terms(), url)
    watcher.configure(*listed, every="1h")
    states(offline.workspace)
    waits = [page.due_at - page.checked_at for page in map(offline.page, (A, B))]
    assert waits == pytest.approx([3600, 7200], abs=60)


def test_a_followed_list_keeps_its_decimal_point_and_says_so(workspace, tmp_path):
    listed = tmp_path / "list.csv"
    listed.write_text(f"url,kind,below\n{A},price,1.799\n")
    (problem,) = sync(workspace, [listed])
    assert "line 2: below: '1.799' could be 1799 or 1.799" in problem
    with workspace.database.read() as connection:
        assert manage.find_watch(connection, A).watch.below == "1.799"
