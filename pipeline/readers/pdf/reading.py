"""Reads a paper from a PDF, in another process.

PDFium is native code and not thread-safe. A file that crashes it, or takes all memory or time,
then costs only that process, and any number of threads can read at once.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.document import Document

_PACKAGES = Path(__file__).parents[3]
_thread = threading.local()


def read_pdf(content: bytes, name: str) -> Document:
    reader = getattr(_thread, "reader", None) or _Reader()
    try:
        return reader.read(content, name)
    finally:
        if hasattr(_thread, "reader"):
            _thread.reader = reader if reader.is_alive else None
        else:
            reader.end()


def keep_reader() -> None:
    """This thread’s PDFs then share one process, which is slow to start, until the thread ends."""
    _thread.reader = None


class _Reader:
    def __init__(self) -> None:
        paths = os.pathsep.join([str(_PACKAGES), *filter(None, sys.path)])
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pipeline.readers.pdf.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": paths},
        )
        self.end = weakref.finalize(self, _end, self._process)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def read(self, content: bytes, name: str) -> Document:
        in_force = {key: value for key, value in vars(limits).items() if isinstance(value, int)}
        asking, answers = self._process.stdin, self._process.stdout
        assert asking and answers
        try:
            pickle.dump((content, name, in_force), asking)
            asking.flush()
            answer: Document | Refusal = pickle.load(answers)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            self.end()
            raise Refusal(_cause_of(self._process.returncode)) from None
        if isinstance(answer, Refusal):
            raise answer
        return answer


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()


def _cause_of(status: int) -> str:
    if status == -signal.SIGXCPU:
        return f"reading the PDF took more than the limit of {limits.PDF_SECONDS} seconds"
    most = limits.PDF_MEMORY // limits.MEGABYTE
    return f"the PDF is damaged, or needs more than the limit of {most:,} MB of memory"
