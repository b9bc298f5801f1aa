"""Whether an item is new, changed or as it was, and whether that alerts. It writes nothing."""

import time
from dataclasses import replace

from sqlalchemy import Connection

from watcher.diff.items import diff_fields
from watcher.diff.summary import shortened, summarise
from watcher.documents.items import field_texts, fingerprint, item_of
from watcher.model.events import Edits, Notice, counted, silenced
from watcher.model.items import Item
from watcher.model.pages import Page
from watcher.noise.rules.apply import silence_fields
from watcher.store import items, requests, versions
from watcher.store.items import KnownItem
from watcher.tracking.fields import BadItem
from watcher.tracking.identity import own_meta
from watcher.tracking.run import SpiderRun
from watcher.tracking.visit import Finding, Visit

BY_CODE = "the spider's code changed"
BASELINE = "the first complete run had not ended"
_LONGEST_SHOWN = 500  # characters of a new item's field, in its event's edits


class Judge:
    def __init__(self, run: SpiderRun) -> None:
        self._run = run
        self.unsaved: dict[str, str] = {}  # the fingerprints of findings that are not written yet
        self.disputed: set[str] = set()  # requests whose item another page has given too
        self._recoded: set[str | None] = set()  # the fields that new code was seen to change

    def judge(self, visit: Visit, identity: str, item: Item) -> Finding | None:
        """None for an item that this run has had already, as when it slides to a list's next page."""
        run, digest, now = self._run, fingerprint(item), time.time()
        with run.workspace.database.read() as connection:
            known = items.get_item(connection, run.watch.id, identity)
            if self._is_repeat(connection, visit, identity, item, digest, known):
                return None
            is_new = known is None or known.page.result == "removed"
            before = known.page if known else Page(0, run.watch.id, "", "", "item", due_at=None)
            old = None if is_new or before.fingerprint == digest else last_item(connection, before)
        visit.fingerprints[identity] = self.unsaved[identity] = digest
        visit.note_entry(is_new=known is None or is_new or (known.found_run > run.state.complete_run))
        link = item.link or run.watch.url
        page = replace(before, url=link, request_url=link, key=item.key, result="unchanged", checked_at=now)
        edits = silence_fields(self._edits(visit, identity, old, item), run.watch) if old else ()
        notice = None
        if is_new or before.fingerprint != digest:
            differs = any(edit.ignored in (None, BY_CODE, BASELINE) for edit in edits)
            page = replace(page, version=(page.version or 0) + 1, fingerprint=digest, result="minor")
            if is_new or differs:
                page = replace(page, result="new" if is_new else "changed", changed_at=now)
        if is_new and self._is_news(visit, identity):
            notice = Notice("item.added", f"New item: {item.title}", _opening(item), item=item.fields)
        elif news := counted(edits):
            notice = Notice("item.changed", f"{item.title} – {summarise(news)}", news, item=item.fields)
        pending = known.pending if known else None
        if page.result in ("new", "changed") or pending == items.OWED:
            pending = run.token
        return Finding(
            identity,
            item,
            page,
            visit.source,
            pending,
            edits,
            notice,
            is_owed=bool(known and known.pending == items.OWED),
        )

    def _is_repeat(
        self,
        connection: Connection,
        visit: Visit,
        identity: str,
        item: Item,
        digest: str,
        known: KnownItem | None,
    ) -> bool:
        """Raises BadItem where the other item of this key has other fields."""
        run, other = self._run, visit.fingerprints.get(identity) or self.unsaved.get(identity)
        if (
            other is None
            and known
            and known.page.result != "removed"
            and (known.source != visit.source or not known.source)
        ):
            if known.found_run == run.number:
                other = known.page.fingerprint
            elif known.source and known.page.fingerprint != digest:
                # The page that gave it is still linked, and keeps it. Or the two would take turns.
                owner = requests.get_request(connection, run.watch.id, known.source)
                if (
                    owner
                    and not owner.is_list
                    and owner.read_run <= known.found_run
                    and owner.linked_run == run.number
                    and not owner.state
                ):
                    other = known.page.fingerprint
                    self.disputed.add(known.source)
        if other and other != digest:
            advice = "name the fields that tell them apart in WATCHER_KEY"
            raise BadItem("duplicate_key", f"another item has its key {item.key!r}; {advice}")
        return other is not None

    def _is_news(self, visit: Visit, identity: str) -> bool:
        replay = visit.replay
        by_code = (
            self._run.is_new_code
            if visit.tag is None
            else replay and (replay.is_same or identity in replay.before)
        )
        return not (self._run.is_baseline or visit.quiet or by_code)

    def _edits(self, visit: Visit, identity: str, old: Item, new: Item) -> Edits:
        edits, replay = diff_fields(old, new), visit.replay
        if self._run.is_baseline:
            return silenced(edits, BASELINE)
        if visit.tag is None and self._run.is_new_code:  # there is no reply to tell by
            return silenced(edits, BY_CODE)
        if not edits or not (replay or (visit.quiet and self._run.is_new_code)):
            return edits
        real: Edits = ()
        if replay and identity in replay.before and identity in replay.now:
            real, unsure = _by_the_site(replay.before[identity], replay.now[identity], new, edits)
        else:  # where the reply differs, the item has come from another page, whose old reply is not at hand
            unsure = set() if replay and replay.is_same else {edit.section for edit in edits}
        unsure |= _handed_over(visit, edits)
        own = [edit for edit in edits if edit.section not in {each.section for each in real}]
        self._recoded.update(edit.section for edit in own if edit.section not in unsure)
        unsure -= self._recoded | (old.fields.keys() ^ new.fields.keys())
        return real + tuple(
            edit if edit.section in unsure else replace(edit, ignored=BY_CODE) for edit in own
        )


def _by_the_site(before: Item, now: Item, stored: Item, edits: Edits) -> tuple[Edits, set[str | None]]:
    """The edits between what the callback makes of two replies, and the fields that may follow from them.

    Those are the fields that a pipeline ahead has made, since no pipeline is run again.
    """
    raw, kept = field_texts(now), field_texts(stored)
    made: set[str | None] = {name for name in {*raw, *kept} if raw.get(name) != kept.get(name)}
    moved, differing = diff_fields(before, now), {edit.section for edit in edits} - made
    real = tuple(edit for edit in moved if edit.section in differing)
    return real, made if any(edit.section in made for edit in moved) else set()


def _handed_over(visit: Visit, edits: Edits) -> set[str | None]:
    """The fields that may differ because the page that links here passes on other data than it did."""
    if visit.tag is None or visit.tag.same_input:
        return set()
    if visit.known and visit.known.kwargs != visit.tag.kwargs:
        return {edit.section for edit in edits}
    carried = repr(own_meta(visit.untouched)) if visit.untouched else ""
    return {edit.section for edit in edits if edit.after and edit.after in carried}


def last_item(connection: Connection, page: Page) -> Item | None:
    snapshot = versions.if_whole(versions.get_snapshot, connection, page.id, page.version or 0)
    return item_of(snapshot) if snapshot else None


def _opening(item: Item) -> Edits:
    edits = (edit for edit in diff_fields(None, item) if edit.after not in (item.title, item.link))
    return tuple(replace(edit, after=shortened(edit.after or "", _LONGEST_SHOWN)) for edit in edits)
