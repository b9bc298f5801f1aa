"""Failures get a code, and three columns and two tables get plainer names."""

import re

import sqlalchemy as sa
from alembic.operations import Operations

# The wording of release 1.0. The first that fits gives the code.
_CODES = {
    "rest": r"asked for a rest",
    "blocked": r"is blocked here",
    "robots": r"forbids it",
    "private": r"is a private address",
    "proxy": r"the proxy ",
    "dns": r"cannot be resolved",
    "tls": r"\bTLS\b",
    "timeout": r"\(timeout\)",
    "connection": r"connection (was refused|failed)|hung up|is not HTTP",
    "cut_off": r"cut off",
    "denied": r"HTTP 40[13]\b|(bot wall|access-denied notice|login form) stands in",
    "gone": r"HTTP 4(04|10)\b|not-found notice|parked domain",
    "server": r"HTTP 5\d\d\b|notice stands in",
    "needs_render": r"set render = true",
    "no_match": r"selector .*matches nothing",
    "no_price": r"no price was found",
    "empty": r"the body is empty",
    "redirects": r"\(max_redirects\)",
    "too_large": r"\(max_(body|html)_mb\)",
}


def upgrade(op: Operations) -> None:
    for table, old, new in (
        ("pages", "gist", "markup_digest"),
        ("pages", "told_version", "alerted_version"),
        ("pages", "failing_told", "failing_alerted"),
        ("origins", "surveyed", "links_read"),
        ("errand_pages", "errand_id", "job_id"),
    ):
        op.execute(f"ALTER TABLE {table} RENAME COLUMN {old} TO {new}")
    op.rename_table("errands", "jobs")
    op.rename_table("errand_pages", "job_pages")
    op.drop_index("ix_errand_pages_page_id")
    op.create_index("ix_job_pages_page_id", "job_pages", ["page_id"])
    _add_codes(op, "pages", "id", "reason", "result IN ('failed', 'blocked', 'deferred')")
    _add_codes(op, "events", "number", "summary", "type = 'page.failing'")


def _add_codes(op: Operations, table: str, key: str, wording: str, failed: str) -> None:
    op.add_column(table, sa.Column("code", sa.Text()))
    rows = op.get_bind().execute(sa.text(f"SELECT {key}, {wording} FROM {table} WHERE {failed}"))
    coded = [
        {"row": row, "code": next((c for c, words in _CODES.items() if re.search(words, said or "")), None)}
        for row, said in rows
    ]
    if coded:
        op.get_bind().execute(sa.text(f"UPDATE {table} SET code = :code WHERE {key} = :row"), coded)
