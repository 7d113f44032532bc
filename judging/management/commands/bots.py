import asyncio

from contest.management.commands import bots
from judging.trials.examiner import examine_entries


class Command(bots.Command):
    async def run(self, server_url: str) -> None:
        await asyncio.gather(super().run(server_url), examine_entries(server_url))
