import subprocess
import sys

from contest.serving.children import SUPERVISED

CHILD = """
import faulthandler, sys, time
from contest.serving.children import follow_parent
faulthandler.dump_traceback_later(30, exit=True)
follow_parent()
print(repr(sys.stdin.read()), flush=True)
time.sleep(60)
"""


def test_a_child_follows_its_parent_without_holding_its_standard_input(monkeypatch):
    """Were the pipe still its standard input, NumPy could not load on Windows."""
    monkeypatch.setenv(SUPERVISED, "1")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CHILD], **pipes) as child:
        assert child.stdout.readline() == "''\n"
        assert child.poll() is None
    assert child.returncode == 0
