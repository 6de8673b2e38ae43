"""Starts processes, restarts those that die, and stops them all."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, Self

from nlpgen_site.errors import Refusal
from nlpgen_site.service import tether
from nlpgen_site.service.signals import ignore_signals

SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_BETWEEN_STARTS = 2


class Child:
    """A command in a process group of its own, so that its children can be ended with it."""

    def __init__(
        self, name: str, command: list[str], environment: dict[str, str], fds: tuple[int, ...] = ()
    ) -> None:
        self.name, self.command, self.environment, self.fds = name, command, environment, fds
        self.start()

    def start(self) -> None:
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", tether.__file__, *self.command],
            stdin=subprocess.PIPE,
            env=os.environ | self.environment,
            pass_fds=self.fds,
            start_new_session=True,
        )

    @property
    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def end(self, deadline: float = 0) -> None:
        """Waits until the deadline, then kills whatever is left of the group."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(0, deadline - time.monotonic()))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        if self.process.stdin:
            self.process.stdin.close()


class Supervisor:
    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.environment: dict[str, str] = {}
        """Added to the environment of the children started from now on."""
        self.children: list[Child] = []
        self.stopped_last: Child | None = None
        """One that the others need while they stop."""

    def start(self, name: str, command: list[str], fds: tuple[int, ...] = ()) -> Child:
        self.children.append(Child(name, command, dict(self.environment), fds))
        return self.children[-1]

    def wait_until(self, is_ready: Callable[[], bool], child: Child) -> None:
        while not is_ready():
            if child.has_ended:
                self.forget(child)
                raise Refusal(f"The {child.name} did not start. Its own messages say why.")
            time.sleep(SECONDS_BETWEEN_LOOKS)

    def wait_for_success(self, child: Child) -> bool:
        succeeded = child.process.wait() == 0
        self.forget(child)
        return succeeded

    def forget(self, child: Child) -> None:
        child.end()
        self.children.remove(child)

    def watch(self) -> NoReturn:
        while True:
            for child in self.children:
                if child.has_ended and time.monotonic() > child.started_at + SECONDS_BETWEEN_STARTS:
                    child.end()
                    child.start()
                    self.say(f"The {child.name} stopped, and has been started again.")
            time.sleep(SECONDS_BETWEEN_LOOKS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        ignore_signals()
        self._stop([child for child in self.children if child is not self.stopped_last])
        self._stop([child for child in self.children if child is self.stopped_last])

    def _stop(self, children: list[Child]) -> None:
        for child in children:
            child.process.terminate()
        deadline = time.monotonic() + tether.SECONDS_OF_GRACE
        for child in children:
            child.end(deadline)
