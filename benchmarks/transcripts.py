"""Times a million keys through the command and the import page, and a replay in Chromium.

The keys are simulated: 25-minute rounds of 11,000 keys, as many as the busiest round of 2012.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import Page, sync_playwright

from contest.serving.children import PARLOUR, spawn, stop

KEYS_A_ROUND = 11_000
ROUND_MS = 25 * 60_000
WORDS = "what do you think of the weather I really like music but never on a Sunday why not"
REPEATS = 9

# From the start of navigation until the frame after the player is ready.
OPENING = """() => new Promise((done) => new PerformanceObserver((list) => {
  for (const mark of list.getEntriesByName("replay-shown")) done(mark.startTime);
}).observe({ type: "mark", buffered: true }))"""
# Jumps to and fro across the whole round, each timed until its layout is done.
SCRUBBING = """async () => {
  const slider = document.getElementById("position"), times = [];
  for (let step = 1; step <= 100; step++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.value = Math.floor(((step * 0.618) % 1) * slider.max);
    slider.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
}"""


def simulated_log(keys: int) -> Iterator[str]:
    """In the Loebner form of 2012."""
    chance = random.Random(1)
    for number, done in zip(count(1), range(0, keys, KEYS_A_ROUND), strict=False):
        yield f"Transcripts of judge {number % 4 + 1} program simulated round {number}\n"
        yield "Left =human\n"
        strokes = islice(_strokes(chance), min(KEYS_A_ROUND, keys - done))
        for at, stroke in enumerate(strokes):
            time = (1_337_000_000 + number * 3600) * 1000 + at * ROUND_MS // KEYS_A_ROUND
            yield f"J{number % 4 + 1} {time // 1000:011}{time % 1000 * 1000:07} {stroke}\n"


def _strokes(chance: random.Random) -> Iterator[str]:
    for typist in cycle(["judge left", "simulated left", "judge right", "simulated right"]):
        for letter in " ".join(chance.choices(WORDS.split(), k=chance.randint(2, 12))):
            if chance.random() < 0.03:
                yield from (f"{typist} x", f"{typist} BackSpace")
            yield f"{typist} {letter.strip() or 'space'}"
        yield f"{typist} Return"


def seconds(action: Callable[[], object]) -> float:
    start = perf_counter()
    action()
    return perf_counter() - start


def measure(keys: int, folder: Path) -> dict[str, float]:
    log = folder / "simulated.log"
    with log.open("w") as file:
        file.writelines(simulated_log(keys))
    os.environ["PARLOUR_HOME"] = str(folder / "home")
    command = [*PARLOUR, "transcript", str(log), "--json"]
    figures = {
        "keys": keys,
        "command_seconds": seconds(
            lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        ),
    }
    with ExitStack() as stack:
        serve = ("serve", "--port", "0", "--json", "--no-worker", "--no-bots")
        stack.callback(stop, server := spawn(*serve, stdout=subprocess.PIPE))
        assert server.stdout
        greeting = json.loads(server.stdout.readline())
        stack.callback(stop, spawn("worker"))
        chromium = stack.enter_context(sync_playwright()).chromium
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        page = chromium.launch(executable_path=program).new_page()
        page.set_default_timeout(600_000)
        _create_organiser(page, greeting["invitation"])
        return figures | _use_pages(page, f"{greeting['url']}/transcripts", log)


def _create_organiser(page: Page, invitation: str) -> None:
    page.goto(invitation)
    page.locator("[name=username]").fill("benchmark")
    for field in page.locator("[type=password]").all():
        field.fill("only for this benchmark")
    page.locator("main button").click()
    page.wait_for_load_state()


def _use_pages(page: Page, url: str, log: Path) -> dict[str, float]:
    def preview() -> None:
        page.get_by_role("button", name="Preview").click()
        page.locator("[name=import]").wait_for()

    def confirm() -> None:
        page.locator("[name=import]").click()
        page.get_by_text("Imported ").wait_for()

    def opening() -> float:
        page.goto(f"{url}/1/replay/")
        return float(page.evaluate(OPENING))

    page.goto(f"{url}/import/")
    page.set_input_files("#files", log)
    figures = {"upload_and_preview_seconds": seconds(preview), "import_seconds": seconds(confirm)}
    figures["replay_opens_ms"] = median(opening() for _ in range(REPEATS))
    jumps = page.evaluate(SCRUBBING)
    return figures | {"scrub_median_ms": median(jumps), "scrub_p95_ms": jumps[94]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keys", type=int, default=1_000_000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        figures = {k: round(v, 2) for k, v in measure(options.keys, Path(folder)).items()}
    text = "\n".join(f"{name:<28}{value:>12,}" for name, value in figures.items())
    print(json.dumps(figures) if options.json else text)


if __name__ == "__main__":
    main()
