"""Bots think on threads, beside the one loop that types for all of them."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

MAX_THREADS = 2_000
SWITCH_SECONDS = 0.0005


def make_room_for_slow_bots() -> None:
    # Threads start only as they are needed. The usual handful would queue all behind the slowest.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MAX_THREADS, "bot"))
    # After each socket call, the loop waits this long for a bot that is computing in Python.
    sys.setswitchinterval(SWITCH_SECONDS)
