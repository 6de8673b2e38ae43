"""The process that `read_pdf` starts. It answers each PDF that comes on its standard input."""

import gc
import math
import os
import pickle
import resource
import signal
import sys
import threading
import time

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.document import Document

_PATIENCE = 5  # Seconds on the clock for each of CPU time, as the machine may be busy.


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would wait for PDFium to return.
    threading.Thread(target=_end_with, args=[int(sys.argv[1])], daemon=True).start()
    gc.disable()  # Once after each paper is enough, and far quicker.
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        content, name, in_force = pickle.load(sys.stdin.buffer)
        vars(limits).update(in_force)
        signal.alarm(_PATIENCE * (limits.PDF_SECONDS + 1))  # A hang takes no CPU time.
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_CPU, math.ceil(time.process_time()) + limits.PDF_SECONDS)
        if sys.platform == "linux":  # macOS does not limit memory.
            _limit(resource.RLIMIT_DATA, limits.PDF_MEMORY)
        answer = _answer(content, name)
        signal.alarm(0)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        gc.collect()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _answer(content: bytes, name: str) -> Document | Refusal:
    try:
        from pipeline.readers.pdf.layout import document_of

        return document_of(content, name)
    except Refusal as refusal:
        return refusal
    except MemoryError:
        raise
    except Exception as error:
        return Refusal(f"reading it met a fault: {error!r:.200}")


def _limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard))


if __name__ == "__main__":
    _serve()
