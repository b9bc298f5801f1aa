"""Site watches: how their pages were found, the texts of their lists, and imported filters."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    def watch_id(*, primary_key: bool) -> sa.Column[int]:
        owner = sa.ForeignKey("watches.id", ondelete="CASCADE")
        return sa.Column(
            "watch_id", sa.Integer(), owner, primary_key=primary_key, nullable=False, autoincrement=False
        )

    def page_id(*, primary_key: bool) -> sa.Column[int]:
        owner = sa.ForeignKey("pages.id", ondelete="CASCADE")
        return sa.Column(
            "page_id", sa.Integer(), owner, primary_key=primary_key, nullable=False, autoincrement=False
        )

    op.create_table(
        "sites",
        watch_id(primary_key=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("seed", "home", "scope", "stamp")),
        sa.Column("private", sa.Boolean(), nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("taken", "waiting", "sources")),
        sa.Column("session_ids", sa.Text(), nullable=False),
    )
    flags = ("direct", "with_seed", "surveyed", "has_next", "is_hub", "dead_end", "held", "is_news")
    op.create_table(
        "origins",
        page_id(primary_key=True),
        watch_id(primary_key=False),
        sa.Column("found_at", sa.Double(), nullable=False),
        *(sa.Column(name, sa.Integer()) for name in ("referrer", "alias_of")),
        *(sa.Column(name, sa.Text()) for name in ("words", "parked", "doubt")),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in flags),
    )
    op.create_index("ix_origins_doubt", "origins", ["watch_id", "doubt"])
    op.create_index("ix_origins_alias_of", "origins", ["alias_of"])
    unfetched = sa.text("checked_at IS NULL AND due_at IS NOT NULL")
    op.create_index(
        "ix_pages_unfetched",
        "pages",
        ["watch_id", "priority"],
        sqlite_where=unfetched,
        postgresql_where=unfetched,
    )
    op.create_table(
        "list_texts",
        watch_id(primary_key=True),
        sa.Column("digest", sa.BigInteger(), primary_key=True, autoincrement=False),
        page_id(primary_key=False),
    )
    op.create_index("ix_list_texts_page_id", "list_texts", ["page_id"])
    op.create_table(
        "imported_filters",
        watch_id(primary_key=True),
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("filter", sa.LargeBinary(), nullable=False),
    )
    op.create_index("ix_versions_fingerprint", "versions", ["fingerprint"])
