"""Seen sets in Redis, which all workers share. Every command here is safe to send twice."""

from __future__ import annotations

import struct
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha512
from typing import TYPE_CHECKING, Any, BinaryIO

from bitarray import bitarray
from pybloom_live import ScalableBloomFilter

from watcher.batches import batches
from watcher.frontier.seen.bloom import filter_stats, new_filter, new_stage
from watcher.frontier.seen.protocol import SeenStats

if TYPE_CHECKING:
    from redis import Redis

_MOST_STAGES = 12  # one more would pass the 512 MB that a Redis string can hold

_RESTAMP = """
if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end
"""

# KEYS: the meta hash, then each stage's bitmap. ARGV: whether to add; 128 bytes of hashes for each URL;
# the last stage's capacity; then each stage's number of slices and their size.
# It answers with the number of stages, and a flag for each URL that it got to: whether it was there.
# It stops early when the filter has another number of stages than the caller thought, or has to grow.
_BLOOM = """
local stages = tonumber(redis.call('HGET', KEYS[1], 'stages') or 1)
if stages ~= #KEYS - 1 then return {stages, ''} end
local adding, hashes, capacity = ARGV[1] == '1', ARGV[2], tonumber(ARGV[3])
local last, field, slices, sizes = stages, 'count:' .. (stages - 1), {}, {}
local count = tonumber(redis.call('HGET', KEYS[1], field) or 0)
for n = 1, last do slices[n], sizes[n] = tonumber(ARGV[2 + 2 * n]), tonumber(ARGV[3 + 2 * n]) end
if adding and redis.call('EXISTS', KEYS[1 + last]) == 0 then
  redis.call('SETBIT', KEYS[1 + last], slices[last] * sizes[last] - 1, 0)
end

-- Redis counts the bits of a byte from the other end than pybloom-live's files do.
local function offset(stage, slice, at)
  local place = slice * sizes[stage] + struct.unpack('I4', hashes, at + 4 * slice) % sizes[stage]
  return string.format('%d', place + 7 - 2 * (place % 8))
end

local function holds(stage, at)
  for slice = 0, slices[stage] - 1 do
    if redis.call('GETBIT', KEYS[1 + stage], offset(stage, slice, at)) == 0 then return false end
  end
  return true
end

local flags = {}
for at = 1, #hashes, 128 do
  local found = false
  for stage = last, 1, -1 do found = found or holds(stage, at) end
  if adding and not found then
    if count >= capacity then stages = stages + 1 break end
    for slice = 0, slices[last] - 1 do redis.call('SETBIT', KEYS[1 + last], offset(last, slice, at), '1') end
    count = count + 1
  end
  flags[#flags + 1] = found and '1' or '0'
end
if adding then redis.call('HSET', KEYS[1], 'stages', stages, field, count) end
return {stages, table.concat(flags)}
"""
# pybloom-live draws the hashes of every stage of our sizes from these two salts, so a URL is hashed once.
_SALTS = [sha512(struct.pack("I", number)).digest() for number in range(2)]


@dataclass(frozen=True, slots=True)
class Keys:
    watch_id: int

    def __call__(self, name: str) -> str:
        return f"watcher:seen:{self.watch_id}:{name}"

    def bitmaps(self, stages: int) -> list[str]:
        return [self(f"bits:{number}") for number in range(stages)]

    def all(self) -> list[str]:
        return [self("meta"), self("urls"), self("fingerprints"), *self.bitmaps(_MOST_STAGES)]


class _RedisSeen(ABC):
    _stamp_field: str  # one for each kind, so that a change of kind shows as a loss

    def __init__(self, redis: Redis, watch_id: int) -> None:
        self._redis: Any = redis  # redis-py types each reply as possibly awaitable
        self._key = Keys(watch_id)
        self._restamp = redis.register_script(_RESTAMP)

    @abstractmethod
    def add(self, urls: Iterable[str]) -> None: ...

    def stamp(self) -> str | None:
        stamp = self._redis.hget(self._key("meta"), self._stamp_field)
        return stamp.decode() if stamp else None

    def restamp(self, old: str, new: str) -> None:
        self._restamp([self._key("meta")], [self._stamp_field, old, new])

    def rebuild(self, urls: Iterable[str], stamp: str) -> None:
        # If Redis is emptied half way, this mark goes with it, and the half is never stamped as whole.
        mark = f"rebuilding-{uuid.uuid4().hex}"
        self._redis.pipeline().delete(*self._key.all()).hset(
            self._key("meta"), self._stamp_field, mark
        ).execute()
        self.add(urls)
        self.restamp(mark, stamp)

    def close(self) -> None:  # noqa: B027 - the connection is the caller's
        pass

    def _memory(self, keys: Iterable[str]) -> int:
        return sum(self._redis.memory_usage(key) or 0 for key in keys)


