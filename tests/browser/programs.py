import asyncio
from contextlib import contextmanager, suppress
from threading import Thread

from bots.client import SeatClient


async def beep(chat):
    while True:
        await chat.wait_for_key()
        if chat.read():
            chat.say("Beep")


@contextmanager
def quick_program(server, participant):
    """Holds a program's seat and answers at once, which the built-in ones are too polite to do."""
    loop = asyncio.new_event_loop()
    seat = loop.create_task(SeatClient(server.url + participant.get_absolute_url(), beep).run())

    def run():
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(seat)
        loop.run_until_complete(asyncio.sleep(0))
        loop.close()

    thread = Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(seat.cancel)
        thread.join()
