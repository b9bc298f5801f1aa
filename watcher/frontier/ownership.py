"""Which worker owns a host: weighted rendezvous hashing, which each worker works out alone."""

from __future__ import annotations

from collections.abc import Mapping
from math import log

from xxhash import xxh3_64_intdigest


def owner_of(host: str, weights: Mapping[str, float]) -> str:
    """Each worker draws a time for the host, at a rate of its weight, and the earliest wins.

    A draw depends on no other worker, so one that joins or leaves moves only the hosts that it wins.
    """
    return min(weights, key=lambda worker: (_draw(host, worker) / weights[worker], worker))


def _draw(host: str, worker: str) -> float:
    bits = xxh3_64_intdigest(f"{worker}\0{host}".encode()) >> 12
    return -log((bits + 0.5) / 2**52)
