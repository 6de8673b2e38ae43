"""Keeping, using and deleting stored models. Nothing here loads a numerical library."""

import hashlib
import re
from typing import Any

from django.db import IntegrityError, transaction

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from nlpgen_site.models import Account
from nlpgen_site.names import checked_name
from pipeline.engines.trained.storage import ModelFile, packed, unpacked
from pipeline.models import Run, SchemeVersion, TrainedModel
from pipeline.scheme_store import store
from pipeline.schemes.loading import validated

DIGEST, STUDY = "model_digest", "learnt_from_study"
_STUDY_IN_WORDS = re.compile(r"the study “(.*)” \((?:audited|simulated) answers\)")
"""All that the first release's models and runs, and their files, say of their study."""


def free_name(name: str) -> str:
    name = checked_name(name, "model")
    if TrainedModel.objects.filter(name=name).exists():
        raise _name_taken(name)
    return name


def _name_taken(name: str) -> Refusal:
    return Refusal(f"There is already a trained model called “{name}”. Choose another name.")


def keep_model(
    name: str, file: ModelFile, version: SchemeVersion, by: Account | None, verb: str
) -> TrainedModel:
    content = packed(file)
    try:
        with transaction.atomic():
            model = TrainedModel.objects.create(
                name=name,
                scheme_version=version,
                method=file.method,
                source=file.source,
                study=file.study,
                examples={module: learnt.examples for module, learnt in file.modules.items()},
                arrays=content,
                digest=hashlib.sha256(content).hexdigest(),
            )
            log(by, f"{verb} the model “{name}”, which learnt from {file.source}", model)
    except IntegrityError:
        raise _name_taken(name) from None
    return model


@transaction.atomic
def import_model(name: str, content: bytes, by: Account | None) -> TrainedModel:
    name, file = free_name(name), unpacked(content)
    return keep_model(name, file, store(validated(file.scheme.model_dump())), by, "Uploaded")


def in_brief(model: TrainedModel) -> str:
    sentences = max(map(sum, model.examples.values()))
    told = f"The model “{model}” learnt from {sentences:,} examples of {model.source}."
    if rest := model.rule_modules:
        told += f" The rule baseline will answer {', '.join(rest)}."
    return told


def model_to_use(name: str, scheme_name: str) -> TrainedModel:
    """The model for a new run. A scheme, if one is named, must be the model's own."""
    if not name:
        raise Refusal("Name the trained model to use. “nlpgen train” makes one.")
    model = named(TrainedModel, name)
    if scheme_name and scheme_name != model.scheme.name:
        raise Refusal(f"“{model}” learnt the scheme {model.scheme.name}, not {scheme_name}.")
    return model


def run_settings(model: TrainedModel) -> dict[str, Any]:
    return {
        "model": model.name,
        DIGEST: model.digest,
        "method": model.method,
        "learnt_from": model.source,
        STUDY: model.study,
        "rule_modules": model.rule_modules,
    }


def study_learnt(run: Run) -> str:
    """The name of the study whose answers its model was trained on, if any."""
    in_words = _STUDY_IN_WORDS.fullmatch(run.settings.get("learnt_from", ""))
    return run.settings.get(STUDY) or (in_words[1] if in_words else "")


def model_of(run: Run) -> TrainedModel:
    if model := TrainedModel.objects.filter(digest=run.settings.get(DIGEST, "")).first():
        return model
    raise Refusal(f"The model that labelled “{run}” is not here. Upload it, and then resume.")


def runs_of(model: TrainedModel) -> list[Run]:
    trained = Run.objects.filter(engine=Run.Engine.TRAINED).select_related("corpus").order_by("pk")
    return [run for run in trained if run.settings.get(DIGEST) == model.digest]


@transaction.atomic
def delete_model(model: TrainedModel, by: Account | None) -> None:
    """The runs that it finished keep their labels."""
    for run in runs_of(model):
        if run.state in (Run.State.RUNNING, Run.State.PAUSED):
            raise Refusal(f"The run “{run}” still needs this model. Finish or cancel it first.")
    log(by, f"Deleted the trained model “{model}”", model)
    model.delete()
