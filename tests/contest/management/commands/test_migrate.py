import re

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from contest.backup import schema

DEFINITIONS = {
    "sqlite": "SELECT tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL",
    "postgresql": """
        SELECT table_name::text, concat_ws(' ', column_name, udt_name, character_maximum_length,
            is_nullable, column_default, is_identity, collation_name)
        FROM information_schema.columns WHERE table_schema = 'public'
        UNION ALL SELECT conrelid::regclass::text, pg_get_constraintdef(oid)
        FROM pg_constraint WHERE connamespace = 'public'::regnamespace
        UNION ALL SELECT tablename::text, indexdef FROM pg_indexes WHERE schemaname = 'public'
    """,
}
# Made from the table's name, which a migration may since have changed.
GENERATED_NAME = re.compile(r'"?\w+_([0-9a-f]{8}(_uniq|_like)?|pkey|key)\b"?')


def query(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def contents():
    """Each column, constraint and index, whatever their order; and the rows."""
    parts = [
        (table, GENERATED_NAME.sub("", part).strip("() "))
        for table, sql in query(DEFINITIONS[connection.vendor])
        for part in (re.split(r', (?="\w+" |CONSTRAINT)|(?<=") \((?="\w+" )', sql))
    ]
    tables = connection.introspection.table_names()
    rows = {table: query(f"SELECT count(*) FROM {table}") for table in tables}
    return sorted(parts), rows, sorted(query("SELECT app, name FROM django_migrations"))


def drop_tables():
    connection.check_constraints()
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            editor.execute(editor.sql_delete_table % {"table": table})


@pytest.fixture
def empty_database(transactional_db):
    with connection.constraint_checks_disabled(), transaction.atomic():
        drop_tables()
        yield
        transaction.set_rollback(True)


def test_a_new_database_is_what_the_migrations_would_have_made(empty_database, monkeypatch):
    with monkeypatch.context() as without_replay:
        without_replay.delattr(MigrationExecutor, "apply_migration")
        call_command("migrate", verbosity=0)
    created = contents()
    drop_tables()
    schema.migrate()
    call_command("migrate", verbosity=0)
    assert created == contents()


def test_a_plan_changes_nothing(empty_database, capsys):
    call_command("migrate", "--plan")
    assert "contest.0001_initial" in capsys.readouterr().out
    assert not connection.introspection.table_names()
