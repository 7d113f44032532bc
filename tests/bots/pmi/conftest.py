import pytest

from tests.bots.pmi.corpora import index_of, world


@pytest.fixture(scope="session")
def world_index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("world"), world())
