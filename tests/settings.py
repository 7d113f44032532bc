"""The real settings, in a folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["PARLOUR_HOME"] = tempfile.mkdtemp(prefix="parlour-tests-")
for name in ("DATABASE_URL", "REDIS_URL", "PARLOUR_URL", "PARLOUR_HOSTS"):
    os.environ.pop(name, None)
atexit.register(shutil.rmtree, os.environ["PARLOUR_HOME"], ignore_errors=True)

from contest.site.settings import *  # noqa: E402, F403
from contest.site.settings import DATA_HOME, DATABASES  # noqa: E402

# A file, so that the relay's threads and real servers can share it with the test.
DATABASES["default"]["TEST"] = {"NAME": DATA_HOME / "parlour.sqlite3"}
