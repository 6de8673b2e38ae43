"""A run's findings as text for a terminal, or as plain data for JSON."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from pipeline.analysis.attributes import Association
from pipeline.analysis.audit import Audit
from pipeline.analysis.context import UNCORRECTED, Context, sentences
from pipeline.analysis.findings import NO_VENUE, Correlated, Findings, Size, Slice
from pipeline.analysis.formats import text_table
from pipeline.analysis.pages.corrected import corrected_slices
from pipeline.analysis.pages.topics import topics_of
from pipeline.analysis.resampling import DRAWS, SEED, Estimate

Data = dict[str, Any]


def report_text(context: Context) -> str:
    blocks = [sentences(f"The run “{context.run}”.", *context.marks, context.audit_note)]
    pages = [topic.page(context) for topic in topics_of(context.run, context.findings).values()]
    for page in pages:
        blocks += [*(text_table(s, context.basis_note(s.basis)) for s in page.sheets), *page.notes]
        blocks += [f"{gap.title}. {gap.explanation}" for gap in page.gaps]
    if any(gap.needs_metadata for page in pages for gap in page.gaps):
        blocks.append("To add metadata, see import_metadata, fetch_citations and infer_tracks.")
    return "\n\n".join(dict.fromkeys(blocks))


def report(context: Context) -> Data:
    run, findings = context.run, context.findings
    labels = [label.name for label in findings.categories.labels]
    slices = {
        split: findings.slices.get(split, []) for split in ("section", "venue", "year", "track")
    }
    counts = {
        f"by_{split}": {
            found.keys[split] or NO_VENUE: {label: found.shares[label].count for label in labels}
            for found in slices[split]
        }
        for split in slices
    }
    cited = {venue or NO_VENUE: found for venue, found in findings.citations.items() if found.facts}
    return {
        "run": run.name,
        "scheme": run.scheme.name,
        "baseline": run.is_baseline,
        "notes": context.marks,
        "basis": f"{UNCORRECTED} Only those under “corrected” allow for its errors.",
        "corrected": {
            split: _slices(corrected_slices(context, found)[0])
            for split, found in findings.slices.items()
            if context.audit and split != "given_track"
        },
        "bootstrap": {"unit": "paper", "draws": DRAWS, "seed": SEED},
        "corpus": {**_size(findings.total), "incomplete": findings.incomplete},
        "venues": {size.keys["venue"] or NO_VENUE: _size(size) for size in findings.sizes[:-1]},
        "answers": _answers(findings),
        **counts,
        "shares": {split: _slices(found) for split, found in findings.slices.items()},
        "trend": _correlations(findings.trend) if findings.trend else {},
        "citations": {
            venue or NO_VENUE: _correlations(found)
            for venue, found in (findings.citations if cited else {}).items()
        },
        "citation_counts": {
            venue: {"papers": len(found.facts), "missing": found.missing, **found.spread}
            for venue, found in cited.items()
        },
        "citations_fetched_on": [day.isoformat() for day in findings.fetched_on if day],
        "attributes": {
            m.name: _attribute(findings, m.name) for m in findings.categories.attributes
        },
        "audit": _audit(context.audit) if context.audit else None,
    }


def _size(size: Size) -> Data:
    counts = {name: getattr(size, name) for name in ("papers", "sentences", "taken", "labelled")}
    return {**counts, "eligible": _each(size.eligible)}


def _answers(findings: Findings) -> Data:
    answers: Data = {}
    for found in findings.answers:
        answers.setdefault(found.module.name, {})[str(found.option.value)] = _each(found.by_section)
    return answers


def _slices(slices: Iterable[Slice]) -> list[Data]:
    return [
        {**s.keys, "papers": s.papers, "inferred_tracks": s.inferred, "labels": _each(s.shares)}
        for s in slices
    ]


def _correlations(found: Correlated) -> Data:
    return {
        name: {
            "rho": c.rho.value,
            "interval": c.rho.interval,
            "p": c.p,
            "p_holm": c.p_holm,
            "papers": len(found.facts),
        }
        for name, c in found.correlations.items()
    }


def _attribute(findings: Findings, module: str) -> Data:
    contrast = findings.categories.contrast

    def among(found: Mapping[str, Association]) -> Data:
        ratio = found[contrast].odds_ratio if contrast in found else Estimate(None)
        labels = {name: asdict(association) for name, association in found.items()}
        return {"odds_ratio": ratio.value, "interval": ratio.interval, "labels": labels}

    by_venue = findings.attributes.get(module, {})
    venues = {v or NO_VENUE: among(found) for v, found in by_venue.items() if v is not None}
    return {"contrast": contrast or None, **among(by_venue.get(None, {})), "venues": venues}


def _audit(audit: Audit) -> Data:
    figures = {"reliability": audit.reliability, "blind_agreement": audit.agreement}
    values = {
        kind: {name: estimate.value for name, estimate in found.items()}
        for kind, found in (figures | {"blind_alpha": audit.alpha}).items()
    }
    return {"study": audit.study, "notes": audit.marks, **values}


def _each(estimates: Mapping[str, Estimate]) -> Data:
    return {name or "all": asdict(estimate) for name, estimate in estimates.items()}
