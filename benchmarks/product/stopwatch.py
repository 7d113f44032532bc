"""Runs a command, and prints its costs as JSON.

A script of its own, because on Linux a child's peak memory starts at its parent's.
"""

import json
import resource
import subprocess
import sys
from time import perf_counter

if __name__ == "__main__":
    began = perf_counter()
    status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
    seconds, usage = perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    costs = {
        "wall_ms": round(seconds * 1000),
        "cpu_ms": round((usage.ru_utime + usage.ru_stime) * 1000),
        "peak_mb": round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)),
    }
    print(json.dumps({"status": status, **costs}))
