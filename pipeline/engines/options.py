"""How a run is to be made. They are stored as its settings, so no key is among them."""

import os
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from nlpgen_site.errors import Refusal

Effort = Literal["", "none", "minimal", "low", "medium", "high", "xhigh", "max"]
EFFORTS = get_args(Effort)[1:]


class ModelOptions(BaseModel):
    url: str = ""
    model: str = ""
    passes: int = Field(3, ge=1, le=15)
    all_passes: bool = False
    fresh: bool = False
    structured: bool = False
    """Ask for JSON at once, and not only after two unusable replies."""
    concurrency: int = Field(64, ge=1, le=4096)
    """Calls in flight at once, for each worker."""
    temperature: float | None = Field(0.0, ge=0, le=2)
    """None where none is sent."""
    refused_temperature: float | None = None
    """What was asked for, once the server has refused it."""
    max_tokens: int = Field(16_384, ge=1)
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    """Ollama reads only the first, and OpenAI's reasoning models take only the second."""
    reasoning_effort: Effort = ""
    context_tokens: int | None = None
    """How much the model can read and write in one call, if its server said."""
    rule_modules: list[str] = []
    """The modules that the rule engine answers instead."""
    input_price: float | None = Field(None, ge=0, le=1e9, allow_inf_nan=False)
    """For a million tokens, as is the next."""
    output_price: float | None = Field(None, ge=0, le=1e9, allow_inf_nan=False)
    cost_limit: float | None = Field(None, gt=0, allow_inf_nan=False)


MONEY = {"input_price": "input price", "output_price": "output price", "cost_limit": "cost limit"}
CHANGEABLE = {"url", "concurrency", "max_tokens", *MONEY}
"""These do not bear on an answer that was given, so a resumed run may have others."""


def model_options(given: dict[str, Any]) -> ModelOptions:
    try:
        options = ModelOptions.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).replace("_", " ")
        raise Refusal(f"The setting “{name}” {first['msg'].removeprefix('Input ')}.") from None
    if (options.input_price is None) != (options.output_price is None):
        raise Refusal("Give both prices, for input and for output. Either may be 0.")
    if options.cost_limit is not None and options.input_price is None:
        raise Refusal("A cost limit needs the prices of input and output.")
    return options


def as_asked(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings as they were before a server refused any of them."""
    asked = settings | {"limit_field": "max_tokens", "refused_temperature": None}
    if (refused := settings.get("refused_temperature")) is not None:
        asked["temperature"] = refused
    return asked


def default_server() -> dict[str, str]:
    return {
        "url": os.environ.get("NLPGEN_MODEL_URL", ""),
        "model": os.environ.get("NLPGEN_MODEL", ""),
    }
