"""Bloom filters from other places: reading their files, and joining them."""

from __future__ import annotations

import io
import math
import struct
from collections.abc import Sequence

from pybloom_live import BloomFilter, ScalableBloomFilter

from watcher.errors import UsageError
from watcher.frontier.seen.files import TRAILER

_STAGE = struct.Struct(BloomFilter.FILE_FMT)
_MOST_STAGES = 1000
_MOST_SLICES = 200


def read_filter(data: bytes) -> ScalableBloomFilter | None:
    """A file that pybloom-live wrote, scalable or plain. None if it is anything else."""
    bloom = ScalableBloomFilter()
    if _is_stage(data):
        bloom.filters = [BloomFilter.fromfile(io.BytesIO(data))]
        bloom.initial_capacity, bloom.error_rate = bloom.capacity, bloom.filters[0].error_rate
        return bloom
    try:
        # The library believes any header, and a wrong one has it ask for gigabytes.
        start = struct.calcsize(ScalableBloomFilter.FILE_FMT)
        (count,) = struct.unpack_from("<l", data, start)
        rate = struct.unpack_from(ScalableBloomFilter.FILE_FMT, data)[-1]
        if not (0 <= count <= _MOST_STAGES and 0 < rate < 1):
            return None
        sizes, start = struct.unpack_from(f"<{count}Q", data, start + 4), start + 4 + 8 * count
    except struct.error:
        return None
    for size in sizes:
        if not _is_stage(data[start : start + size]):
            return None
        start += size
    is_whole = start == len(data) or data.startswith(TRAILER, start)
    return ScalableBloomFilter.fromfile(io.BytesIO(data)) if is_whole else None


def union(filters: Sequence[ScalableBloomFilter]) -> ScalableBloomFilter:
    """A filter of all their URLs. Stages of one shape share their bits while they have room."""
    joined = _empty_like(filters[0])
    for stage in (stage for bloom in filters for stage in bloom.filters):
        for place, other in enumerate(joined.filters):
            if _shape(other) == _shape(stage) and (both := _counted(other | stage)).count <= both.capacity:
                joined.filters[place] = both
                break
        else:
            joined.filters.append(stage)
    return joined


def intersection(filters: Sequence[ScalableBloomFilter]) -> ScalableBloomFilter:
    joined = _empty_like(filters[0])
    if all(bloom.filters for bloom in filters):
        # A URL may be in the first stage of one filter and the second of another, and then no bits agree.
        if (
            any(len(bloom.filters) > 1 for bloom in filters)
            or len({_shape(b.filters[0]) for b in filters}) > 1
        ):
            raise UsageError(
                "Filters that have grown, or differ in size, cannot be intersected without losing URLs. "
                "Give a watch or a list of URLs in place of one of them."
            )
        stage = filters[0].filters[0]
        for bloom in filters[1:]:
            stage = _counted(stage & bloom.filters[0])
        joined.filters = [stage]
    return joined


def _is_stage(data: bytes) -> bool:
    if len(data) <= _STAGE.size:
        return False
    rate, slices, slice_bits, capacity, count = _STAGE.unpack_from(data)
    fits = len(data) - _STAGE.size == -(-slices * slice_bits // 8)
    is_plausible = capacity > 0 and max(capacity, count) <= slices * slice_bits * 8
    return bool(fits and is_plausible and 0 < rate < 1 and 0 < slices <= _MOST_SLICES)


def _empty_like(bloom: ScalableBloomFilter) -> ScalableBloomFilter:
    empty = ScalableBloomFilter(bloom.initial_capacity, bloom.error_rate, bloom.scale)
    empty.ratio = bloom.ratio
    return empty


def _shape(stage: BloomFilter) -> tuple[int, float, int]:
    return stage.capacity, stage.error_rate, len(stage.bitarray)


def _counted(stage: BloomFilter) -> BloomFilter:
    """The stage, with its count estimated from its set bits: joining loses the count."""
    empty_share = 1 - min(stage.bitarray.count(), stage.num_bits - 1) / stage.num_bits
    stage.count = round(-stage.bits_per_slice * math.log(empty_share))
    return stage
