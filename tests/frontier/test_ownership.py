from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from watcher.frontier.ownership import owner_of

HOSTS = [f"shop{n}.example.com" for n in range(12_000)]
fleets = st.dictionaries(st.text(min_size=1, max_size=8), st.floats(0.01, 1000), min_size=2, max_size=6)


def test_shares_follow_weights():
    shares = Counter(owner_of(host, {"small": 1, "middle": 2, "large": 5}) for host in HOSTS)
    for worker, due in {"small": 1500, "middle": 3000, "large": 7500}.items():
        assert abs(shares[worker] - due) < 0.07 * due


@given(fleets, st.sampled_from(HOSTS))
def test_a_worker_that_leaves_moves_only_its_own_hosts(weights, host):
    owner = owner_of(host, weights)
    for gone in weights.keys() - {owner}:
        assert owner_of(host, {name: weight for name, weight in weights.items() if name != gone}) == owner


@given(fleets, st.sampled_from(HOSTS))
def test_the_order_of_the_workers_does_not_matter(weights, host):
    assert owner_of(host, weights) == owner_of(host, dict(reversed(weights.items())))
