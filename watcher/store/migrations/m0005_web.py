"""Logins, and the indexes that the web page's lists are read from."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    op.create_table(
        "logins",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_index("ix_events_inbox", "events", ["unread", "number", "page_id", "type"])
    op.create_index("ix_events_timeline", "events", ["page_id", "number"])
    op.create_index("ix_pages_role", "pages", ["watch_id", "role"])
