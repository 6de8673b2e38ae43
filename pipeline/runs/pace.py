"""How fast a run is going, from readings of its counters over the last few minutes."""

import time
from dataclasses import dataclass

SECONDS_BETWEEN_READINGS = 10
WINDOW_SECONDS = 600
LONGEST_SILENCE = 30

Readings = list[list[float]]


@dataclass(frozen=True)
class Pace:
    sentences_a_second: float
    calls_a_second: float

    @property
    def sentences_a_minute(self) -> float:
        return self.sentences_a_second * 60


def with_reading(readings: Readings, done: int, calls: int) -> Readings:
    """The last reading is always the newest. After a pause, the earlier ones no longer count."""
    now = time.time()
    if readings and (now - readings[-1][0] > LONGEST_SILENCE or done < readings[-1][1]):
        readings = []
    kept = [reading for reading in readings if now - reading[0] < WINDOW_SECONDS]
    if len(kept) > 1 and kept[-1][0] - kept[-2][0] < SECONDS_BETWEEN_READINGS:
        kept.pop()
    return [*kept, [now, done, calls]]


def pace_of(readings: Readings) -> Pace | None:
    if len(readings) < 2 or time.time() - readings[-1][0] > LONGEST_SILENCE:
        return None
    seconds, sentences, calls = (b - a for a, b in zip(readings[0], readings[-1], strict=True))
    return Pace(sentences / seconds, calls / seconds) if seconds >= 1 else None
