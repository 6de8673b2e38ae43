"""Whether a run had the chance to learn from the very answers that score it."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotation.models import Item, Judgement, ScoredRun, Study
from pipeline.models import Run, SchemeVersion
from pipeline.schemes.module import SURROUNDINGS, Module
from pipeline.text.squash import squash

QUOTE, SHORTEST_QUOTE = 30, 15
"""In letters: so long a stretch of a text is a quotation, and so is all of a short one."""


@dataclass(frozen=True)
class Tuning:
    tuned: int = 0
    """Items that someone had judged before the prompt was written."""
    leaked: int = 0
    """Judged items that the prompt quotes, or that the model was trained on."""

    @property
    def marks(self) -> list[str]:
        return [name for name in ("tuned", "leaked") if getattr(self, name)]

    @property
    def sentences(self) -> list[str]:
        said = {
            "tuned": f"Tuned: the prompt was written after {self.tuned:,} of the items were "
            "judged, so its score here is probably too high.",
            "leaked": f"Leaked: {self.leaked:,} of the judged items are quoted in the prompt or "
            "were trained on.",
        }
        return [said[mark] for mark in self.marks]


def tuning_of(study: Study, run: Run, name: str) -> Tuning:
    judged = study.items.filter(module=name, is_catch=False, assignments__is_answered=True)
    items = Item.objects.filter(pk__in=judged)
    if f"study “{study}”" in run.settings.get("learnt_from", ""):
        return Tuning(leaked=items.count())
    if run.engine in (Run.Engine.RULES, Run.Engine.TRAINED):
        return Tuning()
    module = run.scheme.module(name)
    versions = SchemeVersion.objects.order_by("created_at")
    first = next(v for v in versions if _prompt(module) in map(_prompt, v.scheme.modules))
    # In any study: drawing the same texts again does not make them new.
    earlier = Judgement.objects.filter(
        created_at__lt=first.created_at,
        assignment__item__module=name,
        assignment__item__fingerprint__in=items.values("fingerprint"),
    )
    tuned = earlier.values("assignment__item__fingerprint").distinct().count()
    return Tuning(tuned, _quoted(_prompt(module), items.values_list("inputs", flat=True)))


def record_scored(study: Study, run: Run, tried_module: str = "") -> None:
    if run.pk != study.run_id and not study.scored_runs.filter(run=run).exists():
        facts = {"name": run.name, "model": run.settings.get("model", "")}
        facts |= {"scheme_digest": run.scheme_version_id, "tried_module": tried_module}
        ScoredRun.objects.get_or_create(study=study, run=run, defaults=facts)


def _prompt(module: Module) -> tuple[str, str]:
    return module.instructions, module.question


def _quoted(prompt: tuple[str, str], items: Iterable[dict[str, str]]) -> int:
    whole = squash(" ".join(prompt))
    stretches = {whole[start : start + QUOTE] for start in range(len(whole))}

    def is_quoted(text: str) -> bool:
        if len(text) < QUOTE:
            return len(text) >= SHORTEST_QUOTE and text in whole
        return any(text[at : at + QUOTE] in stretches for at in range(len(text) - QUOTE + 1))

    return sum(
        any(is_quoted(squash(text)) for name, text in inputs.items() if name not in SURROUNDINGS)
        for inputs in items
    )
