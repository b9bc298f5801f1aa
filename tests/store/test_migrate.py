import importlib
import pkgutil
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from watcher import store
from watcher.errors import StoreError
from watcher.store.database import FILE_NAME, Database
from watcher.store.pages import get_page
from watcher.store.schema import metadata


def test_the_migrations_build_the_tables_that_the_code_declares(database):
    for module in pkgutil.iter_modules(store.__path__):
        importlib.import_module(f"watcher.store.{module.name}")
    with database.read() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), metadata)
    # The search index and the list of migrations are not declared, and nor is every index.
    assert [
        found
        for found in differences
        if found[0] not in ("remove_table", "remove_index", "remove_constraint")
    ] == []


def made_by(folder, statement):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        connection.execute(statement)


def newer(folder):
    Database.open(None, folder).close()
    made_by(folder, "INSERT INTO migrations VALUES ('m9999_later')")


def cut_off(folder):
    Database.open(None, folder).close()
    path = folder / FILE_NAME
    path.write_bytes(path.read_bytes()[:6000])


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (newer, "newer watcher"),
        (cut_off, "backup"),
        (lambda folder: (folder / FILE_NAME).touch(), "is empty"),
        (lambda folder: (folder / FILE_NAME).write_text("no database " * 100), "backup"),
        (lambda folder: made_by(folder, "CREATE TABLE recipes (name)"), "another program"),
    ],
)
def test_a_database_that_cannot_be_used_is_refused_by_name_and_left_alone(tmp_path, prepare, cause):
    prepare(tmp_path)
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(StoreError, match=cause) as refusal:
        Database.open(None, tmp_path)
    assert str(tmp_path / FILE_NAME) in str(refusal.value)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_failure_of_release_1_0_gets_its_code(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "releases/1.0/data" / FILE_NAME, tmp_path)
    made_by(
        tmp_path, "UPDATE pages SET result = 'failed', reason = 'HTTP 503 Service Unavailable' WHERE id = 1"
    )
    with closing(Database.open(None, tmp_path)) as database, database.read() as connection:
        assert [get_page(connection, id).code for id in (1, 2)] == ["server", None]
