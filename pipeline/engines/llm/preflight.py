"""Checks a server's address, key and model name before any work, and says which is wrong."""

import json
import re
import time
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, Request

from nlpgen_site.errors import Refusal
from pipeline.engines.llm.responses import Response, completion_in, error_in
from pipeline.engines.llm.server import Server

TIMEOUT_SECONDS = 10
WAITS = (0.2, 0.5, 1.0)
LONGEST_LIST = 5_000_000
NOT_IMPLEMENTED = 501


@dataclass(frozen=True)
class ServedModel:
    name: str
    context_tokens: int | None


def check_server(url: str, model: str, key: str) -> ServedModel:
    """With no `model` named, the server's only one is taken."""
    server = Server(url, key)
    listing = _asked(server, "models")
    served = _listed(listing)
    if not served and model and _answers_for(server, model):
        return ServedModel(model, None)
    if served is None:
        hint = "Check it" if server.address.endswith("/v1") else "It should end in /v1"
        raise Refusal(
            f"The address {server.address} gave no list of models ({listing.status}). "
            f"{hint}{'' if model else ', or name the model'}."
        )
    if not model and len(served) == 1:
        return _described(served[0]["id"], served[0])
    for entry in served:
        names = {entry["id"], entry["id"].removesuffix(":latest"), *(entry.get("aliases") or ())}
        if model in names:
            return _described(model, entry)
    offered = ", ".join(entry["id"] for entry in served[:10]) or "none"
    problem = f"The server has no model “{model}”" if model else "Name the model"
    raise Refusal(server.scrubbed(f"{problem}. {server.address} serves: {offered}."))


def is_temporary(status: int) -> bool:
    return status in (0, 408, 429) or (status >= 500 and status != NOT_IMPLEMENTED)


def greeting(model: str) -> dict[str, Any]:
    """The cheapest request that shows whether a server works."""
    return {"model": model, "messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1}


def key_refusal(server: Server, status: int) -> Refusal:
    if server.secrets or server.key:
        return Refusal(f"The server at {server.address} refused the key ({status}).")
    return Refusal(
        f"The server at {server.address} needs a key ({status}). "
        "Give one on the run’s page, or set NLPGEN_API_KEY."
    )


def _described(name: str, entry: dict[str, Any]) -> ServedModel:
    length = entry.get("max_model_len")
    return ServedModel(name, length if isinstance(length, int) else None)


def _listed(response: Response) -> list[dict[str, Any]] | None:
    try:
        return [{**entry, "id": str(entry["id"])} for entry in json.loads(response.body)["data"]]
    except (ValueError, LookupError, TypeError):
        return None


def _answers_for(server: Server, model: str) -> bool:
    """Some gateways pass chat completions on, and list no models."""
    response = _asked(server, "chat/completions", json.dumps(greeting(model)).encode())
    if response.status != 200 and re.search(r"\bmodel\b", said := error_in(response), re.I):
        problem = f"The server at {server.address} refused the model “{model}”: {said}"
        raise Refusal(server.scrubbed(problem))
    return completion_in(response) is not None


def _asked(server: Server, path: str, body: bytes | None = None) -> Response:
    response = _sent(server, path, body)
    for wait in WAITS:
        if is_temporary(response.status):
            time.sleep(wait)
            response = _sent(server, path, body)
    if response.status in (401, 403):
        raise key_refusal(server, response.status)
    if is_temporary(response.status):
        said = server.scrubbed(error_in(response))
        raise Refusal(f"The server at {server.address} is not ready ({response.status}: {said}).")
    return response


def _sent(server: Server, path: str, body: bytes | None) -> Response:
    # Like the calls themselves, this follows no redirect and goes through no proxy.
    opener = OpenerDirector()
    opener.add_handler(HTTPHandler())
    opener.add_handler(HTTPSHandler())
    headers = server.headers | {"Content-Type": "application/json", "X-NLPGen-Module": "check"}
    try:
        request = Request(server.endpoint(path), body, headers)
        with opener.open(request, timeout=TIMEOUT_SECONDS) as reply:
            return Response(reply.status, reply.read(LONGEST_LIST))
    except ConnectionResetError:
        return Response(0, b"it dropped the connection")
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        said = server.scrubbed(str(getattr(cause, "strerror", None) or cause)).strip()[:100]
        raise Refusal(
            f"Cannot reach a server at the address {server.address} ({said}). "
            "Check the address, and that the server has started."
        ) from None
