"""Scrapyd's API."""

import httpx

from tests.support.servers import until


class Scrapyd:
    def __init__(self, port, auth=None):
        self.url, self._auth = f"http://127.0.0.1:{port}/", auth

    def ask(self, method, name, **values):
        given = {"params" if method == "GET" else "data": {"project": "watcher", **values}}
        reply = httpx.request(
            method, f"{self.url}{name}.json", auth=self._auth, timeout=90, trust_env=False, **given
        )
        assert reply.json()["status"] == "ok", reply.text
        return reply.json()

    def schedule(self, spider="watch", **arguments):
        return self.ask("POST", "schedule", spider=spider, **arguments)["jobid"]

    def wait_for(self, job):
        until(lambda: self.ask("GET", "status", job=job)["currstate"] == "finished", "the job has ended")
