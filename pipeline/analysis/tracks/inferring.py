"""Gives papers without a track the nearest of the tracks that were given."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from django.db import transaction
from django.db.models import F, Q

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from pipeline.analysis.tracks import embedding
from pipeline.models import Corpus, Section, Sentence, TrackInference

_NOT_GIVEN = Q(track="") | Q(track_is_inferred=True)


def infer_tracks(
    corpus: Corpus,
    model: str = embedding.DEFAULT_MODEL,
    *,
    dry_run: bool = False,
    by: Account | None = None,
    progress: Progress = silent,
) -> TrackInference:
    """Replaces the tracks inferred before, which never count towards a centroid."""
    from pipeline.analysis.tracks.centroids import left_out_tracks, nearest_tracks

    texts = _texts(corpus)
    given = dict(corpus.papers.exclude(_NOT_GIVEN).values_list("pk", "track"))
    known, others = [pk for pk in texts if pk in given], [pk for pk in texts if pk not in given]
    tracks = [given[pk] for pk in known]
    if len(set(tracks)) < 2:
        raise Refusal(
            f"Inferring needs papers of two or more tracks, each with a title or an abstract, and "
            f"“{corpus}” has {counted(len(set(tracks)), 'such track')}. "
            "Import metadata with a track column first."
        )
    vectors = embedding.embed(model, [texts[pk] for pk in known + others], progress)
    examples, unknown = vectors[: len(known)], vectors[len(known) :]
    inferred = dict(zip(others, nearest_tracks(examples, tracks, unknown), strict=True))
    guesses = zip(tracks, left_out_tracks(examples, tracks), strict=True)
    right, gained = Counter(t for t, guess in guesses if t == guess), Counter(inferred.values())
    inference = TrackInference(
        corpus=corpus,
        model=model,
        tracks=[
            {"name": name, "given": count, "right": right[name], "inferred": gained[name]}
            for name, count in Counter(sorted(tracks)).most_common()
        ],
        without_text=corpus.papers.count() - len(given) - len(others),
    )
    if not dry_run:
        with transaction.atomic():
            _replace(corpus, inferred)
            inference.save()
            log(by, f"Inferred the tracks of {counted(len(inferred), 'paper')}", corpus)
    return inference


@transaction.atomic
def remove_inferred_tracks(corpus: Corpus, by: Account | None = None) -> str:
    removed = f"Removed the inferred tracks of {counted(_replace(corpus, {}), 'paper')}"
    log(by, removed, corpus)
    return f"{removed}."


def described(inference: TrackInference, dry_run: bool) -> str:
    verb = "Dry run, nothing stored: would infer" if dry_run else "Inferred"
    left = f" With neither title nor abstract: {inference.without_text:,}."
    return (
        f"{verb} the tracks of {counted(inference.summed('inferred'), 'paper')}."
        f"{left if inference.without_text else ''} {inference.verdict}"
    )


def _texts(corpus: Corpus) -> dict[int, tuple[str, str]]:
    """The title and abstract of each paper that has either."""
    abstracts = defaultdict(list)
    sentences = Sentence.objects.filter(paper__corpus=corpus, section=Section.ABSTRACT)
    for pk, text in sentences.order_by("paper", "index").values_list("paper", "text").iterator():
        abstracts[pk].append(text)
    titles = corpus.papers.order_by("pk").values_list("pk", "title")
    return {pk: (title, " ".join(abstracts[pk])) for pk, title in titles if title or abstracts[pk]}


def _replace(corpus: Corpus, inferred: Mapping[int, str]) -> int:
    removed = corpus.papers.filter(track_is_inferred=True).update(track="", track_is_inferred=False)
    TrackInference.objects.filter(corpus=corpus).delete()
    for track in set(inferred.values()):
        for chunk in chunked(pk for pk, found in inferred.items() if found == track):
            # A track that was imported in the meantime stays.
            corpus.papers.filter(pk__in=chunk, track="").update(track=track, track_is_inferred=True)
    corpus.runs.update(revision=F("revision") + 1)
    return removed
