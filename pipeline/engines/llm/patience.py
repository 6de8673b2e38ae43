"""When to give up on a call. Time in a server's queue does not count while that is moving."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

LONGEST_SILENCE = 30 * 60.0
# Several workers may share the queue, each with its own calls.
MOST_ROUNDS_AHEAD = 8


class Patience:
    def __init__(self, concurrency: int) -> None:
        self._most_ahead = concurrency * MOST_ROUNDS_AHEAD
        self._answers = 0
        self._answered_at = time.monotonic()

    def note_answer(self) -> None:
        self._answers += 1
        self._answered_at = time.monotonic()

    @asynccontextmanager
    async def waiting(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` once the server is silent, or has long passed this call over."""
        loop, answers = asyncio.get_running_loop(), self._answers
        timer: asyncio.TimerHandle

        def check() -> None:
            nonlocal timer
            left = self._answered_at + LONGEST_SILENCE - time.monotonic()
            if left > 0 and self._answers - answers <= self._most_ahead:
                timer = loop.call_later(left, check)
            else:
                timeout.reschedule(loop.time())

        async with asyncio.timeout(None) as timeout:
            timer = loop.call_later(LONGEST_SILENCE, check)
            try:
                yield
            finally:
                timer.cancel()
