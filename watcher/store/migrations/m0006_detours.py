"""Where a check goes on that was deferred between a redirect and its target."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    op.add_column("pages", sa.Column("detour", sa.Text()))
