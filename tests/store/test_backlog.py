from collections import Counter

from sqlalchemy import update

from watcher.store import backlog, hosts, jobs, overview, pages, schema, watches

NOW = 1_800_000_000.0


def add(connection, host, number, due_at=NOW - 10):
    return watches.add_watches(
        connection, [{"url": f"https://{host}/{n}"} for n in range(number)], None, due_at
    )


def portion(connection, most=1000, since=None):
    return backlog.portion(connection, NOW, NOW + 60, most, since)


def test_a_host_with_many_due_pages_crowds_out_no_other(database):
    with database.write() as connection:
        add(connection, "slow.example", 300, NOW - 9999)
        add(connection, "a.example", 2)
        add(connection, "b.example", 1)
        connection.execute(update(schema.pages).where(schema.pages.c.id == 200).values(result="deferred"))
        found = portion(connection, most=10)
    assert Counter(ticket.host for ticket in found) == {"slow.example": 7, "a.example": 2, "b.example": 1}
    assert found[0].page_id == 200


def test_only_pages_that_can_be_checked_now_are_in_it(database):
    with database.write() as connection:
        for host in ("due", "pausing", "resting", "misdated"):
            add(connection, host, 1)
        add(connection, "early", 1, NOW + 1)
        add(connection, "just-due", 1, NOW - 1)
        watches.set_state(connection, add(connection, "paused", 1)[0], "paused")
        hosts.set_pause(connection, "pausing", NOW, 30, 0)
        hosts.set_pause(connection, "resting", NOW, 3600, 1)
        hosts.set_pause(connection, "misdated", NOW + 10**7, 1, 0)
        assert {t.host for t in portion(connection)} == {"due", "pausing", "misdated", "just-due"}
        assert [t.host for t in portion(connection, since=NOW - 5)] == ["just-due"]
        assert overview.totals(connection, NOW).due == 5


def test_a_page_that_was_checked_in_the_future_is_due(database):
    with database.write() as connection:
        add(connection, "a.example", 1, NOW + 10**7)
        connection.execute(update(schema.pages).values(checked_at=NOW + 10**6))
        assert len(portion(connection)) == 1


def test_a_late_worker_cannot_shorten_a_rest_but_a_clock_that_is_set_back_can(database):
    with database.write() as connection:
        hosts.set_pause(connection, "a.example", NOW, 3600, 1)
        hosts.set_pause(connection, "a.example", NOW + 5, 1, 0)
        assert hosts.get_host(connection, "a.example").wait(NOW) == 3600
        hosts.set_pause(connection, "a.example", NOW - 10**6, 1, 0)
        assert hosts.get_host(connection, "a.example").ready_at == NOW - 10**6 + 1


def test_an_errand_is_open_until_each_page_is_answered_or_paused(database):
    with database.write() as connection:
        first, second = add(connection, "a.example", 2)
        ticket, _ = pages.tickets_for_all(connection)
        job = jobs.add_check(connection, [first, second], True, NOW)
        assert jobs.asked_at(connection, ticket) == NOW
        assert jobs.waiting_for(connection, first, started=NOW - 1) == []
        jobs.answer_page(connection, job, first, {"result": "new"})
        assert jobs.page_answers(connection, job) == {first: {"result": "new"}}
        assert jobs.page_answers(connection, job, but={first}) == {}
        assert jobs.has_open_pages(connection, job)
        watches.set_state(connection, second, "paused")
        assert not jobs.has_open_pages(connection, job)
