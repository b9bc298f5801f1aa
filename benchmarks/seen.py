"""Put a million URLs in the Redis filter, and report its memory and its errors.

    python benchmarks/seen.py [--urls N] [--probes N]

It starts a redis-server of its own, on a Unix socket.
"""

import argparse
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from redis import Redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from watcher.frontier.seen.bloom import ERROR_RATE
from watcher.frontier.seen.shared import RedisBloom, RedisSet


def urls(section: str, count: int) -> Iterator[str]:
    return (f"https://www.example.com/{section}/{n % 997}/story-{n}" for n in range(count))


def most_errors(expected: float) -> int:
    """The count that a filter right at its bound stays within 99 times in 100 (Poisson)."""
    count, chance = 0, math.exp(-expected)
    while chance < 0.99:
        count += 1
        chance += math.exp(count * math.log(expected) - expected - math.lgamma(count + 1))
    return count


def measure(redis: Redis, count: int, probes: int) -> bool:
    def cpu() -> float:
        server = redis.info("cpu")
        return time.process_time() + float(server["used_cpu_user"] + server["used_cpu_sys"])

    bloom, exact = RedisBloom(redis, 1), RedisSet(redis, 2)
    for seen in (exact, bloom):
        start = cpu()
        seen.add(urls("news", count))
        speed, stats = count / (cpu() - start), seen.stats()
        print(f"{stats.kind}: {stats.count:,} URLs, {stats.memory / 1e6:.2f} MB, {speed:,.0f} a CPU second")
    missed = len(bloom.unseen(urls("news", count)))
    wrong = probes - len(bloom.unseen(urls("other", probes)))
    print(f"false negatives: {missed}")
    print(f"false positives: {wrong} of {probes:,}; computed rate {stats.error_rate:.2g}, bound {ERROR_RATE}")
    within = stats.error_rate <= ERROR_RATE and wrong <= most_errors(probes * ERROR_RATE)
    return within and not missed and stats.memory <= 8e6 * max(1, count / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--urls", type=int, default=1_000_000)
    parser.add_argument("--probes", type=int, default=2_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        socket = str(Path(folder, "redis.sock"))
        command = ["redis-server", "--port", "0", "--unixsocket", socket, "--save", "", "--dir", folder]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
            try:
                redis = Redis(
                    unix_socket_path=socket, socket_timeout=60, retry=Retry(ConstantBackoff(0.1), 100)
                )
                holds = measure(redis, options.urls, options.probes)
            finally:
                server.terminate()
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    main()
