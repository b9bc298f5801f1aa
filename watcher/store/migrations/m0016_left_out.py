"""The search index also holds the text that a watch's rules leave out."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    op.add_column("passages", sa.Column("left_out", sa.Boolean(), nullable=False, server_default=sa.false()))
