"""How a study came about, gathered from the database."""

import platform
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from importlib.metadata import version

from django.utils import timezone

from annotation.exports import layout
from annotation.exports.charts import charts_version
from annotation.exports.comparing import statistics_version
from annotation.exports.improved import improved_run, tuning_facts
from annotation.exports.participation import participation_of
from annotation.exports.publication import publication_of
from annotation.exports.sheets import Sheet
from annotation.models import Study
from annotation.stats.study import ESTIMATOR
from annotation.stats.tables import StudyTables
from annotation.studies.redacting import renamed
from pipeline.corpora.standalone import holds_loose_texts
from pipeline.models import Run

LIBRARIES = ("nlpgen", "krippendorff", "numpy", "scipy", "spacy", "pyarrow")


def provenance_of(
    study: Study, tables: StudyTables, sheets: Iterable[Sheet], options: layout.Options
) -> layout.Provenance:
    scheme, sheets = study.scheme_version, list(sheets)
    licences = Counter(study.corpus.papers.values_list("licence", flat=True))
    people = participation_of(study)
    return layout.Provenance(
        exported_at=timezone.now(),
        options=options,
        study=_study(study, tables, licences.total(), people),
        scheme=layout.SchemeFacts(name=scheme.name, version=scheme.version, digest=scheme.digest),
        run=_run(study.run) if study.run else None,
        strata=[layout.StratumFacts(**asdict(stratum)) for stratum in tables.strata],
        waves=[
            layout.WaveFacts.model_validate(wave, from_attributes=True)
            for wave in study.waves.order_by("number")
        ],
        covariates=[n for s in sheets if s.name == layout.COVARIATES for n in list(s.columns)[1:]],
        conclusions=[
            layout.ConclusionFacts.model_validate(saved, from_attributes=True)
            for saved in study.conclusions.order_by("pk")
        ],
        tuning=dict(tables.tuning),
        improved=_improved(study, run) if (run := improved_run(study, options.run)) else None,
        scored_runs=[
            layout.ScoredFacts.model_validate(scored, from_attributes=True)
            for scored in study.scored_runs.order_by("pk")
        ],
        exclusions=_exclusions(study, options),
        participation=people,
        licences=dict(sorted(licences.items())),
        rows={sheet.name: sheet.size for sheet in sheets},
        versions={name: version(name) for name in LIBRARIES}
        | {"python": platform.python_version()}
        | {"statistics": statistics_version(), "charts": charts_version()},
        has_trimmed_tables=True,
        estimator=ESTIMATOR,
        publication=publication_of(study),
    )


def _study(
    study: Study, tables: StudyTables, papers: int, people: layout.ParticipationFacts
) -> layout.StudyFacts:
    answered = {judgement.item for judgement in tables.judgements}
    accepted = study.consent_texts.filter(acceptances__participant__in=study.participants.real())
    return layout.StudyFacts(
        name=study.name,
        corpus=study.corpus.name,
        papers=papers,
        loose_texts=holds_loose_texts(study.corpus),
        modules=study.modules,
        design=study.design,
        size=study.size,
        seed=study.seed,
        reference=study.reference,
        leaves_out=study.pilot_names,
        simulated=study.is_simulated,
        practice=people.practised > 0,
        pass_mark=people.pass_marks[0] if len(people.pass_marks) == 1 else None,
        consent_versions=accepted.distinct().count(),
        catch_trials=sum(item.is_catch and item.key in answered for item in tables.items),
        erased_annotators=bool(study.highest_erased_number),
        created_at=study.created_at,
        closed_at=study.closed_at,
    )


def _improved(study: Study, run: Run) -> layout.ImprovedFacts:
    scheme = layout.SchemeFacts.model_validate(run.scheme_version, from_attributes=True)
    return layout.ImprovedFacts(run=_run(run), scheme=scheme, tuning=tuning_facts(study, run))


def _run(run: Run) -> layout.RunFacts:
    usage = layout.UsageFacts.model_validate(run, from_attributes=True)
    return layout.RunFacts(
        name=run.name,
        engine=run.engine,
        baseline=run.is_baseline,
        state=run.state,
        settings=_without_addresses(run.settings),
        created_at=run.created_at,
        papers=run.results.values("sentence__paper").distinct().count(),
        usage=usage if run.engine == Run.Engine.LLM else None,
    )


def _without_addresses(settings: dict) -> dict:
    """A server's address bears on no answer, and would tell a reviewer whose lab this is."""
    return {
        name: _without_addresses(value) if isinstance(value, dict) else value
        for name, value in settings.items()
        if name != "url"
    }


def _exclusions(study: Study, options: layout.Options) -> list[layout.Exclusion]:
    people = list(study.participants.select_related("account").order_by("number"))
    names = {p.account: p.account.username if options.names else p.pseudonym for p in people}
    return [
        layout.Exclusion(annotator=names[p.account], reason=renamed(p.exclusion_reason, names))
        for p in people
        if p.exclusion_reason
    ]
