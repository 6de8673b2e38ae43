"""Trains a model on a source's answers, and stores it."""

from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from pipeline.engines.trained.catalogue import free_name, keep_model
from pipeline.engines.trained.classifier import Classifier
from pipeline.engines.trained.storage import Learnt, Linear, ModelFile
from pipeline.models import TrainedModel
from pipeline.schemes.module import Module
from pipeline.training.examples import Examples, examples_of
from pipeline.training.fitting import KINDS, fit
from pipeline.training.sources import Source

DECIMALS_KEPT = 5


def train(
    name: str, source: Source, method: str, by: Account | None = None, progress: Progress = silent
) -> TrainedModel:
    name = free_name(name)
    modules = _learnable(source)
    examples = examples_of(source, progress)
    learnt = {}
    for done, module in enumerate(modules):
        progress(done, len(modules), "modules learnt")
        learnt[module.name] = _learnt(module, examples, method)
    file = ModelFile(
        format=1,
        scheme=source.scheme_version.scheme,
        method=TrainedModel.Method(method),
        source=source.description,
        study=source.study,
        modules=learnt,
    )
    return keep_model(name, file, source.scheme_version, by, "Trained")


def _learnt(module: Module, examples: Examples, method: str) -> Learnt:
    places = examples.places(module)
    rows = (places >= 0).nonzero()[0]
    fitted = fit(examples, rows, module, method, KINDS[method])
    return Learnt(
        examples=[int((places == place).sum()) for place in range(len(module.options))],
        guesser=_stored(fitted.guesser.classifier) if fitted.guesser else None,
        **dict(_stored(fitted.classifier)),
    )


def _stored(classifier: Classifier) -> Linear:
    return Linear(
        features=classifier.features,
        classes=classifier.classes.tolist(),
        weights=classifier.weights.round(DECIMALS_KEPT).tolist(),
        bias=classifier.bias.tolist(),
    )


def _learnable(source: Source) -> list[Module]:
    """The modules to learn. The scheme must have rules for the rest, or no run could finish."""
    scheme = source.scheme_version.scheme
    answered = {name for answers in source.answers.values() for name in answers}
    modules = [m for m in scheme.modules if m.is_categorical and m.name in answered]
    rest = [m for m in scheme.modules if m not in modules]
    if rest and not scheme.rules:
        if rest[0].is_categorical:
            raise Refusal(f"There are no answers to {rest[0].name} in {source.description}.")
        raise Refusal(
            f"A trained model can only choose among answers, so it cannot answer the "
            f"{rest[0].kind} module {rest[0].name} of the scheme {scheme.name}."
        )
    if not modules:
        raise Refusal(f"There are no answers to learn from in {source.description}.")
    return modules
