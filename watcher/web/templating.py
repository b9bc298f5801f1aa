"""Templates and assets, read from the package so that they work from a wheel or a zipped egg."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined

from watcher import __version__
from watcher.model.pages import SOURCES
from watcher.web import wording

_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
ASSETS = {
    entry.name: _MEDIA_TYPES[suffix]
    for entry in files(__package__).joinpath("static").iterdir()
    if (suffix := entry.name.rpartition(".")[2]) in _MEDIA_TYPES
}


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text("utf-8")


@cache
def asset_url(name: str) -> str:
    """An asset's address. It changes with the content, so browsers may cache it for ever."""
    return f"/static/{name}?v={hashlib.sha256(asset(name).encode()).hexdigest()[:10]}"


def inline_style_hash() -> str:
    """The CSP hash of base.css, which the open pages hold inline since assets need a login."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(asset('base.css').encode()).digest()).decode()}'"


def template_names() -> list[str]:
    return [entry.name for entry in files(__package__).joinpath("templates").iterdir()]


templates = Environment(
    loader=FunctionLoader(lambda name: files(__package__).joinpath("templates", name).read_text("utf-8")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(wording.FILTERS)
templates.globals.update(
    asset=asset,
    asset_url=asset_url,
    release=__version__,
    link=wording.link,
    labels=wording.LABELS,
    source_roles=SOURCES,
)
