import pytest

from tests.support.servers import missing
from watcher.download.hop import Refusal


@pytest.fixture
def chromium():
    try:
        from watcher.download.render.browser import find_browser

        return find_browser(None)
    except (ImportError, Refusal):
        missing("Chromium, or the browser extra,")
