"""A page that stops in the middle, though nothing in its reply's framing says so."""

from __future__ import annotations

from watcher.model.content import Version


def is_cut_off(old: Version, new: Version) -> bool:
    """A script that dies, or a connection that drops where no length was stated, leaves such a page.

    Many whole pages never close their tags, so the text must also end where the last version went on.
    """
    if old.unclosed or not new.unclosed or not old.blocks or not new.blocks:
        return False
    if any(block.text == old.blocks[-1].text for block in new.blocks[-3:]):
        return False
    last_words = new.blocks[-1].text.rstrip("<\ufffd")
    return any(block.text.startswith(last_words) for block in old.blocks)
