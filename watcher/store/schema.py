"""All tables. Times are seconds since the epoch."""

from __future__ import annotations

from dataclasses import fields

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from watcher.model.offers import Offer

metadata = MetaData()


def owned_by(key: str) -> ForeignKey:
    return ForeignKey(key, ondelete="CASCADE")


# Small facts about the store as a whole.
facts = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# The configuration and the lists that watches come from.
files = Table(
    "files",
    metadata,
    Column("path", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("digest", Text),
    Column("problems", JSON, nullable=False),
)

# Watches are looked up by these options, so each is copied to a column: a list as JSON, and unset as null.
COPIED_OPTIONS = ("kind", "tags", "notify")

watches = Table(
    "watches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("address", Text, nullable=False, index=True),  # the canonical form of its URL
    Column("name", Text, index=True),
    Column("options", JSON, nullable=False),
    Column("additions", JSON, nullable=False),  # rules among the options that its file does not have
    Column("origin", Text),  # the file that added it
    Column("state", Text, nullable=False, index=True),
    Column("muted", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("was_paused", Boolean, nullable=False, server_default=false()),  # when it left its file
    *(Column(name, Text) for name in COPIED_OPTIONS),
    # Redis keys and filter files are named by the id, so none is ever used twice.
    sqlite_autoincrement=True,
)

for _name in COPIED_OPTIONS:
    # Partial on PostgreSQL too, by its migration. Saying so here would make every command load that dialect.
    Index(f"ix_watches_with_{_name}", watches.c.id, sqlite_where=watches.c[_name].is_not(None))

# The columns are the fields of model.pages.Page, and `host`.
pages = Table(
    "pages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("watch_id", Integer, owned_by("watches.id"), nullable=False),
    Column("url", Text, nullable=False),
    Column("request_url", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("role", Text, nullable=False, default="seed"),
    Column("key", Text),  # of an item, whose `url` is a digest of it, and `request_url` its link
    Column("depth", Integer, nullable=False, default=0),
    Column("priority", Double, nullable=False, default=0.0),
    Column("announce", Boolean, nullable=False, default=False),
    Column("may_be_private", Boolean, nullable=False),
    Column("revision", Integer, nullable=False, default=0),
    Column("due_at", Double, index=True),
    Column("checked_at", Double),
    Column("result", Text),
    Column("http", Integer),
    Column("reason", Text),
    Column("code", Text),
    Column("failures", Integer, nullable=False, default=0),
    Column("failing_alerted", Boolean, nullable=False, default=False),
    Column("version", Integer),
    Column("alerted_version", Integer),
    Column("detour", Text),
    Column("final_url", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("body_digest", Text),
    Column("markup_digest", Text),
    Column("fingerprint", Text),
    Column("reading", Text),
    Column("flips", JSON(none_as_null=True)),
    Column("changed_at", Double),
    Column("changes", Double, nullable=False, default=0.0),
    Column("quiet_seconds", Double, nullable=False, default=0.0),
    Column("changed_seconds", Double, nullable=False, default=0.0),
    Column("succeeded_at", Double),
    Column("validators_stuck", Boolean, nullable=False, server_default=false()),
    Column("is_product", Boolean, nullable=False, server_default=false()),
    # The migrations make `watch_id` and `url` unique together, on PostgreSQL by a digest.
    sqlite_autoincrement=True,
)

versions = Table(
    "versions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("page_id", Integer, owned_by("pages.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("time", Double, nullable=False, index=True),
    Column("result", Text, nullable=False),  # new, minor, changed or imported
    Column("title", Text),
    Column("summary", Text),
    Column("fingerprint", Text),
    Column("edits", LargeBinary, nullable=False),  # compressed JSON, with the edits that did not count
    UniqueConstraint("page_id", "number", name="uq_versions_number"),
    sqlite_autoincrement=True,
)

# Apart from `versions`, so that listing a history reads no bodies.
snapshots = Table(
    "snapshots",
    metadata,
    Column("version_id", Integer, owned_by("versions.id"), primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("content_type", Text),
    Column("status", Integer),  # with `headers`, unknown for what release 1.0 stored
    Column("headers", LargeBinary),  # compressed JSON
    Column("base_id", Integer),  # the version whose body this one is a delta against
    Column("chain", Integer, nullable=False),  # deltas since the last whole body
    Column("body", LargeBinary, nullable=False),
)

# A page's newest bytes, where its rules hid a difference from its last version. A wider rule is
# then compared with what the page last showed, and does not bring up old changes.
latest_snapshots = Table(
    "latest_snapshots",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("content_type", Text),
    Column("body", LargeBinary, nullable=False),  # a delta against the last version
)

# Runs of days, counted from 1970 in UTC, on each of which a check of the page has worked.
checked_days = Table(
    "checked_days",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True, autoincrement=False),
    Column("first", Integer, primary_key=True, autoincrement=False),
    Column("last", Integer, nullable=False),
)

screenshots = Table(
    "screenshots",
    metadata,
    Column("version_id", Integer, owned_by("versions.id"), primary_key=True, autoincrement=False),
    Column("image", LargeBinary, nullable=False),
)

# What a `quiet` rule has silenced on a page.
silences = Table(
    "silences",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True, autoincrement=False),
    Column("reason", Text, primary_key=True),  # it names the rule
    Column("edits", Integer, nullable=False),
    Column("time", Double, nullable=False),  # of the last
    Column("digests", JSON, nullable=False),  # of the sentences that the last brought
)

events = Table(
    "events",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("page_id", Integer, owned_by("pages.id"), nullable=False),
    Column("revision", Integer, nullable=False),
    Column("type", Text, nullable=False),
    Column("time", Double, nullable=False, index=True),
    Column("version", Integer),  # the edits lead from version `since` to this one
    Column("since", Integer),
    Column("unread", Boolean, nullable=False, default=True),
    Column("summary", Text, nullable=False),
    Column("code", Text),  # of a failure
    Column("item", JSON(none_as_null=True)),
    *(Column(name, Text) for name in ("title", "text", "moved_from")),
    Column("more_edits", Integer, nullable=False),
    Column("edits", LargeBinary, nullable=False),
    UniqueConstraint("id", name="uq_events_id"),
    UniqueConstraint("page_id", "revision", "type", name="uq_events_check"),
    sqlite_autoincrement=True,
)

# Events that some channel has yet to get; see store.outbox.
outbox = Table(
    "outbox",
    metadata,
    Column("event", Integer, owned_by("events.number"), primary_key=True, autoincrement=False),
    Column("routed", Boolean, nullable=False, server_default=false(), index=True),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("event", Integer, owned_by("outbox.event"), primary_key=True),
    Column("channel", Text, primary_key=True),  # a digest of its address, which may hold a secret
    Column("state", Text, nullable=False, server_default="done"),
    Column("served", Text, nullable=False, server_default=""),  # digests of the recipients that have it
    Column("part", Integer),  # the first of the events with which it was last tried
    Index("ix_deliveries_channel", "channel", "state", "served", "part", "event"),
)

# The columns are the fields of store.channels.ChannelState.
channels = Table(
    "channels",
    metadata,
    Column("channel", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("name", "gets")),
    *(Column(name, Integer, nullable=False) for name in ("position", "failures")),
    *(Column(name, Boolean, nullable=False) for name in ("taken_out", "gone")),
    *(Column(name, Double, nullable=False) for name in ("retry_at", "not_before", "released_at")),
    Column("heartbeat_since", Double),
    Column("error", Text),
)

# What a language model said of an event. It answers the same question for later ones too.
judgements = Table(
    "judgements",
    metadata,
    Column("event", Integer, owned_by("events.number"), primary_key=True, autoincrement=False),
    Column("question", Text, nullable=False, index=True),  # a digest
    Column("summary", Text),
    Column("aside", Text),  # why it was not sent
)

hosts = Table(
    "hosts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("blocked", Boolean, nullable=False, default=False),
    Column("paused_at", Double, nullable=False, default=0.0),
    Column("ready_at", Double, nullable=False, default=0.0),
    Column("strikes", Integer, nullable=False, default=0),  # requests for a rest, in a row
)

# Work that a command hands to the process that is crawling.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("notify", Boolean, nullable=False),
    Column("options", JSON(none_as_null=True)),  # a watch to fetch without storing it
    Column("answer", JSON(none_as_null=True)),
    Column("body", LargeBinary),
    sqlite_autoincrement=True,
)

job_pages = Table(
    "job_pages",
    metadata,
    Column("job_id", Integer, owned_by("jobs.id"), primary_key=True),
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True, index=True),
    Column("line", JSON(none_as_null=True)),  # the result, once there is one
)


_FLAGS = ("direct", "with_seed", "links_read", "has_next", "is_hub", "dead_end", "held", "is_news")

origins = Table(
    "origins",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True, autoincrement=False),
    Column("watch_id", Integer, owned_by("watches.id"), nullable=False),
    Column("found_at", Double, nullable=False),
    *(Column(name, Integer) for name in ("referrer", "alias_of")),
    *(Column(name, Text) for name in ("words", "parked", "doubt")),
    *(Column(name, Boolean, nullable=False) for name in _FLAGS),
    Column("left_out", Integer, nullable=False, server_default="0"),
    Index("ix_origins_doubt", "watch_id", "doubt"),
    Index("ix_origins_alias_of", "alias_of"),
)

