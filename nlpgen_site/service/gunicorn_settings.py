"""How `up` runs gunicorn."""

import gc
import os
import sys
from importlib import import_module
from typing import Any

wsgi_app = "nlpgen_site.wsgi"
proc_name = "nlpgen"
loglevel = "warning"
control_socket_disable = True

# Threads keep a slow upload or download from holding a process.
worker_class = "gthread"
workers = int(os.environ.get("WEB_CONCURRENCY") or min((os.cpu_count() or 1) + 1, 4))
threads = 6
# A new connection goes to an idle process. A kept one may wait behind a PI's figures.
keepalive = 0
timeout = 120
graceful_timeout = 1
# Some of macOS's libraries crash if they were loaded before a fork, so each process loads its own.
preload_app = sys.platform != "darwin"


def when_ready(server: Any) -> None:
    if server.cfg.preload_app:
        _warm_up()


def post_worker_init(worker: Any) -> None:
    if not worker.cfg.preload_app:
        _warm_up()


def _warm_up() -> None:
    """Imports the views, so that no request pays for it."""
    from django.conf import settings
    from django.urls import reverse

    reverse("sign_in")
    for name in settings.SLOW_IMPORTS:
        import_module(name)
    gc.freeze()
    # A judgement should not wait 5 ms at every query for a thread that is drawing a chart.
    sys.setswitchinterval(0.0005)
