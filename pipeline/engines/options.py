"""How a run is to be made. They are stored as its settings, so no key is among them."""

import os
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from nlpgen_site.errors import Refusal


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
    temperature: float = Field(0.0, ge=0, le=2)
    max_tokens: int = Field(16_384, ge=1)
    reasoning_effort: Literal["", "low", "medium", "high"] = ""
    context_tokens: int | None = None
    """How much the model can read and write in one call, if its server said."""
    rule_modules: list[str] = []
    """The modules that the rule engine answers instead."""


CHANGEABLE = {"url", "concurrency", "max_tokens"}
"""These do not bear on an answer that was given, so a resumed run may have others."""


def model_options(given: dict[str, Any]) -> ModelOptions:
    try:
        return ModelOptions.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).replace("_", " ")
        raise Refusal(f"The setting “{name}” {first['msg'].removeprefix('Input ')}.") from None


def default_server() -> dict[str, str]:
    return {
        "url": os.environ.get("NLPGEN_MODEL_URL", ""),
        "model": os.environ.get("NLPGEN_MODEL", ""),
    }
