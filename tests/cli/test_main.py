import subprocess
import sys

import pytest

from tests.support.site import terms

LOADED = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from watcher.cli.main import main
main()
"""
RARELY_NEEDED = {"alembic", "apprise", "fastapi", "numpy", "openpyxl", "playwright", "pydantic", "redis"}
RARELY_NEEDED |= {"warcio", "sqlalchemy.dialects.postgresql"}
CRAWLING = {"scrapy", "twisted"}


def loaded(watcher, *arguments):
    command = [sys.executable, "-c", LOADED, *arguments]
    done = subprocess.run(command, env=watcher.env, capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def test_a_command_imports_only_what_it_needs(watcher, site):
    site.pages["/page"] = terms()
    watcher.configure(site.url())
    watcher.check()
    assert not loaded(watcher, "list") & (RARELY_NEEDED | CRAWLING)
    assert not loaded(watcher, "check") & (RARELY_NEEDED | CRAWLING | {"watcher.cli.export"})
    assert loaded(watcher, "check", "--all") & (RARELY_NEEDED | CRAWLING) == CRAWLING


@pytest.mark.parametrize("arguments", [["--data", "elsewhere", "list"], ["list", "--data=elsewhere"]])
def test_a_variable_is_also_a_flag_before_or_after_the_command(watcher, arguments):
    watcher.run(*arguments)
    assert (watcher.home / "elsewhere" / "watcher.db").exists()
    assert not watcher.data.exists()
