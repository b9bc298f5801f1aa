import pytest

from watcher.documents.dates import find_date


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04T09:00:00Z",
        "Posted March 4th, 2026 at noon",
        "4 Mar. 2026",
        "am 4. März 2026",
        "4 de marzo de 2026",
        "4 Mart 2026",
        "4 марта 2026",
        "2026年3月4日",
        "04.03.2026",
        "04/03/2026",
        "31.02.2026 or 4.3.2026",
    ],
)
def test_spellings(text):
    assert find_date(text) == "2026-03-04"


def test_the_month_comes_first_when_asked_or_when_it_must():
    assert find_date("03/04/2026", month_first=True) == "2026-03-04"
    assert find_date("03/24/2026") == "2026-03-24"


@pytest.mark.parametrize("text", ["March 2026", "12 apples 2026", "order 120260304"])
def test_what_is_no_date(text):
    assert find_date(text) is None
