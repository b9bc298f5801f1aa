"""A row for each alert and channel, the state of every channel, and what a language model said."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    op.add_column("outbox", sa.Column("routed", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index("ix_outbox_routed", "outbox", ["routed"])
    # Until now a row meant that the channel had got the event.
    op.add_column("deliveries", sa.Column("state", sa.Text(), nullable=False, server_default="done"))
    op.add_column("deliveries", sa.Column("served", sa.Text(), nullable=False, server_default=""))
    op.add_column("deliveries", sa.Column("part", sa.Integer()))
    op.create_index("ix_deliveries_channel", "deliveries", ["channel", "state", "served", "part", "event"])
    op.create_table(
        "channels",
        sa.Column("channel", sa.Text(), primary_key=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "gets")),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("position", "failures")),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("taken_out", "gone")),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("retry_at", "not_before", "released_at")),
        sa.Column("heartbeat_since", sa.Double()),
        sa.Column("error", sa.Text()),
    )
    op.execute(
        "INSERT INTO channels SELECT channel, 'a channel', '', 0, failures, false, false, retry_at, 0, 0, "
        "NULL, error FROM failing_channels"
    )
    op.drop_table("failing_channels")
    event = sa.ForeignKey("events.number", ondelete="CASCADE")
    op.create_table(
        "judgements",
        sa.Column("event", sa.Integer(), event, primary_key=True, autoincrement=False),
        sa.Column("question", sa.Text(), nullable=False, index=True),
        *(sa.Column(name, sa.Text()) for name in ("summary", "aside")),
    )
