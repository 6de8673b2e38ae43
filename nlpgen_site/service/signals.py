"""Makes SIGTERM, and a closed terminal, stop a process as tidily as Ctrl-C does."""

import signal
from types import FrameType


def interrupt_on_signals() -> None:
    for number in _stopping_signals():
        signal.signal(number, _interrupt)


def ignore_signals() -> None:
    for number in _stopping_signals():
        signal.signal(number, signal.SIG_IGN)


def _interrupt(number: int, frame: FrameType | None) -> None:
    ignore_signals()  # A second Ctrl-C must not cut the tidying short.
    raise KeyboardInterrupt


def _stopping_signals() -> list[signal.Signals]:
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM] + ([] if under_nohup else [signal.SIGHUP])
