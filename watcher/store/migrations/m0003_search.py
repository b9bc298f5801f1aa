"""Passages, and the index of their trigrams."""

import sqlalchemy as sa
from alembic.operations import Operations

_INDEX = {
    "sqlite": [
        """CREATE VIRTUAL TABLE passages_index USING fts5(
            folded, content=passages, content_rowid=id, detail=none, columnsize=0,
            tokenize='trigram case_sensitive 1')""",
        """CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
            INSERT INTO passages_index(rowid, folded) VALUES (new.id, new.folded);
        END""",
        """CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
            INSERT INTO passages_index(passages_index, rowid, folded) VALUES ('delete', old.id, old.folded);
        END""",
    ],
    # Not pg_trgm: it may not be installed, and under some locales it finds no trigram in Chinese.
    "postgresql": [
        """CREATE OR REPLACE FUNCTION watcher_trigrams(text) RETURNS text[]
        LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 10000 AS $$
            SELECT array(
                SELECT DISTINCT found[1] COLLATE "C"
                FROM generate_series(1, 3) AS start, regexp_matches(substr($1, start), '...', 'g') AS found
            )
        $$""",
        'CREATE INDEX passages_index ON passages USING gin (watcher_trigrams(folded) COLLATE "C")',
    ],
}


def upgrade(op: Operations) -> None:
    op.create_table(
        "indexed_pages",
        sa.Column("page_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("reading", sa.Text(), nullable=False),
        sa.Column("versions", sa.Integer(), nullable=False),
        sa.Column("last", sa.Integer()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id"),
    )
    op.create_table(
        "passages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("spans", sa.JSON(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("page_id", "digest", name="uq_passages_digest"),
    )
    for statement in _INDEX[op.get_bind().dialect.name]:
        op.execute(statement)
