import pytest

from watcher.download.backoff import backoff_seconds
from watcher.times import due_again

NOW = 1_800_000_000.0  # Fri, 15 Jan 2027 08:00:00 GMT


@pytest.mark.parametrize(
    ("retry_after", "strikes", "seconds"),
    [
        (None, 0, 60),
        ("5", 0, 60),
        ("600", 0, 600),
        ("600", 4, 960),
        (None, 5000, 86400),
        ("9" * 400, 0, 7 * 86400),
        ("Fri, 15 Jan 2027 09:00:00 GMT", 0, 3600),
        ("Fri, 15 Jan 2021 09:00:00 GMT", 0, 60),
        ("tomorrow", 1, 120),
        ("²", 0, 60),
    ],
)
def test_rest(retry_after, strikes, seconds):
    assert backoff_seconds(retry_after, strikes, NOW) == seconds


@pytest.mark.parametrize(("failures", "hours"), [(0, 24), (1, 1), (3, 4), (900, 24)])
def test_a_failing_page_is_tried_before_its_interval_is_up(failures, hours):
    assert due_again("1d", failures, NOW) == NOW + hours * 3600
