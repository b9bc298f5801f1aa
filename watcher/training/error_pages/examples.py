"""Labelled replies: real error pages, real pages, and written notices that are put into real pages."""

import html
import json
import tomllib
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any

from lxml.etree import Comment, tostring

from watcher.documents.classifier.model import MAIN
from watcher.errors import PageError
from watcher.model.content import Version
from watcher.model.watch import Watch
from watcher.noise.error_pages.detect import suspicion
from watcher.noise.wording import Features
from watcher.training.corpus import read_page, read_saved, read_snapshots, site_of
from watcher.training.judge.markup import tags
from watcher.training.judge.writer import Filler
from watcher.training.labels import Truth, label_blocks

_PLACE = "<!--notice-->"
_TRIALS = 12  # notices for each real page; one in six is put into that page
_CAPTCHA = '<div class="g-recaptcha"></div>'


@dataclass(frozen=True, slots=True)
class Example:
    site: str
    is_real: bool
    is_error: bool
    features: Features | None  # None where the judge would not be asked


def from_pairs(folder: Path) -> list[Example]:
    about, versions = json.loads((folder / "pairs.json").read_bytes()), read_snapshots(folder)
    pairs = ((versions[pair["old"]], versions[pair["new"]], pair["label"]) for pair in about["pairs"])
    return [
        Example(about["family"], True, label == "wall", suspicion(new, old, Watch(new.url)))
        for old, new, label in pairs
        if old and new
    ]


def from_page(path: Path, truth: Truth, filler: Filler) -> list[Example]:
    try:
        real = read_page(path, truth.url)
    except PageError:
        return []
    site, random, watch = site_of(truth.url) or path.name, Random(path.name), Watch(real.url)
    found = [Example(site, True, False, suspicion(real, None, watch))] * bool(real.blocks)
    for trial in range(_TRIALS):
        template, old = _small_site(random, filler) if trial % 6 else (_emptied(real, truth), real)
        is_error, has_past = random.random() < 0.6, old is real or random.random() < 0.5
        title, notice = _error(random, filler, has_past) if is_error else _real_notice(random, filler, old)
        usual = html.escape(old.title or "") if old else ""
        text = tags("title", random.choice((title, f"{title} | {usual}", usual, usual))) + template.replace(
            _PLACE, notice
        )
        if new := read_saved(text.encode(errors="replace"), real.url):
            found.append(Example(site, False, is_error, suspicion(new, old if has_past else None, watch)))
    return found


@cache
def _notices() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "notices.toml").read_text("utf-8"))


def _error(random: Random, filler: Filler, has_past: bool) -> tuple[str, str]:
    """A title and the markup. Where a page stood before, less need be said."""
    notices, pick = _notices(), random.choice
    kind = pick([*notices["errors"], *["trouble", "missing", "works", "challenge", "shell"] * 2])
    if kind == "shell":
        mount = pick(('<div id="root"></div>', '<div class="skeleton"></div>', *[""] * 2 * has_past))
        heading = tags("h1", pick(filler.labels)) * bool(mount and random.random() < 0.3)
        crumbs = tags("p", *random.sample(filler.labels, pick((0, 0, 1, 3)))) * (has_past and not heading)
        return "", f"{heading}{crumbs}{mount}<script></script>"
    headline, statement = (pick(notices["errors"][kind][part]) for part in ("headlines", "statements"))
    lines, way = [statement], random.random()
    if way < 0.3 and kind != "consent":
        headline = pick(("", pick(filler.labels), pick(notices["openers"])))
    elif way < 0.6 and kind != "consent":
        lines = [pick(filler.titles)] * (way < 0.5)
    lines += random.sample(notices["asides"], pick((0, 0, 1, 1, 2)) * (kind not in ("waiting", "consent")))
    if kind != "waiting" and (way < 0.1 or way > 0.8):
        lines += random.sample(filler.sentences, random.randint(1, 2))
    extra = {
        "challenge": _CAPTCHA * (random.random() < 0.3),
        "login": '<form><input type="email"><input type="password"></form>',
        "consent": tags("button", "Accept all", pick(("Reject", "Settings"))),
        "waiting": "<script></script>",
    }.get(kind, "")
    if extra == _CAPTCHA and random.random() < 0.4:
        headline, lines = pick(("", pick(filler.labels))), []
    title = pick((headline, headline, pick(notices["errors"][pick((kind, "trouble"))]["headlines"])))
    return title, _markup(random, headline, lines) + extra


