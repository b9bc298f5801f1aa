from itertools import groupby

from hypothesis import given
from hypothesis import strategies as st

from watcher.model.spans import merged, thinned, within


def spans_of(held):
    runs = [[at for at, _ in run] for has, run in groupby(enumerate(held), key=lambda one: one[1]) if has]
    return [(run[0], run[-1] + 1 if run[-1] + 1 < len(held) else None) for run in runs]


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=12))
def test_spans_agree_with_looking_at_every_version(pairs):
    held, other = zip(*pairs, strict=True)
    assert merged(spans_of(held) + spans_of(other)) == spans_of([a or b for a, b in pairs])
    assert within(spans_of(held), len(held) // 2) == spans_of(held[: len(held) // 2])
    kept = [at for at, stays in enumerate(other) if stays or at == len(held) - 1]
    left = [(kept[a], b and kept[b]) for a, b in spans_of([held[at] for at in kept])]
    assert thinned(spans_of(held), kept) == left
