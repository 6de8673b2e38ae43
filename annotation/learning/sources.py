"""What a model learns from: a run's labels, or a study's audited answers."""

from collections import defaultdict

from annotation.models import Study
from annotation.reports.loading import tables_of
from pipeline.models import Run
from pipeline.schemes.module import Answer
from pipeline.training.sources import Source, source_of_run


def source_of(origin: Run | Study) -> Source:
    return source_of_run(origin) if isinstance(origin, Run) else _source_of_study(origin)


def _source_of_study(study: Study) -> Source:
    from annotation.stats.audited import audited_answers

    audited = audited_answers(tables_of(study), study.reference)
    sentence_of = dict(study.items.values_list("pk", "sentence"))
    answers: dict[int, dict[str, Answer]] = defaultdict(dict)
    for found in audited.values():
        if found.answer is not None:
            answers[sentence_of[found.item.id]][found.item.module] = found.answer
    kind = "simulated" if study.is_simulated else "audited"
    description = f"the study “{study}” ({kind} answers)"
    return Source(description, study.scheme_version, dict(answers), study.name)
