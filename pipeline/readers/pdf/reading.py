"""Reads a paper from a PDF, in a process of its own.

PDFium is native code and not thread-safe. A file that crashes it, or takes all memory or time,
then costs only that process, and any number of threads can read at once.
"""

import gc
import os
import pickle
import resource
import signal
import subprocess
import sys
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.document import Document

_PACKAGES = Path(__file__).parents[3]


def read_pdf(content: bytes, name: str) -> Document:
    in_force = {key: value for key, value in vars(limits).items() if isinstance(value, int)}
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((content, name, in_force)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(_PACKAGES), *filter(None, sys.path)])},
    )
    if done.returncode == -signal.SIGXCPU:
        raise Refusal(f"reading the PDF took more than the limit of {limits.PDF_SECONDS} seconds")
    fault = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if done.returncode == 1 and fault != "MemoryError":
        raise Refusal(f"reading it met a fault: {fault:.200}")
    if done.returncode:
        most = limits.PDF_MEMORY // limits.MEGABYTE
        raise Refusal(f"the PDF is damaged, or needs more than the limit of {most:,} MB of memory")
    answer: Document | Refusal = pickle.loads(done.stdout)
    if isinstance(answer, Refusal):
        raise answer
    return answer


def _answer() -> None:
    gc.disable()  # The process is short-lived, and makes next to no cycles.
    from pipeline.readers.pdf.layout import document_of

    content, name, in_force = pickle.load(sys.stdin.buffer)
    vars(limits).update(in_force)
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_CPU, limits.PDF_SECONDS)
    if sys.platform == "linux":  # macOS does not limit memory.
        _lower(resource.RLIMIT_DATA, limits.PDF_MEMORY)
    try:
        answer: Document | Refusal = document_of(content, name)
    except Refusal as refusal:
        answer = refusal
    pickle.dump(answer, sys.stdout.buffer)


def _lower(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard))


if __name__ == "__main__":
    _answer()
