import gc
import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import product
from benchmarks.product.size import TEN_TIMES, USUAL
from benchmarks.scratch import scratch_install

Timings = dict[str, dict[str, Any]]

PARTS = ("pages", "sockets", "commands")
PAGE_MS, START_MS = 100, 1000
# Lists hold the rows of both sizes, and times are noisy.
LINEAR = 15
SHOWN = ("wall_ms", "cpu_ms", "first_cpu_ms", "queries", "bytes", "peak_mb")


def measure(parts: list[str], home: Path) -> tuple[dict[str, dict[str, Timings]], list[str]]:
    """By part, then by size, then by what was timed. Then the routes and commands that were not."""
    from django.db import connection

    from benchmarks.product.commands import commands_not_timed, time_commands, time_help
    from benchmarks.product.installation import install
    from benchmarks.product.pages import time_pages
    from benchmarks.product.sockets import time_sockets
    from benchmarks.product.visits import visits_to

    measured: dict[str, dict[str, Timings]] = {part: {} for part in parts}
    not_timed = set(commands_not_timed() if "commands" in parts else ())
    for name, size in {"usual": USUAL, "ten_times": TEN_TIMES}.items():
        print(f"Building and timing: {name}", file=sys.stderr)
        site = install(size)
        # Or a page would now and then pay for collecting what building the installation left.
        gc.collect()
        gc.freeze()
        if "pages" in parts:
            visits = list(visits_to(site))
            timed = measured["pages"][name] = time_pages(site.owner, visits)
            not_timed |= {f"POST {one.route}" for one in visits if one.name not in timed}
        if "sockets" in parts:
            measured["sockets"][name] = time_sockets(site.owner, size)
        if "commands" in parts:
            # A restore needs the database to itself.
            connection.close()
            helps = time_help(home) if size is USUAL else {}
            measured["commands"][name] = helps | time_commands(size, home / name)
    return measured, sorted(not_timed)


def misses(name: str, usual: dict[str, Any], large: dict[str, Any]) -> Iterator[str]:
    """By CPU time where there is one, since a busy machine disturbs it less."""
    before, after = (one.get("cpu_ms", one["wall_ms"]) for one in (usual, large))
    status = max(one.get("status", 0) for one in (usual, large))
    if status >= (400 if "queries" in usual else 1):
        yield f"fails with {status}"
    if usual.get("is_page") and usual["queries"] < large["queries"]:
        yield f"{usual['queries']} queries grow to {large['queries']}"
    if (usual.get("is_page") and before > PAGE_MS) or ("--help" in name and before > START_MS):
        yield f"takes {before} ms"
    if after > max(LINEAR * before, PAGE_MS):
        yield f"{before} ms grow to {after}"


def as_text(part: str, sizes: dict[str, Timings]) -> str:
    from analysis.tables import Table

    figures = [key for key in SHOWN if key in next(iter(sizes["usual"].values()))]
    header = [part, *(f"{key}{mark}" for key in figures for mark in ("", " x10"))]
    rows = [
        [name, *(size.get(name, {}).get(key) for key in figures for size in sizes.values())]
        for name in sizes["usual"]
    ]
    return Table("", header, rows).as_text()


def main() -> None:
    parser = ArgumentParser(description=product.__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()
    with scratch_install() as home:
        measured, not_timed = measure(options.only, home)
    missed = [
        f"{name}: {miss}"
        for sizes in measured.values()
        for name, usual in sizes["usual"].items()
        for miss in misses(name, usual, sizes["ten_times"].get(name, usual))
    ]
    if options.json:
        print(json.dumps(measured | {"misses": missed, "not_timed": not_timed}))
    else:
        tables = [as_text(part, sizes) for part, sizes in measured.items()]
        tables.append(f"Not timed: {', '.join(not_timed)}.")
        print(*tables, "\n".join(["Misses:", *missed]) if missed else "No misses.", sep="\n\n")


if __name__ == "__main__":
    main()
