"""How evenly hosts are shared out, and how many move when a worker joins.

python benchmarks/ownership.py [--hosts N] [--fleets N]
"""

import argparse
import sys
from collections import Counter

from watcher.frontier.ownership import owner_of

WEIGHTS = {"equal": [32] * 8, "mixed": [16, 16, 32, 32, 32, 32, 64, 64]}


def measure(hosts: list[str], weights: dict[str, float]) -> tuple[float, float, int]:
    """The most that a share is above its due, the part that a ninth moves, and moves that went elsewhere."""
    before = [owner_of(host, weights) for host in hosts]
    total = sum(weights.values())
    excess = max(n / (len(hosts) * weights[worker] / total) - 1 for worker, n in Counter(before).items())
    ninth = f"{next(iter(weights))}9"
    larger = weights | {ninth: 32}
    moved = [new for host, old in zip(hosts, before, strict=True) if (new := owner_of(host, larger)) != old]
    return excess, len(moved) / len(hosts), sum(owner != ninth for owner in moved)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=100_000)
    parser.add_argument("--fleets", type=int, default=5, help="how many sets of worker ids to try")
    asked = parser.parse_args()
    hosts = [f"www.site{n}.example" for n in range(asked.hosts)]
    holds = True
    for kind, weights in WEIGHTS.items():
        fleets = ({f"box{f}-{n}": w for n, w in enumerate(weights, 1)} for f in range(asked.fleets))
        excess, moved, strays = map(max, zip(*(measure(hosts, fleet) for fleet in fleets), strict=True))
        print(
            f"{kind} weights, worst: {excess:.1%} above its due; a ninth moves {moved:.1%}, {strays} astray"
        )
        holds &= excess <= 0.05 and moved <= 0.12 and not strays
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
