"""The seat client, against a scripted server on loopback."""

import asyncio
import json

from websockets.asyncio.server import serve

from bots.client import SeatClient

STATE = {"type": "state", "step": "chat", "round": 1}


def converse(script, player=None, seconds=10):
    """Runs `script(socket, number)` for each connection, until one returns something."""

    async def run():
        outcome, sockets = asyncio.get_running_loop().create_future(), []

        async def handle(socket):
            sockets.append(socket)
            await socket.recv()
            if result := await script(socket, len(sockets)):
                outcome.set_result(result)

        async with serve(handle, "127.0.0.1", 0) as server, asyncio.timeout(seconds):
            link = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
            holding = asyncio.create_task(SeatClient(link, player).run())
            try:
                return await outcome
            finally:
                holding.cancel()

    return asyncio.run(run())


def test_it_backs_off_from_a_server_that_keeps_refusing():
    times = []

    async def refuse(socket, number):
        times.append(asyncio.get_running_loop().time())
        await socket.close(4429)
        return number == 5

    converse(refuse)
    assert times[4] - times[3] >= 0.4


def test_a_frame_of_an_unknown_kind_is_ignored():
    async def surprise(socket, number):
        await socket.send(json.dumps({"type": "novelty"}))
        await socket.send(json.dumps({"type": "ping", "id": 7}))
        return json.loads(await socket.recv())

    assert converse(surprise)["id"] == 7


def test_the_same_player_goes_on_when_a_restarted_server_gives_time_back():
    async def count(chat):
        for key in "123":
            await chat.wait_out_pause()
            chat.press(key)
            await chat.wait_for_key()

    async def restart(socket, number):
        first = number == 1
        opening = {"type": "open", "conversation": "c", "side": None, "whole_messages": False}
        opening |= {"remaining": 9_000 * first, "seq": int(not first), "cursor": 0, "lines": []}
        later = [
            {"type": "key", "conversation": "c", "n": 1, "key": "x"},
            {"type": "clock", "conversation": "c", "remaining": 9_000},
        ]
        for frame in [opening, STATE, *([] if first else later)]:
            await socket.send(json.dumps(frame))
        edit = json.loads(await socket.recv())
        return None if first else edit

    assert converse(restart, count).items() >= {"seq": 2, "at": 1, "text": "2"}.items()
