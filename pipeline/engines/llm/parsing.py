"""Reads the answer in a reply: as models really write it, and never from the reasoning."""

import json
import re
import unicodedata
from contextlib import suppress

from nlpgen_site.errors import Refusal
from pipeline.engines.llm.errors import is_cut_short, is_flagged
from pipeline.engines.llm.prompts import TEXT_PLACEHOLDER
from pipeline.engines.llm.responses import (
    OUT_OF_TOKENS,
    Completion,
    Response,
    error_in,
    is_overlong,
    last_words,
    storable,
)
from pipeline.schemes.answers import checked, from_cell
from pipeline.schemes.module import Answer, Kind, Module
from pipeline.schemes.voting import Pass

TRUNCATED, UNREADABLE = "truncated", "unreadable"
OVERLONG, REJECTED, SERVER_ERROR = "overlong", "rejected", "server error"
REFUSED = "refused"

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff"))
_LABEL = r"(?:final[^\S\n]+)?answer(?:[*_`]|[^\S\n])*[:：](?:[*_]+(?=\s))?"
_AT_LINE_START = re.compile(rf"^(?:[*_`#>“\"-]|[^\S\n])*{_LABEL}", re.IGNORECASE | re.MULTILINE)
_AFTER_A_SENTENCE = re.compile(rf"(?<=[.!?])[^\S\n]+[*_`]*{_LABEL}", re.IGNORECASE)
_EXPLANATION = re.compile(r"^\W*(reasoning|explanation|rationale|justification)\W*:[*_\s]*", re.I)
_REMARK = re.compile(r"[,.;:]\s|\s[-–—(]|[–—]")
_DECORATION = " *_`\"'“”‘’<>[]."
_WRAPPERS = (("**", "**"), ("`", "`"), ("*", "*"), ('"', '"'), ("“", "”"))


def pass_in(module: Module, text: str, response: Response, completion: Completion | None) -> Pass:
    """The answer about `text` that the response gives, or the cause of its giving none.

    A failed pass has the server's words in place of its reasoning.
    """
    if completion is None:
        return Pass(None, error_in(response), _cause_of(response))
    if completion.refusal:
        return Pass(None, completion.refusal, REFUSED)
    if not completion.is_finished:
        # vLLM may also say “abort”, and OpenRouter “error”, which more tokens would not mend.
        cause = TRUNCATED if OUT_OF_TOKENS.search(completion.finish_reason) else SERVER_ERROR
        return Pass(None, f"finish_reason: {completion.finish_reason}", cause)
    try:
        answer, reasoning = read_answer(module, completion.content, text)
    except (Refusal, ValueError, RecursionError):
        return Pass(None, last_words(completion), UNREADABLE)
    return Pass(answer, reasoning or completion.hidden_reasoning)


def _cause_of(response: Response) -> str:
    if response.status == 403 or is_flagged(response):
        return REFUSED
    if is_cut_short(response):
        return TRUNCATED
    if is_overlong(response):
        return OVERLONG
    return REJECTED if 400 <= response.status < 500 else SERVER_ERROR


def read_answer(module: Module, content: str, text: str) -> tuple[Answer, str]:
    """The answer, and the reasoning without it."""
    content = content.translate(_INVISIBLE)
    with suppress(ValueError):
        return _structured(module, content, text)
    labels = list(_AT_LINE_START.finditer(content))
    # A written answer may itself hold the word.
    if module.is_categorical or not labels:
        labels += _AFTER_A_SENTENCE.finditer(content)
    if not labels:
        raise ValueError("no answer line")
    label = max(labels, key=re.Match.end)
    rest = content[label.end() :].strip()
    if module.kind is Kind.FRAGMENTS:
        value, end = json.JSONDecoder().raw_decode(rest, rest.index("["))
        answer, after = checked(module, value, text), rest[end:]
    else:
        line, _, after = rest.partition("\n")
        answer = _option(module, line) if module.is_categorical else _written(module, line)
    # More thinking after the line may have withdrawn it. An explanation has not.
    if any(map(str.isalnum, after)) and not _EXPLANATION.match(after):
        raise ValueError("the answer line is not the last")
    parts = (content[: label.start()], after if _EXPLANATION.match(after) else "")
    return answer, "\n".join(_EXPLANATION.sub("", part).strip() for part in parts).strip()


def _structured(module: Module, content: str, text: str) -> tuple[Answer, str]:
    bare = content.removeprefix("```json").strip("`\n ")
    if not bare.startswith("{") or "answer" not in (reply := json.loads(bare)):
        raise ValueError("not structured")
    given, reasoning = reply["answer"], storable(str(reply.get("reasoning") or "")).strip()
    if module.is_categorical:
        return _option(module, str(given)), reasoning
    return checked(module, storable(given) if isinstance(given, str) else given, text), reasoning


def _option(module: Module, line: str) -> Answer:
    line = " ".join(unicodedata.normalize("NFKC", line).replace("−", "-").split())
    for spelling in (line, line.strip(_DECORATION + "!")):
        with suppress(Refusal):
            return from_cell(module, spelling, "")
    named, *remark = _REMARK.split(line, maxsplit=1)
    answer = from_cell(module, named.strip(_DECORATION), "")
    others = "|".join(re.escape(o.name) for o in module.options if o.value != answer)
    if re.search(rf"(?<!\w)({others})(?!\w)", "".join(remark), re.IGNORECASE):
        raise ValueError("two answers")
    return answer


def _written(module: Module, line: str) -> Answer:
    line = line.strip()
    if line.count("**") == 1:  # The whole line was bold, its label included.
        line = line.removesuffix("**").removeprefix("**")
    for opening, closing in _WRAPPERS:
        inside = line.removeprefix(opening).removesuffix(closing)
        is_wrapped = len(inside) == len(line) - len(opening) - len(closing)
        if is_wrapped and opening not in inside and closing not in inside:
            line = inside
    if TEXT_PLACEHOLDER in line:
        raise ValueError("the format was copied out")
    return checked(module, line, "")