class RedisSet(_RedisSeen):
    _stamp_field = "stamp:set"

    def unseen(self, urls: Iterable[str]) -> list[str]:
        unseen = []
        for batch in batches(urls):
            flags = self._redis.smismember(self._key("urls"), batch)
            unseen += [url for url, held in zip(batch, flags, strict=True) if not held]
        return unseen

    def add(self, urls: Iterable[str]) -> None:
        for batch in batches(urls):
            self._redis.sadd(self._key("urls"), *batch)

    def stats(self) -> SeenStats:
        key = self._key("urls")
        return SeenStats("set", key, self._redis.scard(key), self._memory([key]))

    def export(self, file: BinaryIO) -> None:
        urls = set(self._redis.sscan_iter(self._key("urls"), count=500))
        file.writelines(url + b"\n" for url in sorted(urls))


class RedisBloom(_RedisSeen):
    """Bit for bit the filter that pybloom-live keeps in a file."""

    _stamp_field = "stamp:bloom"

    def __init__(self, redis: Redis, watch_id: int) -> None:
        super().__init__(redis, watch_id)
        self._script: Any = redis.register_script(_BLOOM)
        self._stages = 1  # as last heard; the script corrects it

    def unseen(self, urls: Iterable[str]) -> list[str]:
        return [url for batch in batches(urls) for url in self._absent(batch, adding=False)]

    def add(self, urls: Iterable[str]) -> None:
        for batch in batches(urls):
            self._absent(batch, adding=True)

    def stats(self) -> SeenStats:
        bloom = self._download()
        memory = self._memory([self._key("meta"), *self._key.bitmaps(len(bloom.filters))])
        return filter_stats(bloom, self._key("bits:*"), memory)

    def export(self, file: BinaryIO) -> None:
        self._download().tofile(file)

    def _absent(self, urls: Sequence[str], *, adding: bool) -> list[str]:
        absent = []
        while urls:
            shapes = [_shape(number) for number in range(self._stages)]
            hashes = b"".join(sha512(salt + url.encode()).digest() for url in urls for salt in _SALTS)
            sizes = [size for shape in shapes for size in (shape.slices, shape.slice_bits)]
            keys = [self._key("meta"), *self._key.bitmaps(self._stages)]
            self._stages, flags = self._script(keys, [int(adding), hashes, shapes[-1].capacity, *sizes])
            absent += [url for url, flag in zip(urls, flags.decode(), strict=False) if flag == "0"]
            urls = urls[len(flags) :]
        return absent

    def _download(self) -> ScalableBloomFilter:
        reading = self._redis.pipeline().hgetall(self._key("meta")).mget(self._key.bitmaps(_MOST_STAGES))
        meta, bitmaps = reading.execute()
        bloom = new_filter()
        for number, bitmap in enumerate(bitmaps):
            if bitmap:
                stage = new_stage(number)
                stage.count = int(meta.get(b"count:%d" % number, 0))
                stage.bitarray = bitarray(endian="little")
                stage.bitarray.frombytes(bitmap.ljust(-(-stage.num_bits // 8), b"\0"))
                bloom.filters.append(stage)
        return bloom


class Fingerprints:
    """The fingerprints of the content that a site watch holds. Rebuilding its seen set empties them."""

    def __init__(self, redis: Redis, watch_id: int) -> None:
        self._redis: Any = redis
        self._key = Keys(watch_id)

    def add(self, fingerprints: Iterable[str]) -> int:
        """Returns how many of them were not there."""
        return sum(self._redis.sadd(self._key("fingerprints"), *batch) for batch in batches(fingerprints))

    def __contains__(self, fingerprint: str) -> bool:
        return bool(self._redis.sismember(self._key("fingerprints"), fingerprint))


@dataclass(frozen=True, slots=True)
class _Shape:
    """A stage of the filter without its bits."""

    capacity: int
    slices: int
    slice_bits: int


@cache
def _shape(number: int) -> _Shape:
    stage = new_stage(number)
    return _Shape(stage.capacity, stage.num_slices, stage.bits_per_slice)
