"""Takes apart what an OpenAI-compatible server sends back."""

import json
import re
from dataclasses import dataclass
from typing import Any

_HIDDEN_ENDS = re.compile(r"</think>|<\|channel\|>final<\|message\|>|assistantfinal")
_MARKUP = re.compile(r"</?think>|<\|(?:return|end|im_end|eot_id|endoftext)\|>")
_CONTEXT = re.compile(r"context.(length|size|window)|maximum model length|max_model_len", re.I)
_TOO_MUCH = re.compile(r"too long|too many tokens", re.I)
_SURROGATES = re.compile("[\ud800-\udfff\0]")
FINISHED = ("stop", "eos", "end_turn", None)
LONGEST_MESSAGE = 300


@dataclass(slots=True)
class Response:
    status: int
    """0 where the connection was dropped, and the body then says how."""
    body: bytes
    seconds: float = 0.0


@dataclass(slots=True)
class Completion:
    content: str
    hidden_reasoning: str
    is_finished: bool
    prompt_tokens: int
    completion_tokens: int


def completion_in(response: Response) -> Completion | None:
    if response.status != 200:
        return None
    try:
        reply = json.loads(response.body.decode(errors="replace"))
        choice = reply["choices"][0]
        message, usage = choice["message"], reply.get("usage") or {}
        # A server with no reasoning parser leaves the hidden reasoning in the content.
        *thoughts, content = _HIDDEN_ENDS.split(_text(message.get("content")))
        if content.lstrip().startswith("<think>"):
            thoughts, content = [content], ""
        hidden = _text(message.get("reasoning") or message.get("reasoning_content"))
        return Completion(
            content=_MARKUP.sub("", content).strip(),
            hidden_reasoning=_MARKUP.sub("", hidden or "\n".join(thoughts)).strip(),
            is_finished=choice.get("finish_reason") in FINISHED,
            prompt_tokens=max(0, int(usage.get("prompt_tokens") or 0)),
            completion_tokens=max(0, int(usage.get("completion_tokens") or 0)),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def error_in(response: Response) -> str:
    """The server's own words, on one short line."""
    said: Any = response.body.decode(errors="replace")
    try:
        said = json.loads(said)
        said = said.get("error") or said.get("detail") or said
        said = said.get("message", said)
    except (ValueError, AttributeError):
        pass
    return " ".join(storable(str(said)).split())[:LONGEST_MESSAGE]


def is_overlong(response: Response) -> bool:
    """A rate limit also says “too many tokens”, and a timeout “too long”, so the status counts."""
    if response.status not in (400, 422, 500):
        return response.status == 413
    said = response.body.decode(errors="replace")
    return bool(_CONTEXT.search(said) or (response.status != 500 and _TOO_MUCH.search(said)))


def storable(text: str) -> str:
    """Databases refuse a NUL or half a character, and JSON can spell both."""
    return _SURROGATES.sub("", text)


def _text(content: object) -> str:
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    return storable(content) if isinstance(content, str) else ""
