"""Users' own spiders: their runs, requests, stored replies and items."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    def owner(name: str, target: str, *, primary_key: bool = True) -> sa.Column[int]:
        key = sa.ForeignKey(target, ondelete="CASCADE")
        return sa.Column(
            name, sa.Integer(), key, primary_key=primary_key, nullable=False, autoincrement=False
        )

    op.add_column("pages", sa.Column("key", sa.Text()))
    op.add_column("events", sa.Column("item", sa.JSON(none_as_null=True)))
    op.create_table(
        "spiders",
        owner("watch_id", "watches.id"),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("run", "complete_run")),
        *(sa.Column(name, sa.Text()) for name in ("code", "problem")),
        *(sa.Column(name, sa.JSON(), nullable=False) for name in ("workers", "listers", "key_fields")),
    )
    texts = "callback", "parent", "kwargs", "code", "linked_code", "state", "reason", "parked"
    numbers = "first_run", "linked_run", "read_run", "failed_run", "failures", "item_count"
    op.create_table(
        "requests",
        owner("watch_id", "watches.id"),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("url", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in texts),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in numbers),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("is_list", "quiet")),
        *(sa.Column(name, sa.Double()) for name in ("checked_at", "due_at")),
        *(
            sa.Column(name, sa.Double(), nullable=False)
            for name in ("changes", "quiet_seconds", "changed_seconds")
        ),
    )
    op.create_table(
        "replies",
        owner("watch_id", "watches.id"),
        sa.Column("key", sa.Text(), primary_key=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("url", "variant", "digest")),
        sa.Column("headers", sa.JSON(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "items",
        owner("page_id", "pages.id"),
        owner("watch_id", "watches.id", primary_key=False),
        sa.Column("found_run", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("source", "code", "pending")),
    )
    op.create_index("ix_items_pending", "items", ["watch_id", "pending"])
