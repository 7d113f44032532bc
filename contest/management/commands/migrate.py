from typing import Any

from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# With any of these, it is asked for something other than the latest tables.
OTHER_USES = ("app_label", "plan", "check_unapplied", "fake", "fake_initial", "prune")


class Command(migrate.Command):
    """Django's, but a new database is spared the slow replay of every change since 0.1.0."""

    def handle(self, *arguments: str, **options: Any) -> None:
        if not any(map(options.get, OTHER_USES)) and not MigrationRecorder(connection).has_table():
            _create_latest_tables()
        super().handle(*arguments, **options)


def _create_latest_tables() -> None:
    """In one transaction, with the record that every migration has been applied."""
    loader, record = MigrationLoader(None), MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(record)
        for model in loader.project_state().apps.get_models():
            editor.create_model(model)
        record.objects.bulk_create(record(app=app, name=name) for app, name in loader.graph.nodes)
