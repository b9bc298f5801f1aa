"""`watcher run` without Redis, and the commands that meet it."""

import json
import signal
import threading

from tests.support.servers import free_port, until
from tests.support.site import Reply, terms
from watcher.store import jobs


def open_jobs(workspace):
    with workspace.database.read() as connection:
        return jobs.open_jobs(connection)


def test_run_checks_what_falls_due_takes_over_checks_and_stops_cleanly(watcher, new_site, hook):
    site, other = new_site(), new_site()
    site.pages["/page"], other.pages["/page"] = terms(30), terms(30)
    watcher.configure(site.url(), notify=[hook.url()], digest_every="1h", delay=0.05)
    run = watcher.start("run", "--json")
    until(lambda: '"new"' in run.log.read_text(), "the first version is stored")
    assert "More need Redis" in watcher.run("run", code=75).stderr

    site.pages["/page"] = terms(14)
    assert watcher.check("--all", "--no-notify")[site.url()]["result"] == "changed"
    assert [hit.path for hit in site.hits] == ["/robots.txt", "/page"] * 2
    assert "30 days" in watcher.run("extract", other.url()).stdout

    hold = threading.Event()
    site.pages["/page"] = Reply(terms(7), hold=hold)
    watcher.configure({"url": site.url(), "every": "1s"})
    until(lambda: len(site.hits) == 5, "the edited watch falls due")
    run.terminate()
    hold.set()
    assert run.wait() == 0
    assert [event["summary"] for event in hook.take_events()] == ["Payment: 14 → 7 days"]
    results = [json.loads(line)["result"] for line in run.log.read_text().splitlines()]
    assert results[:3] == ["new", "changed", "changed"]
    assert site.least_pause() >= 0.049


def test_a_waiting_check_can_be_stopped_and_finishes_by_itself_when_run_dies(watcher, workspace, site):
    hold = threading.Event()
    site.pages["/page"] = terms(30)
    watcher.configure(site.url())
    run = watcher.start("run", "--json")
    until(lambda: '"new"' in run.log.read_text(), "the first version is stored")
    site.pages["/page"] = Reply(terms(14), hold=hold)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
    stopped = watcher.start("check", "--all")
    until(lambda: len(site.hits) == 4, "run has taken the page")
    stopped.send_signal(signal.SIGINT)
    assert (stopped.wait(), stopped.log.read_text(), open_jobs(workspace)) == (0, "", {})
    check = watcher.start("check", "--all", "--json")
    until(lambda: open_jobs(workspace), "the check waits for run")
    run.kill()
    run.wait()
    hold.set()
    assert check.wait() == 0
    assert json.loads(check.log.read_text())["result"] == "changed"


def test_run_waits_for_servers_that_are_away_at_its_start(watcher, site, redis_server):
    watcher.configure(site.url())
    watcher.variables["WATCHER_REDIS_URL"] = redis_server.url
    redis_server.stop()
    without_redis = watcher.start("run")
    without_database = watcher.start("run", "--database-url", f"postgresql://w@127.0.0.1:{free_port()}/w")
    for worker in (without_redis, without_database):
        until(lambda worker=worker: "Waiting" in worker.log.read_text(), "it says that it waits")
    without_database.terminate()
    assert (without_database.wait(), site.hits) == (0, [])
    redis_server.start()
    until(lambda: len(site.hits) == 2, "the page is fetched")
