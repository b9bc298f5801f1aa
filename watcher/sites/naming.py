"""What to call a page in an event, and how it begins."""

from collections.abc import Callable
from urllib.parse import unquote

from watcher.diff.summary import shortened
from watcher.documents.outline import Outline
from watcher.model.content import Version
from watcher.noise.error_pages.evidence import own_blocks

_LONGEST_TITLE, _OPENING = 150, 600  # characters


def page_title(version: Version, is_repeated: Callable[[str], bool] = lambda text: False) -> str:
    """Its main heading, else its title or its file's name. Some sites give all pages the same of either."""
    page = Outline(version)
    headings = [block for block in own_blocks(page, _OPENING) if block.kind == "heading"][:3]
    main = [block.text for block in headings if getattr(block.element, "tag", "h1") == "h1"]
    own = (text for text in (*main, *(block.text for block in headings)) if not is_repeated(text))
    heading, title = next(own, "").strip("¶#§🔗 "), version.title or ""
    is_its_name = heading and (main or not title or heading in title)
    name = (
        heading
        if is_its_name
        else title or unquote(version.url.partition("?")[0].rstrip("/").rpartition("/")[2])
    )
    return shortened(name, _LONGEST_TITLE)


def opening(version: Version, title: str, is_repeated: Callable[[str], bool]) -> str:
    """What follows its title, without bare links: menus that no markup gives away are among those."""
    blocks = own_blocks(Outline(version), 2 * _OPENING)[:100]
    start = next(
        (n + 1 for n, block in enumerate(blocks) if block.kind == "heading" and block.text.startswith(title)),
        0,
    )
    texts = (block.labelled for block in blocks[start : start + 40] if block.linked < len(block.text))
    return shortened(" ".join(text for text in texts if not is_repeated(text)), _OPENING)
