"""The batch script of the docs, run by bash with a stand-in for `vllm`."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from zipfile import is_zipfile

import pytest

from pipeline.models import Run
from tests.factories import make_corpus
from tests.model_server import MODEL
from tests.nlpgen_site.conftest import environment  # noqa: F401

CHECKOUT = Path(__file__).parents[3]
SERVE = f"""#!{sys.executable}
import os, sys, threading
sys.path.insert(0, {str(CHECKOUT)!r})
from tests.model_server import ModelServer

server = ModelServer(key=os.environ["VLLM_API_KEY"])
server.port = int(sys.argv[-1])
with server:
    threading.Event().wait()
"""


@pytest.fixture
def submit(environment, tmp_path):  # noqa: F811
    def run(vllm):
        (tmp_path / "vllm").write_text(vllm)
        (tmp_path / "vllm").chmod(0o700)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.defpath])
        variables = environment | {"PATH": path, "PORT": str(port), "NLPGEN_MODEL": MODEL}
        line = ["bash", CHECKOUT / "docs/examples/annotate.sbatch", "corpus", "run", "--passes=1"]
        return subprocess.run(line, env=variables, cwd=tmp_path, timeout=180).returncode

    return run


def test_it_labels_exports_and_stops_the_server(submit, tmp_path):
    make_corpus(papers=1, sentences=3)
    assert submit(SERVE) == 0
    run = Run.objects.get()
    assert (run.state, run.done, run.settings["passes"]) == ("done", 3, 1)
    assert is_zipfile(tmp_path / "run.zip")


def test_it_ends_if_the_server_cannot_start(submit):
    assert submit("#!/bin/sh\nexit 1\n") == 1
