"""Validators that cannot be trusted, a pause that outlasts a watch's absence, and addresses of any length."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    for table, name in (("pages", "validators_stuck"), ("watches", "was_paused")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    if op.get_bind().dialect.name != "postgresql":
        return
    # A B-tree takes no value over 2,700 bytes.
    op.drop_constraint("uq_pages_url", "pages")
    op.execute("CREATE UNIQUE INDEX uq_pages_url ON pages (watch_id, md5(url))")
    op.create_index("ix_pages_url", "pages", ["url"], postgresql_using="hash")
    for name in ("address", "name"):
        op.drop_index(f"ix_watches_{name}")
        op.create_index(f"ix_watches_{name}", "watches", [name], postgresql_using="hash")
