"""The status as Prometheus reads it. Any one process reports for the whole fleet."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from watcher.check.status import Status, status
from watcher.model.pages import Result
from watcher.model.watch import WatchState
from watcher.workspace import Workspace

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def metrics(workspace: Workspace) -> bytes:
    return metrics_of(status(workspace))


def metrics_of(found: Status) -> bytes:
    return generate_latest(_Collector(found))


@dataclass(frozen=True)
class _Collector:
    found: Status

    def collect(self) -> Iterator[Metric]:
        found, totals = self.found, self.found.totals
        blocked = sum(host.blocked for host in found.hosts)
        yield _gauge("healthy", "1 when `watcher status` finds no problem.", not found.problems)
        yield _gauge("running", "1 while a `watcher run` is at work.", found.running)
        states = {state: found.watches.get(state, 0) for state in get_args(WatchState)}
        yield _by("state", "watches", "Watches.", states)
        results = {name or "unchecked": totals.results.get(name, 0) for name in (None, *get_args(Result))}
        yield _by("result", "pages", "Pages of active watches, by their last result.", results)
        yield _gauge("pages_due", "Pages whose time has come.", totals.due)
        yield _gauge("pages_overdue", "Pages that have been due for more than 25 hours.", totals.overdue)
        yield _gauge("last_check_timestamp_seconds", "When a page was last checked.", totals.last_check or 0)
        yield _gauge("versions", "Stored versions.", totals.versions)
        yield _gauge("events", "Stored events.", totals.events)
        yield _gauge("events_undelivered", "Events that some channel has yet to get.", found.undelivered)
        yield _gauge(
            "channels_failing", "Channels that refused their last digest.", len(found.channel_errors)
        )
        yield _gauge("hosts_blocked", "Hosts that the operator has blocked.", blocked)
        yield _gauge("hosts_resting", "Hosts that have asked for a rest.", len(found.hosts) - blocked)
        if found.fleet or found.redis_error:
            yield _gauge("redis_up", "1 when Redis answers.", not found.redis_error)
        if fleet := found.fleet:
            workers = fleet.workers
            yield _gauge("queued", "Pages in the shared frontier.", fleet.queued)
            yield _gauge("workers", "Live workers.", len(workers))
            yield _by("worker", "worker_share", "Its share of all hosts.", {w.id: w.share for w in workers})
            yield _by("worker", "worker_hosts", "Its hosts that have work.", {w.id: w.hosts for w in workers})
            yield _by("worker", "worker_busy", "Its pages under way.", {w.id: w.busy for w in workers})
            checks = CounterMetricFamily("watcher_worker_checks", "Its checks so far.", labels=["worker"])
            for worker in workers:
                checks.add_metric([worker.id], worker.checked)
            yield checks


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"watcher_{name}", meaning, value=value)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"watcher_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
