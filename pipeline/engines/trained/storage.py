"""A model as gzipped JSON: names and numbers only, so loading one runs no code."""

import gzip
import zlib
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError, model_validator

from nlpgen_site.errors import Refusal
from nlpgen_site.names import LONGEST_NAME
from pipeline.models import TrainedModel
from pipeline.schemes.scheme import Scheme

LARGEST_MEGABYTES = 100
_NO_NUL = r"^[^\x00]*$"
Weight = Annotated[float, Field(ge=-1e6, le=1e6)]


class Linear(BaseModel):
    model_config = ConfigDict(extra="forbid")

    features: list[str]
    classes: list[NonNegativeInt] = Field(min_length=1)
    """For each row of `weights`, its answer's place among the options."""
    weights: list[list[Weight]]
    bias: list[Weight]

    @model_validator(mode="after")
    def _lines_up(self) -> Self:
        if not len(set(self.classes)) == len(self.classes) == len(self.weights) == len(self.bias):
            raise ValueError("each class needs one row of weights and one bias")
        if any(len(row) != len(self.features) for row in self.weights):
            raise ValueError("each row needs one weight a feature")
        return self


class Learnt(Linear):
    """One module's classifier."""

    examples: list[NonNegativeInt]
    """How many it saw of each option."""
    guesser: Linear | None = None
    """Its guesses at the neighbouring sentences are among the features."""


class ModelFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    scheme: Scheme
    method: TrainedModel.Method
    source: str = Field(max_length=1000, pattern=_NO_NUL)
    study: str = Field(
        "", max_length=LONGEST_NAME, pattern=_NO_NUL, exclude_if=lambda name: not name
    )
    """Left out if empty, so that an older file keeps its bytes."""
    modules: dict[str, Learnt] = Field(min_length=1)

    @model_validator(mode="after")
    def _fits_its_scheme(self) -> Self:
        options = {module.name: len(module.options) for module in self.scheme.modules}
        for name, learnt in self.modules.items():
            classes = learnt.classes + (learnt.guesser.classes if learnt.guesser else [])
            if not max(classes) < len(learnt.examples) == options.get(name):
                raise ValueError(f"the answers to {name[:60]} are not its scheme’s")
        if not self.scheme.rules and options.keys() - self.modules.keys():
            raise ValueError("it cannot answer every module of its scheme")
        return self


def packed(file: ModelFile) -> bytes:
    """The same model always gives the same bytes, by which its runs know it."""
    return gzip.compress(file.model_dump_json().encode(), compresslevel=5, mtime=0)


def unpacked(content: bytes) -> ModelFile:
    reader = zlib.decompressobj(wbits=31)
    try:
        text = reader.decompress(content, LARGEST_MEGABYTES * 2**20)
    except zlib.error:
        raise Refusal("This is not a model that NLPGen wrote: it is no .json.gz file.") from None
    if not reader.eof:
        raise Refusal(f"This model is cut short, or unpacks to over {LARGEST_MEGABYTES} MB.")
    try:
        return ModelFile.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:100]
        cause = first["msg"].removeprefix("Value error, ")
        raise Refusal(f"This is not a usable model ({place or 'as a whole'}): {cause}.") from None