UNFETCHED = pages.c.checked_at.is_(None) & pages.c.due_at.is_not(None)

Index(
    "ix_pages_unfetched",
    pages.c.watch_id,
    pages.c.priority,
    sqlite_where=UNFETCHED,
)

sites = Table(
    "sites",
    metadata,
    Column("watch_id", Integer, owned_by("watches.id"), primary_key=True, autoincrement=False),
    *(Column(name, Text, nullable=False) for name in ("seed", "home", "scope", "stamp")),
    Column("private", Boolean, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("taken", "waiting", "sources")),
    Column("session_ids", Text, nullable=False),
)

# Each text of a paginated list, and the page that it was last seen on.
list_texts = Table(
    "list_texts",
    metadata,
    Column("watch_id", Integer, owned_by("watches.id"), primary_key=True, autoincrement=False),
    Column("digest", BigInteger, primary_key=True, autoincrement=False),
    Column("page_id", Integer, owned_by("pages.id"), nullable=False, index=True),
)

# A filter's URLs cannot be listed, so it is kept whole.
imported_filters = Table(
    "imported_filters",
    metadata,
    Column("watch_id", Integer, owned_by("watches.id"), primary_key=True, autoincrement=False),
    Column("digest", Text, primary_key=True),
    Column("filter", LargeBinary, nullable=False),
)

