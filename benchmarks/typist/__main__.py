"""Measures how well timing and corrections tell the typist from real people."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import chitchat_dataset

from benchmarks.typist.chart import draw
from benchmarks.typist.evaluate import evaluate
from benchmarks.typist.logs import read_samples
from bots.errors import UserError

TARGET = 0.65
LONGEST_CHAT_LINE = 200


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.typist", description=__doc__)
    parser.add_argument("logs", type=Path, metavar="LOG_FOLDER", help="Loebner keystroke logs")
    parser.add_argument("--people", type=int, default=400, help="how many to simulate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the distributions")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    try:
        samples = read_samples(options.logs)
    except (UserError, OSError) as error:
        sys.exit(str(error))
    report, simulated = evaluate(samples, _chat_lines(), options.people, options.seed)
    if options.chart:
        draw(options.chart, [one for one in samples if one.role == "confederate"], simulated)
    report["target"] = TARGET
    report["worst_auc"] = max(result["worst_auc"] for result in report["typist"].values())
    print(json.dumps(report, indent=2) if options.json else _describe(report))


def _chat_lines() -> list[str]:
    return [
        message["text"]
        for conversation in chitchat_dataset.Dataset().values()
        for turn in conversation["messages"]
        for message in turn
        if 0 < len(message["text"]) <= LONGEST_CHAT_LINE and message["text"].isprintable()
    ]


def _describe(report: dict[str, Any]) -> str:
    rows = [f"{'AUC':40} median  worst  feature"]
    for group, heading in ("typist", "The typist against"), ("yardsticks", "Confederates against"):
        rows.append(heading)
        rows += [
            f"  {name:38} {one['median_auc']:6.2f} {one['worst_auc']:6.2f}  {one['worst_feature']}"
            for name, one in report[group].items()
        ]
    rows.append("Half of the confederates' rounds against")
    rows += [f"  {name:45} {worst:6.2f}" for name, worst in report["halves"].items()]
    verdict = "met" if report["worst_auc"] <= TARGET else "missed"
    return "\n".join([*rows, f"The target of {TARGET} is {verdict}."])


if __name__ == "__main__":
    main()