def _real_notice(random: Random, filler: Filler, old: Version | None) -> tuple[str, str]:
    honest, pick = _notices()["honest"], random.choice
    own = next(
        (html.escape(block.text) for block in (old.blocks if old else ()) if block.kind == "heading"), "Home"
    )
    headline = pick((pick(honest["headlines"]), pick(filler.labels), pick(filler.titles), own))
    lines = [pick(honest["statements"]), *random.sample(filler.sentences, pick((0, 0, 0, 1, 3)))]
    rows = tags("ul", tags("li", *random.sample(filler.labels, random.randint(1, 9))))
    links = "".join(f'<p><a href="/{n}">{pick(filler.titles)}</a></p>' for n in range(random.randint(1, 30)))
    form = f"<form><input><textarea></textarea>{_CAPTCHA}</form>"
    extra, way = pick((*[""] * 8, rows, links, form)), random.random()
    if way < 0.15:  # a list with nothing in it, or nothing but a list
        lines, extra = [], pick((rows, links, links, "" if headline == own else rows))
    elif way < 0.25:
        lines = [pick((*random.sample(filler.sentences, 2), pick(filler.labels), str(random.randrange(400))))]
    elif way < 0.35:  # an article on errors
        kind = pick(list(_notices()["errors"].values()))
        headline = f"{pick(kind['headlines'])}: {pick((pick(filler.titles), pick(filler.labels)))}"
        lines = [
            *random.sample(filler.sentences, random.randint(8, 25)),
            *random.sample(kind["statements"], 3),
        ]
        random.shuffle(lines)
    if way > 0.9:  # where something is out of order, a headline may say no more than a site's would
        headline = pick(_notices()["errors"][pick(("works", "denied"))]["headlines"][:5])
        lines = [f"{pick(filler.titles)}, {pick(('Monday', 'on 3 May', 'from €12', 'tickets', 'the pool'))}"]
    headline *= not lines or random.random() < 0.8
    return headline, _markup(random, headline, lines) + extra


def _markup(random: Random, headline: str, lines: list[str]) -> str:
    heading = tags(random.choice(("h1", "h1", "h2", "p")), headline) * bool(headline)
    return heading + tags("p", *([" ".join(lines)] if random.random() < 0.4 else lines))


def _small_site(random: Random, filler: Filler) -> tuple[str, Version | None]:
    """A template, which a server's own notice lacks, and the page that stood there before."""
    menu = " ".join(f'<a href="/{n}">{label}</a>' for n, label in enumerate(random.sample(filler.labels, 5)))
    script = "<script></script>" * (random.random() < 0.5)
    template = (
        f"{tags('nav', menu)}<main>{_PLACE}</main>{tags('footer', random.choice(filler.titles))}{script}"
    )
    name, lines = random.choice(filler.labels), random.sample(filler.sentences, random.choice((1, 2, 5, 20)))
    old = tags("title", name) + template.replace(_PLACE, tags("h1", name) + tags("p", *lines))
    return random.choice((template, _PLACE + script)), read_saved(
        old.encode(errors="replace"), "https://example.com/"
    )


def _emptied(version: Version, truth: Truth) -> str:
    """A real page without its main text."""
    assert version.tree is not None
    tree, classes = deepcopy(version.tree), label_blocks(version.blocks, truth)
    main = {block.element for block, kind in zip(version.blocks, classes, strict=True) if kind == MAIN}
    copies = [
        copy
        for each, copy in zip(version.tree.iter(), tree.iter(), strict=True)
        if each in main or each.tag == "h1"
    ]
    for element in (*copies, *tree.iter("title")):
        element.clear(keep_tail=True)
    body = tree.find("body")
    (copies[0] if copies else tree if body is None else body).append(Comment("notice"))
    for element in (*copies, *tree.iter("title")):
        element.tag = "div" if element.tag != "title" else "meta"
    return tostring(tree, encoding="unicode", method="html")
