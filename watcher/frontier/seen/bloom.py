"""The shape of our scalable Bloom filter, and the arithmetic on it."""

from __future__ import annotations

import math
from collections.abc import Iterable

from pybloom_live import BloomFilter, ScalableBloomFilter

from watcher.frontier.seen.protocol import SeenStats

ERROR_RATE = 1e-6
# For a smaller filter pybloom-live takes 16-bit hashes modulo the slice, which is not uniform.
FIRST_CAPACITY = 32_768
GROWTH = 2
# Stage n gets 1/2ⁿ of the error rate, so that the sum stays below it. The library's 0.9 sums to nine times.
TIGHTENING = 0.5


def new_filter(urls: Iterable[str] = ()) -> ScalableBloomFilter:
    bloom = ScalableBloomFilter(FIRST_CAPACITY, ERROR_RATE, GROWTH)
    bloom.ratio = TIGHTENING
    for url in urls:
        bloom.add(url)
    return bloom


def new_stage(number: int) -> BloomFilter:
    """The stage, counted from 0, that `new_filter` grows."""
    return BloomFilter(FIRST_CAPACITY * GROWTH**number, ERROR_RATE * TIGHTENING ** (number + 1))


def error_rate(bloom: ScalableBloomFilter) -> float:
    """(1 − e^(−kn/m))^k, summed over the stages."""
    return sum(
        float((-math.expm1(-stage.num_slices * stage.count / stage.num_bits)) ** stage.num_slices)
        for stage in bloom.filters
    )


def filter_stats(bloom: ScalableBloomFilter, place: str, memory: int | None = None) -> SeenStats:
    bits = sum(stage.num_bits for stage in bloom.filters)
    return SeenStats(
        kind="bloom",
        place=place,
        count=len(bloom),
        memory=sum(stage.bitarray.nbytes for stage in bloom.filters) if memory is None else memory,
        capacity=bloom.capacity or bloom.initial_capacity,
        stages=len(bloom.filters),
        fill=sum(stage.bitarray.count() for stage in bloom.filters) / bits if bits else 0.0,
        error_rate=error_rate(bloom),
    )
