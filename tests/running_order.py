"""Which tests run on each database, which run first, and which get a second try."""

import pytest
from django.conf import settings

DATABASE_FIXTURES = {"db", "transactional_db"}
SLOW_FIXTURES = {"browser", "shared_servers"}


def belongs(item):
    """On PostgreSQL, runs what depends on the database. What needs PostgreSQL runs only there."""
    if item.get_closest_marker("on_postgres"):
        return settings.ON_POSTGRES
    if not settings.ON_POSTGRES:
        return True
    fixtures = set(item.fixturenames)
    uses_database = item.get_closest_marker("django_db") or fixtures & DATABASE_FIXTURES
    return (
        uses_database
        and not item.get_closest_marker("once")
        and not fixtures & {"browser", "postgres"}
    )


def is_slow(item):
    return bool(item.get_closest_marker("once") or SLOW_FIXTURES & set(item.fixturenames))


def gets_a_second_try(item):
    """Real processes race on a busy machine. A lost key or a leak must fail at its first sight."""
    is_strict = item.path.parent.name == "live" or "blindness" in item.path.name
    return SLOW_FIXTURES & set(item.fixturenames) and not is_strict


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    # Slow files go first, so that the quick ones fill the workers' last minute.
    slow = {item.path for item in items if is_slow(item)}
    items[:] = sorted(filter(belongs, items), key=lambda item: item.path not in slow)
    for item in filter(gets_a_second_try, items):
        item.add_marker(pytest.mark.flaky(reruns=1))
