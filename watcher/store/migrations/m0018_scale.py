"""The options that watches are looked up by get columns, so that no query parses a million options."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    op.create_index("ix_watches_state", "watches", ["state"])
    for name in ("kind", "tags", "notify"):
        op.add_column("watches", sa.Column(name, sa.Text))
        watches = sa.table("watches", sa.column("options", sa.JSON), sa.column(name))
        value, is_set = watches.c.options[name].as_string(), sa.text(f"{name} IS NOT NULL")
        op.execute(watches.update().where(value.is_not(None)).values({name: value}))
        op.create_index(
            f"ix_watches_with_{name}", "watches", ["id"], postgresql_where=is_set, sqlite_where=is_set
        )