Index("ix_versions_fingerprint", versions.c.fingerprint)

observations = Table(
    "observations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("page_id", Integer, owned_by("pages.id"), nullable=False),
    Column("time", Double, nullable=False),
    # Prices are text, since SQLite would turn a numeric column into floats.
    *(Column(field.name, Text, nullable=field.name != "item") for field in fields(Offer) if field.compare),
    Column("gone", Boolean, nullable=False),
    Column("latest", Boolean, nullable=False),  # the newest row of its item
    Column("mark", Text),  # the price from which the next move is measured; see prices.alerts
    Column("mark_currency", Text),  # where it is not that of the price
    Index("ix_observations_gtin", "gtin"),
    Index("ix_observations_latest", "page_id", "latest"),
)

# The migration adds `passages_index`, which follows this table by itself.
passages = Table(
    "passages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("page_id", Integer, owned_by("pages.id"), nullable=False),
    Column("digest", BigInteger, nullable=False),
    Column("spans", JSON, nullable=False),  # of version numbers
    Column("folded", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("left_out", Boolean, nullable=False, server_default=false()),  # by the watch's rules
    UniqueConstraint("page_id", "digest", name="uq_passages_digest"),
)

# The columns are the fields of Progress.
indexed_pages = Table(
    "indexed_pages",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True, autoincrement=False),
    Column("reading", Text, nullable=False),
    Column("versions", Integer, nullable=False),
    Column("last", Integer),
)

logins = Table(
    "logins",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("expires_at", Double, nullable=False),
)

Index("ix_pages_role", pages.c.watch_id, pages.c.role)

# It holds all that a filter looks at, so that a rare tag costs no walk through the table.
Index("ix_events_inbox", events.c.unread, events.c.number, events.c.page_id, events.c.type)
Index("ix_events_timeline", events.c.page_id, events.c.number)


# The columns of these four are explained at their records, in store.spiders, store.requests and store.items.
spiders = Table(
    "spiders",
    metadata,
    Column("watch_id", Integer, owned_by("watches.id"), primary_key=True, autoincrement=False),
    *(Column(name, Integer, nullable=False) for name in ("run", "complete_run")),
    *(Column(name, Text) for name in ("code", "problem")),
    *(Column(name, JSON, nullable=False) for name in ("workers", "listers", "key_fields")),
)

requests = Table(
    "requests",
    metadata,
    Column("watch_id", Integer, owned_by("watches.id"), primary_key=True, autoincrement=False),
    Column("key", Text, primary_key=True),
    Column("url", Text, nullable=False),
    *(Column(name, Text) for name in ("callback", "parent", "kwargs", "code", "linked_code")),
    *(Column(name, Text) for name in ("state", "reason", "parked")),
    *(Column(f"{name}_run", Integer, nullable=False) for name in ("first", "linked", "read", "failed")),
    *(Column(name, Integer, nullable=False) for name in ("failures", "item_count")),
    *(Column(name, Boolean, nullable=False) for name in ("is_list", "quiet")),
    *(Column(name, Double) for name in ("checked_at", "due_at")),
    *(Column(name, Double, nullable=False) for name in ("changes", "quiet_seconds", "changed_seconds")),
)

replies = Table(
    "replies",
    metadata,
    Column("watch_id", Integer, owned_by("watches.id"), primary_key=True, autoincrement=False),
    Column("key", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("url", "variant", "digest")),
    Column("headers", JSON, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

items = Table(
    "items",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True, autoincrement=False),
    Column("watch_id", Integer, owned_by("watches.id"), nullable=False),
    Column("found_run", Integer, nullable=False),
    *(Column(name, Text) for name in ("source", "code", "pending")),
    Index("ix_items_pending", "watch_id", "pending"),
)
