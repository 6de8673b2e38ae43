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
from contextlib import closing, suppress
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.document import Document

_PACKAGES = Path(__file__).parents[3]
_thread = threading.local()


def read_pdf(content: bytes, name: str) -> Document:
    kept: Reader | None = getattr(_thread, "reader", None)
    if kept:
        return kept.read(content, name)
    with closing(Reader()) as reader:
        return reader.read(content, name)


def keep_reader() -> "Reader":
    """This thread’s PDFs then share one process, which is slow to start. The caller closes it."""
    _thread.reader = reader = Reader()
    return reader


class Reader:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False

    def read(self, content: bytes, name: str) -> Document:
        if not self._process or self._process.poll() is not None:
            self._process = _start()
            self._end = weakref.finalize(self, _end, self._process)
        if self._is_closed:
            self._process.kill()
        in_force = {key: value for key, value in vars(limits).items() if isinstance(value, int)}
        asking, answers = self._process.stdin, self._process.stdout
        assert asking and answers
        try:
            pickle.dump((content, name, in_force), asking)
            asking.flush()
            answer: Document | Refusal = pickle.load(answers)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            self._end()
            raise Refusal(_cause_of(self._process.returncode)) from None
        if isinstance(answer, Refusal):
            raise answer
        return answer

    def close(self) -> None:
        """Another thread may call this, and the PDF that is being read is then refused."""
        self._is_closed = True
        if self._process:
            self._process.kill()
            self._process.wait()


def _start() -> subprocess.Popen[bytes]:
    paths = os.pathsep.join([str(_PACKAGES), *filter(None, sys.path)])
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "pipeline.readers.pdf.worker", str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": paths},
    )


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()


def _cause_of(status: int) -> str:
    if -status in (signal.SIGXCPU, signal.SIGALRM):
        return f"reading the PDF took more than the limit of {limits.PDF_SECONDS} seconds"
    if -status in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
        return "reading the PDF was stopped from outside, perhaps for want of memory; try it again"
    most = limits.PDF_MEMORY // limits.MEGABYTE
    return f"the PDF is damaged, or needs more than the limit of {most:,} MB of memory"
