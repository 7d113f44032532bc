"""A throw-away install for a benchmark, so that it never touches anyone's own data."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command
from django.db import connection


@contextmanager
def scratch_install(database_url: str = "") -> Iterator[Path]:
    """Yields its PARLOUR_HOME. Models can be imported only once this has been entered."""
    with TemporaryDirectory(prefix="parlour-benchmark-") as home:
        os.environ.update(PARLOUR_HOME=home, DATABASE_URL=database_url, REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "contest.site.settings"
        django.setup()
        if connection.introspection.table_names():
            sys.exit("That database is not empty.")
        call_command("migrate", verbosity=0)
        yield Path(home)
