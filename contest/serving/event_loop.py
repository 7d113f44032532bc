"""The event loop that both web servers run on."""

import asyncio
import sys
from collections import ChainMap
from selectors import BaseSelector, SelectorKey, SelectSelector
from typing import Any

# The most that Python's select() takes on Windows.
GROUP_SOCKETS = 512
GLANCE_SECONDS = 0.005


def new_event_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        # Not asyncio's proactor loop: Twisted cannot use it, and it stops listening for good when
        # a visitor leaves while being accepted.
        return asyncio.SelectorEventLoop(GroupedSelector())
    import uvloop

    return uvloop.new_event_loop()


class GroupedSelector(BaseSelector):
    """Watches any number of sockets, in groups that are small enough for select()."""

    def __init__(self) -> None:
        self._groups: list[SelectSelector] = []

    def register(self, fileobj: Any, events: int, data: Any = None) -> SelectorKey:
        group = next((one for one in self._groups if len(one.get_map()) < GROUP_SOCKETS), None)
        if group is None:
            self._groups.append(group := SelectSelector())
        return group.register(fileobj, events, data)

    def unregister(self, fileobj: Any) -> SelectorKey:
        for group in self._groups:
            if fileobj in group.get_map():
                key = group.unregister(fileobj)
                # Windows refuses to select from nothing.
                if not group.get_map():
                    self._groups.remove(group)
                return key
        raise KeyError(fileobj)

    def get_map(self) -> ChainMap[Any, SelectorKey]:
        return ChainMap(*(group.get_map() for group in self._groups))  # type: ignore[arg-type]

    def select(self, timeout: float | None = None) -> list[tuple[SelectorKey, int]]:
        """Only one group can be waited on, so with several it returns early to look again."""
        first, *others = self._groups
        ready = [event for group in others for event in group.select(0)]
        if ready:
            timeout = 0
        elif others and (timeout is None or timeout > GLANCE_SECONDS):
            timeout = GLANCE_SECONDS
        return first.select(timeout) + ready
