import json
import shutil
import subprocess
import threading
from contextlib import ExitStack

import pytest
from sqlalchemy import update

from tests.support.command import BIN, PROJECT
from tests.support.documents import pdf
from tests.support.servers import until
from tests.support.site import Reply, terms
from watcher import __version__, locks
from watcher.store.schema import pages


def deploy(scrapyd, checkout, env):
    """From a copy that differs from the installed watcher, so that it shows which of the two runs."""
    for folder in ("watcher", "deploy"):
        shutil.copytree(PROJECT / folder, checkout / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "scrapy.cfg", "pyproject.toml"):
        shutil.copy(PROJECT / name, checkout)
    for name, old, new in (
        ("scrapy.cfg", "http://127.0.0.1:6800/", scrapyd.url),
        ("watcher/__init__.py", __version__, "77.7"),
        ("watcher/notify/templates/digest.html", "</body>", "<p>From the egg</p></body>"),
    ):
        (checkout / name).write_text((checkout / name).read_text().replace(old, new))
    done = subprocess.run([BIN / "scrapyd-deploy"], cwd=checkout, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    shutil.rmtree(checkout)
    assert json.loads(done.stdout)["spiders"] == 2


@pytest.mark.timeout(400)
def test_the_egg_checks_tells_and_can_be_cancelled(watcher, workspace, scrapyd, site, smtp, redis_server):
    watcher.configure(notify=[smtp.url], timeout=600)
    deploy(scrapyd, watcher.home / "checkout", watcher.env)
    site.pages["/page"] = Reply(pdf(["Payment is due within 30 days."]))  # which needs a reader process
    with ExitStack() as another_check:
        assert locks.take(workspace, "check", another_check)
        job = scrapyd.schedule(target=site.url())
        until(lambda: "Waiting for it to end" in scrapyd.log(job), "the job queues up")
    scrapyd.wait_for(job)
    assert [(item["url"], item["result"]) for item in scrapyd.items(job)] == [(site.url(), "new")]
    assert site.hits[-1].headers["user-agent"].startswith("watcher/77.7 ")

    hold, later = threading.Event(), [site.url(f"/later/{n}") for n in range(3)]
    site.pages["/page"] = Reply(terms(14), hold=hold)
    (watcher.home / "urls.txt").write_text("\n".join([site.url(), *later]))
    with workspace.database.write() as connection:
        connection.execute(update(pages).values(priority=1))  # so that it goes before the new ones
    job = scrapyd.schedule(target=watcher.home / "urls.txt", setting="LOG_LEVEL=INFO")
    until(lambda: len(site.hits) == 4, "the page is asked for")
    scrapyd.ask("POST", "cancel", job=job)
    until(lambda: "Closing spider" in scrapyd.log(job), "the crawl is stopping")
    hold.set()
    scrapyd.wait_for(job)
    assert "Traceback" not in scrapyd.log(job)
    assert [item["result"] for item in scrapyd.items(job)] == ["changed"]
    (message,) = smtp.messages
    assert "From the egg" in message.get_body(["html"]).get_content()
    assert not redis_server.client.exists("watcher:workers", "watcher:leases", "watcher:turns")
    assert site.take_paths() == ["/page", "/page"]
