import pytest

from contest.backup import swap


@pytest.fixture(autouse=True)
def home(settings, tmp_path, monkeypatch):
    """A folder that no other test's server holds. Their idle connections are no concern either."""
    settings.DATA_HOME = tmp_path / "home"
    settings.DATA_HOME.mkdir()
    monkeypatch.setattr(swap, "_has_other_clients", lambda: False)
    return settings.DATA_HOME
