"""What a server's error means. One status serves for several causes, so its words count too."""

import json
import re
from contextlib import suppress
from typing import Any

from pipeline.engines.llm.responses import Response, error_in, is_overlong

BAD_REQUEST = (400, 422)
_FLAGGED = re.compile(r'content_(filter|policy)|invalid_prompt|flagged|"reasons"', re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low", re.I)
_UNSUPPORTED = re.compile(r"unsupported|not support|deprecated|not allowed|instead|\bonly\b", re.I)
_TOO_LARGE = re.compile(r"too (large|high)|at most|up to|exceed|maximum|less than", re.I)
_LIMIT = re.compile(r"max_(completion_|output_|new_)?tokens|maxOutputTokens", re.I)
_CUT_SHORT = re.compile(r"higher max_(completion_)?tokens", re.I)
_EFFORT = re.compile(r"reasoning.effort|support thinking", re.I)


def hidden_status(response: Response) -> int | None:
    """The status of an error inside a 200, which is 200 if it gives none."""
    if response.status != 200 or b'"error"' not in response.body:
        return None
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        reply = json.loads(response.body)
        if error := reply.get("error") or reply["choices"][0].get("error"):
            code = str(error.get("code")) if isinstance(error, dict) else ""
            return int(code) if re.fullmatch(r"[45]\d\d", code) else 200
    return None


def is_flagged(response: Response) -> bool:
    return response.status in (400, 403) and bool(_FLAGGED.search(_said(response)))


def is_out_of_credit(response: Response) -> bool:
    """Not “exceeded your quota”, which Gemini also says of a limit for each minute."""
    if response.status == 200 and hidden_status(response) is None:
        return False
    return response.status == 402 or bool(_NO_CREDIT.search(_said(response)))


def is_cut_short(response: Response) -> bool:
    """OpenAI may answer so when reasoning has used every token."""
    return response.status == 400 and bool(_CUT_SHORT.search(_said(response)))


def refuses_effort(response: Response) -> bool:
    return response.status in BAD_REQUEST and bool(_EFFORT.search(_said(response)))


def refused_field(response: Response, request: dict[str, Any]) -> str:
    """The field of the request that the server does not take, if a request can do without it."""
    if response.status not in BAD_REQUEST or is_flagged(response) or is_overlong(response):
        return ""
    said, message = _said(response), error_in(response)
    params = re.findall(r'"param":\s*"(\w+)"', said)
    # A message may only be quoting the request, so naming a field is not enough.
    is_unsupported = bool(_UNSUPPORTED.search(said))
    if "max_tokens" in request and ("max_tokens" in params or "max_tokens" in message):
        return "max_tokens" if is_unsupported and not _TOO_LARGE.search(message) else ""
    is_named = "temperature" in params or (is_unsupported and "temperature" in message.lower())
    return "temperature" if is_named and "temperature" in request else ""


def may_blame_limit(response: Response, limit: int) -> bool:
    """Whether the token limit, rather than the prompt, could be what is too large."""
    if response.status == 413:
        return True
    if response.status in BAD_REQUEST and _LIMIT.search(_said(response)):
        return not is_cut_short(response)
    numbers = re.findall(r"\d+", error_in(response).replace(",", ""))
    return is_overlong(response) and any(int(number) >= limit for number in numbers)


def _said(response: Response) -> str:
    return response.body.decode(errors="replace")
