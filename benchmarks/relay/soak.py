"""One server under a steady load for a long time: `python -m benchmarks.relay.soak`. Linux only."""

import json
import re
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from threading import Event, Thread

from benchmarks.relay.load import type_for
from benchmarks.scratch import scratch_install


def resident_megabytes(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def main() -> None:
    parser = ArgumentParser(description="A server's memory, each minute, while people type.")
    parser.add_argument("--conversations", type=int, default=200)
    parser.add_argument("--minutes", type=int, default=10)
    options = parser.parse_args()

    with scratch_install():
        from benchmarks.relay import ours
        from benchmarks.relay.systems import SYSTEMS, serving

        megabytes = []
        finished = Event()

        def watch(pid: int) -> None:
            while not finished.wait(60):
                megabytes.append(resident_megabytes(pid))

        with serving(SYSTEMS["parlour"].command) as server:
            pairs = ours.connect(server.port, options.conversations)
            Thread(target=watch, args=[server.pid], daemon=True).start()
            timing = type_for(options.minutes * 60, pairs)
            finished.set()
        print(json.dumps(asdict(timing) | {"saved": ours.count_saved(), "megabytes": megabytes}))


if __name__ == "__main__":
    main()
