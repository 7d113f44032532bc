"""What one seat may send. Each limit is far above what a person can type."""

from contest.clock import now_ms

MAX_KEYS_A_CONVERSATION = 100_000
KEYS_A_SECOND = 100
BURST_KEYS = 5_000
COST_OF_CONNECTING = 50
COST_OF_A_REFUSAL = 10


class RefusedFrame(Exception):
    """A frame that is not accepted. The sender is told why, and the socket stays open."""

    def __init__(self, code: str, message: str, conversation: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.conversation = conversation


class Allowance:
    """A token bucket counted in keys, since one small edit can retype a whole line."""

    def __init__(self) -> None:
        self.conversations = 1
        self._keys: float = BURST_KEYS
        self._counted_ms = now_ms()

    def spend(self, keys: int, at_ms: int) -> bool:
        """Whether the seat is still within its allowance."""
        if at_ms > self._counted_ms:
            self._keys += (at_ms - self._counted_ms) * KEYS_A_SECOND * self.conversations / 1000
            if self._keys > BURST_KEYS:
                self._keys = BURST_KEYS
        self._keys -= keys
        self._counted_ms = at_ms
        return self._keys >= 0

    def covers(self, keys: int, at_ms: int) -> bool:
        self.spend(0, at_ms)
        return self._keys >= keys
