"""A study's verdicts in plain words, for its first screen and the audited set's report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from annotation.stats.cautions import (
    FEW_ITEMS,
    HIGH_ACCURACY,
    Caution,
    cautions,
    has_many_undecided,
)
from annotation.stats.figure import Figure
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT, VERIFICATION
from annotation.stats.trust import Trust, Verdict, agrees_weakly, trust_in
from nlpgen_site.plurals import counted

BAR = f"{HIGH_ACCURACY:.0%}"
MOST_NAMED = 4
SAID_HERE = ("simulated", "verification_only", "imported")
"""The warnings that the screen gives in its own words."""


class Words(NamedTuple):
    badge: str
    tone: str
    sentence: str
    """With the accuracy in place of {share}."""


WORDS = {
    Verdict.GOOD: Words(
        "Good", "success", "Yes. People who answer blind agree with {share} of them."
    ),
    Verdict.UNEVEN: Words(
        "Good, with a weak answer",
        "accent",
        "Mostly. People agree with {share} of them, but the model is weaker on some answer.",
    ),
    Verdict.CONTESTED: Words(
        "Good, but people differ",
        "accent",
        "Mostly. The majority agrees with {share} of them, but agreement among people is weak.",
    ),
    Verdict.UNCONFIRMED: Words(
        "Good, but unconfirmed",
        "accent",
        "Perhaps. People agree with {share} of them, but this check may flatter the model.",
    ),
    Verdict.UNSURE: Words(
        "Cannot tell",
        "",
        "It is not clear. People agree with about {share} of them, and this sample cannot tell "
        f"whether the true figure is above {BAR}.",
    ),
    Verdict.POOR: Words(
        "Too often wrong", "error", "Not as they are. People agree with only {share} of them."
    ),
    Verdict.RELIABLE: Words("Reliable", "success", "Yes. People agree well with each other."),
    Verdict.FAIR: Words(
        "Fair", "accent", "Fairly. People agree well enough for tentative conclusions."
    ),
    Verdict.UNCLEAR: Words(
        "Cannot tell", "", "This sample cannot tell whether people agree well enough."
    ),
    Verdict.ALONE: Words(
        "Unchecked", "", "It is not known. One person judges each item, so nobody checks them."
    ),
    Verdict.WEAK: Words(
        "People disagree", "warning", "Not as they are. People disagree too often among themselves."
    ),
    Verdict.DISPUTED: Words(
        "People disagree",
        "warning",
        "People disagree among themselves, so there is no firm answer to hold the model to.",
    ),
    Verdict.UNDECIDED: Words(
        "Often no majority",
        "warning",
        "It is not clear, because people reach no majority on many items.",
    ),
    Verdict.WRITTEN: Words(
        "No verdict",
        "",
        "There is no verdict, since a written answer can differ and still be right.",
    ),
    Verdict.EARLY: Words(
        "Too early", "", "It is too early to say. Many items still wait for a majority."
    ),
    Verdict.TOO_FEW: Words("Too few judgements", "", "There are too few judgements to say."),
}
UNSETTLED = (Verdict.TOO_FEW, Verdict.EARLY)


@dataclass
class Overview:
    figures: StudyFigures
    is_random_by_word: bool = False

    @cached_property
    def cautions(self) -> list[Caution]:
        return cautions(self.figures)

    @cached_property
    def trusts(self) -> list[Trust]:
        return trust_in(self.figures, self.cautions)

    def having(self, *verdicts: Verdict) -> list[Trust]:
        return [trust for trust in self.trusts if trust.verdict in verdicts]

    @cached_property
    def tally(self) -> list[tuple[Words, int]]:
        counts = Counter(trust.verdict for trust in self.trusts)
        return [(WORDS[verdict], counts[verdict]) for verdict in Verdict if counts[verdict]]

    @property
    def answer(self) -> str:
        return " ".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        if len(self.having(*UNSETTLED)) == len(self.trusts):
            yield self.tally[0][0].sentence
            return
        if len(self.tally) == 1:
            shares = sorted(trust.accuracy.value or 0 for trust in self.trusts)
            ends = dict.fromkeys(f"{share:.1%}" for share in (shares[0], shares[-1]))
            yield self.tally[0][0].sentence.format(share=" to ".join(ends))
        elif any(words.tone in ("success", "accent") for words, _ in self.tally):
            yield "It depends on the question."
        else:
            yield "On no question are they shown to be good enough to use as they are."
        if self.final_labels and (reached := self.final_labels[1].value or 0) < HIGH_ACCURACY:
            yield f"In the sample, {reached:.1%} of the final labels hold."
        if self.may_not_be_random:
            yield "The sample may not be random."
        elif self.correctable and not self.share_doubts:
            yield "The corrected shares can be published."

    @cached_property
    def may_not_be_random(self) -> bool:
        return any(caution.kind == "imported" for caution in self.cautions)

    @cached_property
    def correctable(self) -> list[Trust]:
        """Those with enough judgements for a corrected share."""
        settled = [trust for trust in self.trusts if trust.verdict not in UNSETTLED]
        return [trust for trust in settled if trust.found.furthest_share]

    @property
    def misleading(self) -> list[Trust]:
        return [t for t in self.correctable if (s := t.found.furthest_share) and s.is_off]

    @cached_property
    def verified(self) -> list[Trust]:
        """Those whose verdict rests on verification, though a blind one could be had."""
        chosen = [trust for trust in self.trusts if trust.found.module.is_categorical]
        return [trust for trust in chosen if trust.found.protocol == VERIFICATION]

    @property
    def share_doubts(self) -> list[str]:
        """Why even the corrected shares may be off."""
        found = [trust.found for trust in self.correctable]
        kinds = {caution.kind for caution in self.cautions}
        reasons = {
            "people disagree among themselves": any(map(agrees_weakly, found)),
            "many items have no majority": any(map(has_many_undecided, found)),
            "verifiers lean towards the model": any(f.protocol == VERIFICATION for f in found),
            "some rejections name no other answer": any(f.unnamed for f in found),
            "the sample may not be random": self.may_not_be_random,
            "the sample has few papers": "few_papers" in kinds,
            "part of the corpus could not be drawn": "not_drawn_from" in kinds,
            "the model may have learnt the judged items": bool(kinds & {"leaked", "tuned"}),
            "judgements are still to come": any(f.is_provisional for f in found),
        }
        return [reason for reason, holds in reasons.items() if holds]

    @cached_property
    def final_labels(self) -> tuple[str, Figure] | None:
        """The end-to-end check and its protocol, blind if it can be."""
        if self.figures.tables.has_model and self.figures.tables.has_tree:
            for protocol in reversed(self.figures.protocols):
                if (share := self.figures.end_to_end(protocol)).n >= FEW_ITEMS:
                    return protocol, share
        return None

    def doubts(self) -> Iterator[tuple[str, str]]:
        """Each a title, and what it means for the verdicts."""
        if few := self.having(Verdict.TOO_FEW):
            yield (
                f"Too few judgements{self._on(few)}",
                f"A verdict needs {FEW_ITEMS} judged items that between them speak for the corpus."
                if self.figures.tables.has_model
                else f"A verdict needs {FEW_ITEMS} items that two or more people have judged.",
            )
        if self.may_not_be_random:
            yield (
                "The sample may not be random",
                "Its items were chosen elsewhere. If they were picked for being easy, hard or "
                "interesting, the figures for the corpus are off, and no interval shows it.",
            )
        elif self.is_random_by_word:
            yield (
                "Random by the PI’s word",
                "The figures rely on the judged rows being a random draw.",
            )
        if self.verified:
            yield (
                f"Verification may flatter the model{self._on(self.verified)}",
                "People tend to accept an answer that they are shown, and "
                f"{'too few have' if INDEPENDENT in self.figures.protocols else 'nobody has'} "
                "answered blind.",
            )
        scales = [t for t in self.trusts if t.found.level == "ordinal"]
        if scales and self.figures.tables.has_model:
            yield (
                f"A near miss counts as wrong{self._on(scales)}",
                "People agree with the model only where they give the very same step of the scale.",
            )
        yield from self._about_people()

    def _about_people(self) -> Iterator[tuple[str, str]]:
        if not self.figures.tables.has_model:
            return
        if split := [trust for trust in self.trusts if agrees_weakly(trust.found)]:
            yield (
                f"Agreement among people is weak{self._on(split)}",
                "The question may be unclear. Some of what counts as the model’s error is then a "
                "matter of opinion, and other people would give other figures.",
            )
        if alone := [t for t in self.trusts if 0 < t.found.seats == len(t.found.panels)]:
            yield (
                f"One person judges each item{self._on(alone)}",
                "Their slips count as the model’s, and it is not known how far people agree.",
            )
        if rulings := len(self.figures.tables.rulings):
            yield (
                f"These verdicts leave out {counted(rulings, 'ruling')}",
                "They rest on people’s majorities. Conclusions can use the rulings as well.",
            )

    def _on(self, trusts: list[Trust]) -> str:
        """Names the questions, unless it is all of them."""
        if len(trusts) == len(self.trusts):
            return ""
        if len(trusts) > MOST_NAMED:
            return f" on {len(trusts)} of the {len(self.trusts)} questions"
        return " on " + ", ".join(f"“{trust.found.module.title}”" for trust in trusts)
