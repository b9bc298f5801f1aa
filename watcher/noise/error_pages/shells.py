"""Pages that are empty until their scripts have run."""

from __future__ import annotations

import re

from watcher.errors import PageError
from watcher.model.content import Block, Version
from watcher.model.watch import Watch
from watcher.noise.error_pages.notices import pattern, plain

_MOUNT = r"(?i)root|app|__next|__nuxt|___gatsby|svelte|[\w-]+[-_](?:root|app)"
_FRAME = re.compile("Skip to|©")
_SCRIPTS = r"javascript|\bjs\b|جاوا.?اسکریپت"
_ENABLE = (
    "enabl|requir|need|turn on|disabled|aktivier|benötig|schakel|nodig|activ|habilit|etkinleştir"
    "|启用|开启|فعال"
)
_LOADING = (
    r"(?:(?:page |app |content )?(?:is )?loading(?: \w+){0,2}|wird geladen|lädt|(?:bezig met )?laden"
    r"|chargement(?: en cours)?"
    r"|cargando|yükleniyor|(?:正在)?加载中?|در حال بارگذاری|redirecting|\.\.\.|…)\W*"
    r"(?:(?:please wait|bitte warten|even geduld|veuillez patienter|(?:por favor,? )?espere|lütfen bekleyin"
    r"|请稍[候等后]|لطفا صبر کنید)\W*)?"
    r"|please wait while .{0,30}load.{0,30}|\{\{[\w .|$]+\}\}"
)


def emptiness(version: Version, own: list[Block], watch: Watch) -> PageError | None:
    """The failure of a page that is an empty shell. `own` is the page without its boilerplate."""
    tree = version.tree
    if tree is None or version.format != "html":
        return None
    has_scripts = next(tree.iter("script"), None) is not None
    if not version.blocks and not has_scripts:
        return PageError("the page has no visible text", "empty")
    said = [block for block in own[:20] if not _awaits_scripts(block) and not _FRAME.match(block.text)]
    if len(said) > 1 or (said and said[0].kind != "heading" and said[0].text != version.title):
        return None
    loading = has_scripts and any(pattern(_LOADING).fullmatch(plain(block.text)) for block in own)
    unfilled = has_scripts and any(
        re.fullmatch(_MOUNT, each.get("id") or str(each.tag))
        and not "".join(map(str, each.itertext())).strip()
        for each in tree.iter("*")
    )
    if not (loading or unfilled or all(map(_awaits_scripts, version.blocks))):
        return None
    advice = "name an element to wait for with wait_for" if watch.render else "set render = true"
    return PageError(
        f"the page is an empty application shell: {advice}", None if watch.render else "needs_render"
    )


def _awaits_scripts(block: Block) -> bool:
    text = plain(block.text)
    if len(text) > 300:
        return False
    if pattern(_LOADING).fullmatch(text) or (re.search(_SCRIPTS, text) and re.search(_ENABLE, text)):
        return True
    element = block.element
    if element is None:
        return False
    # Some sites put their whole content in `noscript`; a plea for scripts is short.
    plea = element if element.tag == "noscript" else next(element.iterancestors("noscript"), None)
    return plea is not None and sum(len(str(piece).strip()) for piece in plea.itertext()) < 400
