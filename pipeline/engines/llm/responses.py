"""Takes apart what an OpenAI-compatible server sends back."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

_HIDDEN_ENDS = re.compile(r"</think>|<\|channel\|>final<\|message\|>|assistantfinal")
# Only at the start, as a reply may quote such a tag from its sentence.
_OPENING_THOUGHT = re.compile(r"\s*<(thought|thinking|reasoning)>(.*?)</\1>", re.DOTALL)
_MARKUP = re.compile(r"</?think>|<\|(?:return|end|im_end|eot_id|endoftext)\|>")
_CONTEXT = re.compile(r"context.(length|size|window)|maximum model length|max_model_len", re.I)
_TOO_MUCH = re.compile(r"too long|too many tokens", re.I)
_SURROGATES = re.compile("[\ud800-\udfff\0]")
FINISHED = ("stop", "eos", "end_turn", None)
_FILTERED = re.compile(r"content_filter|refusal|safety|prohibited|recitation|guardrail", re.I)
OUT_OF_TOKENS = re.compile(r"length|max.*tokens|context", re.I)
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
    finish_reason: str = ""
    refusal: str = ""
    """What the model or a filter said in place of an answer."""


def completion_in(response: Response) -> Completion | None:
    if response.status != 200:
        return None
    try:
        reply = json.loads(response.body.decode(errors="replace"))
        choice = reply["choices"][0]
        if reply.get("error") or choice.get("error"):
            return None
        ending, usage = _text(choice.get("finish_reason")), reply.get("usage") or {}
        filtered = f"finish_reason: {ending}" if _FILTERED.search(ending) else ""
        message = choice.get("message") or {} if filtered else choice["message"]
        # A server with no reasoning parser leaves the hidden reasoning in the content.
        *thoughts, content = _HIDDEN_ENDS.split(_text(message.get("content")))
        if content.lstrip().startswith("<think>"):
            thoughts, content = [content], ""
        elif opening := _OPENING_THOUGHT.match(content):
            thoughts, content = [*thoughts, opening[2]], content[opening.end() :]
        hidden = _text(message.get("reasoning") or message.get("reasoning_content"))
        read, written = _tokens(usage)
        return Completion(
            content=_MARKUP.sub("", content).strip(),
            hidden_reasoning=_MARKUP.sub("", hidden or "\n".join(thoughts)).strip(),
            is_finished=choice.get("finish_reason") in FINISHED,
            prompt_tokens=read,
            completion_tokens=written,
            finish_reason=ending,
            refusal=_one_line(_text(message.get("refusal")) or filtered),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def error_in(response: Response) -> str:
    """The server's own words, on one short line."""
    said: Any = response.body.decode(errors="replace")
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        said = json.loads(said)
        said = said[0] if isinstance(said, list) else said  # As Gemini sends it.
        said = said.get("error") or said.get("detail") or said.get("choices", [said])[0]
        said = error = said.get("error") or said
        said = error.get("message", said)
        said = f"{said} ({', '.join(error['metadata']['reasons'])})"
    return _one_line(str(said))


def is_overlong(response: Response) -> bool:
    """A rate limit also says “too many tokens”, and a timeout “too long”, so the status counts."""
    if response.status not in (400, 422, 500):
        return response.status == 413
    said = response.body.decode(errors="replace")
    return bool(_CONTEXT.search(said) or (response.status != 500 and _TOO_MUCH.search(said)))


def storable(text: str) -> str:
    """Databases refuse a NUL or half a character, and JSON can spell both."""
    return _SURROGATES.sub("", text)


def last_words(completion: Completion) -> str:
    """The end of a reply, where its answer should have been."""
    said = " ".join(completion.content.split())
    return said if len(said) <= LONGEST_MESSAGE else f"…{said[-LONGEST_MESSAGE:]}"


def _tokens(usage: dict[str, Any]) -> tuple[int, int]:
    """Read and written. Gemini charges for its reasoning, but counts that only in the total."""
    read, written, total = (
        max(0, int(usage.get(f"{kind}_tokens") or 0)) for kind in ("prompt", "completion", "total")
    )
    return read, max(written, total - read) if read else written


def _one_line(text: str) -> str:
    return " ".join(storable(text).split())[:LONGEST_MESSAGE]


def _text(content: object) -> str:
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    return storable(content) if isinstance(content, str) else ""
