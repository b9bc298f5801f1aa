"""An offer's GTIN, brand, address and doubt, and the currency of its mark."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    for name in ("gtin", "brand", "url", "doubt", "mark_currency"):
        op.add_column("observations", sa.Column(name, sa.Text()))
    op.create_index("ix_observations_gtin", "observations", ["gtin"])
