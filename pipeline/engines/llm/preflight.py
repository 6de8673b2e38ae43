"""Checks a server's address, key and model name before any work, and says which is wrong."""

import json
import re
import time
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from nlpgen_site.errors import Refusal
from pipeline.engines.llm import errors
from pipeline.engines.llm.responses import Response, completion_in, error_in
from pipeline.engines.llm.server import Server

TIMEOUT_SECONDS = 10
SECONDS_FOR_A_REPLY = 30
WAITS = (0.2, 0.5, 1.0)
LONGEST_LIST = 5_000_000
PROXY_REFUSES, NOT_IMPLEMENTED = 407, 501
# They list all that they serve, and llama.cpp would answer to any name.
WHOLE_LISTS = ("vllm", "llamacpp")


@dataclass(frozen=True)
class ServedModel:
    name: str
    context_tokens: int | None


def check_server(url: str, model: str, key: str) -> ServedModel:
    """With no `model` named, the server's only one is taken."""
    server = Server(url, key)
    listing = _asked(server, "models")
    served = _listed(listing)
    if served and not model and len(served) == 1:
        return _described(served[0]["id"], served[0])
    for entry in served or ():
        bare = entry["id"].removesuffix(":latest").removeprefix("models/")
        if model in {entry["id"], bare, *(entry.get("aliases") or ())}:
            return _described(model, entry)
    is_whole = any(entry.get("owned_by") in WHOLE_LISTS for entry in served or ())
    tried = _greeted(server, model) if model and not is_whole else None
    if tried and (completion_in(tried) or errors.is_cut_short(tried)):
        return ServedModel(model, None)
    raise Refusal(server.scrubbed(str(_refusal(server, model, listing, tried))))


def _refusal(server: Server, model: str, listing: Response, tried: Response | None) -> Refusal:
    last, served = tried or listing, _listed(listing)
    said = error_in(last).rstrip(".")
    if errors.is_out_of_credit(last):
        return credit_refusal(server, last)
    if last.status in (401, 403):
        refusal = key_refusal(server, last.status, said)
        return refusal if model else Refusal(f"{refusal} If it lists no models, name the model.")
    if last.status == PROXY_REFUSES:
        return _proxy_refusal(server)
    if is_temporary(last.status):
        return Refusal(f"The server at {server.address} is not ready ({last.status}: {said}).")
    if served or (served is not None and not tried):
        offered = ", ".join(entry["id"] for entry in served[:10]) or "none"
        problem = f"The server has no model “{model}”" if model else "Name the model"
        answer = f" Asked for it, the server said: {said}." if tried and said else ""
        return Refusal(f"{problem}. {server.address} serves: {offered}.{answer}")
    if tried and (errors.hidden_status(tried) or re.search(r"\b(model|deployment)\b", said, re.I)):
        return Refusal(f"The server at {server.address} refused the model “{model}”: {said}.")
    hint = "Check it" if "/v1" in server.address else "It should end in /v1"
    return Refusal(
        f"The address {server.address} gave no list of models ({listing.status}). "
        f"{hint}{'' if model else ', or name the model'}."
    )


def is_temporary(status: int) -> bool:
    return status in (0, 408, 429) or (status >= 500 and status != NOT_IMPLEMENTED)


def greeting(model: str, limit_field: str = "max_tokens") -> dict[str, Any]:
    """The cheapest request that shows whether a server works."""
    return {"model": model, "messages": [{"role": "user", "content": "Hello"}], limit_field: 1}


def key_refusal(server: Server, status: int, said: str = "") -> Refusal:
    answer = f"{status}: {said.rstrip('.')}" if said else status
    if server.secrets or server.key:
        return Refusal(f"The server at {server.address} refused the key ({answer}).")
    return Refusal(
        f"The server at {server.address} needs a key ({answer}). "
        "Give one on the run’s page, or set NLPGEN_API_KEY."
    )


def credit_refusal(server: Server, response: Response) -> Refusal:
    return Refusal(
        f"The account at {server.address} has no quota or credit left. Add some, or use another "
        f"key. The server said: {error_in(response).rstrip('.')}."
    )


def _proxy_refusal(server: Server) -> Refusal:
    return Refusal(
        f"Cannot reach {server.address}{server.route}: the proxy wants a name and password, or "
        f"refused them ({PROXY_REFUSES}). Put them in {server.proxy_variable}, as in "
        "http://name:password@proxy.example.org:3128."
    )


def _described(name: str, entry: dict[str, Any]) -> ServedModel:
    length = entry.get("max_model_len")
    return ServedModel(name, length if isinstance(length, int) else None)


def _listed(response: Response) -> list[dict[str, Any]] | None:
    try:
        return [{**entry, "id": str(entry["id"])} for entry in json.loads(response.body)["data"]]
    except (ValueError, LookupError, TypeError):
        return None


def _greeted(server: Server, model: str) -> Response:
    """Hosted servers and gateways answer for models that they do not list."""
    request = greeting(model)
    response = _asked(server, "chat/completions", json.dumps(request).encode())
    if errors.refused_field(response, request):
        request = greeting(model, "max_completion_tokens")
        response = _asked(server, "chat/completions", json.dumps(request).encode())
    return response


def _asked(server: Server, path: str, body: bytes | None = None) -> Response:
    response = _sent(server, path, body)
    for wait in WAITS:
        if is_temporary(response.status) and not errors.is_out_of_credit(response):
            time.sleep(wait)
            response = _sent(server, path, body)
    return response


def _sent(server: Server, path: str, body: bytes | None) -> Response:
    # Like the calls themselves, this follows no redirect.
    opener = OpenerDirector()
    if server.proxy:
        opener.add_handler(ProxyHandler({server.address.partition(":")[0]: server.proxy}))
    opener.add_handler(HTTPHandler())
    opener.add_handler(HTTPSHandler())
    headers = server.headers | {"Content-Type": "application/json", "X-NLPGen-Module": "check"}
    try:
        request = Request(server.endpoint(path), body, headers)
        with opener.open(
            request, timeout=SECONDS_FOR_A_REPLY if body else TIMEOUT_SECONDS
        ) as reply:
            status, text = reply.status, reply.read(LONGEST_LIST)
    except ConnectionResetError:
        return Response(0, b"it dropped the connection")
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        said = server.scrubbed(str(getattr(cause, "strerror", None) or cause)).strip()[:100]
        if said.startswith(f"Tunnel connection failed: {PROXY_REFUSES}"):
            raise _proxy_refusal(server) from None
        raise Refusal(
            f"Cannot reach a server at the address {server.address}{server.route} ({said}). "
            "Check the address, and that the server has started."
        ) from None
    hidden = errors.hidden_status(Response(status, text))
    if hidden or status != 200:
        text = server.scrubbed(text.decode(errors="replace")).encode()
    return Response(hidden or status, text)
