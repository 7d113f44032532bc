import asyncio
from contextlib import contextmanager, suppress
from threading import Thread

from bots.client import SeatClient


async def beep(chat):
    while True:
        await chat.listen()
        chat.say("Beep")


def quick_program(server, participant):
    """Holds a program's seat and answers at once, which the built-in ones are too polite to do."""
    return in_background(SeatClient(server.url + participant.get_absolute_url(), beep).run())


@contextmanager
def in_background(coroutine):
    """Runs it on a thread of its own until the block ends."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)

    def run():
        with asyncio.Runner(loop_factory=lambda: loop) as runner, suppress(asyncio.CancelledError):
            runner.get_loop().run_until_complete(task)

    thread = Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
