"""Reads an import's next PDFs on every core, while the papers before them are stored."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from pipeline.readers.document import Document
from pipeline.readers.pdf.reading import Reader, keep_reader
from pipeline.readers.source import Source

_MOST_READERS = 8
_AHEAD = 2 * _MOST_READERS


class _Started(Source):
    def __init__(self, source: Source, reading: Future[Document]) -> None:
        super().__init__(source.origin, source.path, source.name)
        self._reading = reading

    def read(self) -> Document:
        return self._reading.result()


def read_ahead(sources: Iterable[Source]) -> Iterator[Source]:
    """The same sources, in order. Threads are enough, as each PDF is read by another process."""
    readers: list[Reader] = []
    pool = ThreadPoolExecutor(
        min(os.cpu_count() or 1, _MOST_READERS), initializer=lambda: readers.append(keep_reader())
    )
    waiting: deque[Source] = deque()
    try:
        for source in sources:
            is_pdf = source.path.suffix.lower() == ".pdf" and not source.is_table
            waiting.append(_Started(source, pool.submit(source.read)) if is_pdf else source)
            if len(waiting) > _AHEAD:
                yield waiting.popleft()
        yield from waiting
        pool.shutdown()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for reader in readers:
            reader.close()
