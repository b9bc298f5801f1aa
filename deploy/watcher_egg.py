"""Scrapy's settings inside the egg.

Scrapyd puts an egg last on the path, where an installed watcher would run in place of the deployed one.
"""

import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
globals().update(
    {name: value for name, value in vars(import_module("watcher.settings")).items() if name.isupper()}
)
