import os
from unittest.mock import DEFAULT, patch

import pytest

from bots import replacing


def test_a_file_that_is_open_for_a_moment_is_replaced_but_a_lasting_refusal_is_told(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(replacing, "PAUSE_SECONDS", 0)
    (draft := tmp_path / "draft").write_text("new")
    (path := tmp_path / "file").write_text("old")
    with patch("os.replace", side_effect=PermissionError), pytest.raises(PermissionError):
        replacing.replace_file(draft, path)
    assert path.read_text() == "old"
    with patch("os.replace", wraps=os.replace, side_effect=[PermissionError] * 3 + [DEFAULT]):
        replacing.replace_file(draft, path)
    assert path.read_text() == "new"
