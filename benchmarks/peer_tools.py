"""Potato and Label Studio, set up to verify a model's answers and driven as their pages drive them.

Each gives one function for each annotator, which stores a judgement and fetches the next item.
"""

import json
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

from benchmarks.served import session

Turn = Callable[[], object]
Items = list[dict[str, str]]
PEOPLE = ("first", "second", "third")
PASSWORD = "only for this benchmark"
FIELDS = ("context", "sentence", "answer", "reasoning")
SECONDS_TO_START = 600
OUR_VARIABLES = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")

POTATO = {
    "annotation_task_name": "Verification",
    "task_dir": ".",
    "output_annotation_dir": "judgements",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "sentence"},
    "authentication": {"method": "in_memory", "user_config_path": "people.jsonl"},
    "assignment_strategy": "fixed_order",
    "num_annotators_per_item": len(PEOPLE),
    "instance_display": {"fields": [{"key": name, "type": "text"} for name in FIELDS]},
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "verdict",
            "description": "Is the answer correct?",
            "labels": ["Correct", "Incorrect"],
        }
    ],
}
LABEL_STUDIO = "<View>{}{}</View>".format(
    "".join(f'<Text name="{name}" value="${name}"/>' for name in FIELDS),
    '<Choices name="verdict" toName="sentence">'
    '<Choice value="Correct"/><Choice value="Incorrect"/></Choices>',
)
LABEL_STUDIO_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


@contextmanager
def potato(program: str, items: Items) -> Iterator[list[Turn]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(json.dumps(POTATO))
        Path(folder, "items.jsonl").write_text("".join(f"{json.dumps(i)}\n" for i in items))
        with _server([program, "start", "config.yaml", "--host", "127.0.0.1"], folder) as url:
            yield [_potato_annotator(url, name) for name in PEOPLE]


@contextmanager
def label_studio(program: str, items: Items) -> Iterator[list[Turn]]:
    with tempfile.TemporaryDirectory() as folder:
        homes = ("LABEL_STUDIO_BASE_DATA_DIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
        command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1"]
        with _server(command, folder, LABEL_STUDIO_OFFLINE | dict.fromkeys(homes, folder)) as url:
            owner = _label_studio_account(url, "owner")
            plan = {"title": "Audit", "label_config": LABEL_STUDIO, "maximum_annotations": 3}
            made = _sent(owner.post(f"{url}/api/projects/", json=plan)).json()
            project = f"{url}/api/projects/{made['id']}"
            for start in range(0, len(items), 10_000):
                tasks = [{"data": item} for item in items[start : start + 10_000]]
                _sent(owner.post(f"{project}/import", json=tasks))
            yield [_label_studio_annotator(url, project, name) for name in PEOPLE]


def _potato_annotator(url: str, name: str) -> Turn:
    http = session()
    for page, action in (("register", "signup"), ("auth", "login")):
        http.post(f"{url}/{page}", {"action": action, "email": name, "pass": PASSWORD})

    def shown() -> str:
        page = _sent(http.get(f"{url}/annotate")).text
        return re.search(r'id="instance_id"[^>]* value="([^"]+)"', page)[1]

    seen = [shown()]

    def turn() -> None:
        item = {"instance_id": seen[-1]}
        verdict = {"annotations": {"verdict:Correct": "Correct"}, "span_annotations": []}
        stored = _sent(http.post(f"{url}/updateinstance", json=item | verdict)).json()
        moving = {"json": item | {"action": "next_instance"}}
        _sent(http.post(f"{url}/annotate", headers={"X-Potato-Navigation": "1"}, **moving))
        seen.append(shown())
        assert stored["status"] == "success" and seen[-1] != seen[-2]

    return turn


def _label_studio_annotator(url: str, project: str, name: str) -> Turn:
    http = _label_studio_account(url, name)
    choice = {"from_name": "verdict", "to_name": "sentence", "type": "choices"}
    verdict = {"result": [choice | {"value": {"choices": ["Correct"]}}]}
    seen = [_sent(http.get(f"{project}/next/")).json()["id"]]

    def turn() -> None:
        _sent(http.post(f"{url}/api/tasks/{seen[-1]}/annotations/", json=verdict))
        seen.append(_sent(http.get(f"{project}/next/")).json()["id"])
        assert seen[-1] != seen[-2]

    return turn


def _label_studio_account(url: str, name: str) -> requests.Session:
    http = session()
    http.get(f"{url}/user/signup/")
    form = {"email": f"{name}@example.test", "password": PASSWORD, "how_find_us": "Other"}
    form |= {"elaborate": "benchmark", "csrfmiddlewaretoken": http.cookies["csrftoken"]}
    # Its pages, to which it would redirect, make the server fetch tips from the internet.
    http.post(f"{url}/user/signup/", form, allow_redirects=False)
    http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
    return http


@contextmanager
def _server(command: list[str], folder: str, variables: dict | None = None) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    own = {name: value for name, value in os.environ.items() if name not in OUR_VARIABLES}
    log = Path(folder, "server.log")
    with log.open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(
            [*command, "-p", str(port)], cwd=folder, env=own | (variables or {}), **streams
        )
    try:
        deadline = time.monotonic() + SECONDS_TO_START
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(log.read_text())
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _sent(response: requests.Response) -> requests.Response:
    response.raise_for_status()
    return response
