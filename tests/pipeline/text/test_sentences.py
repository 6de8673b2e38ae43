import random

import pytest

from benchmarks.sentence_boundaries import measure
from pipeline.text.sentences import split_sentences

PIECES = [
    *("Owls", "hunt", "The", "we", "et al.", "Fig.", "e.g.", "3.5", "A.", "mRNA", "naïve", "夜"),
    *(".", "?", "!", "...", "(", ")", "[3]", "(Lee, 2001)", "“", "”", "$x.y$", "•", ":", ";", "1."),
]


@pytest.mark.parametrize(
    "marked",
    [
        "Lee et al. (2001) saw owls.|Kim et al. found none.",
        "It was first seen by Lee et al.|We see it too.",
        "Fig. 3 and Eq. (2) agree, cf. Sec. 4.1.|See Tab. 2 on p. 7.",
        "Some birds, e.g. Owls, hunt (i.e. kill. Or try to).|Others do not.",
        "Scores rose from 3.5 to 4.25.|12 owls took part.",
        "Owls hear well.[3]|They see well too.12|Mice do not (Lee, 2001).|Cats do.",
        "We set $p = a. B$ and x = 0.5 · y.|Then we stop.",
        "J. R. Lee studied E. coli in the U.S. for years.|mRNA levels rose.",
        "Do owls sleep?|“They do.”|Nobody saw it.",
        "The proof is in Appendix A.|Results follow.",
        "We tried mice, voles, etc.|Nothing worked.",
        "The counts are in Suppl. Table 3 for each site.|Growth needs vitamin D.|Mice grew.",
        "See Supp. Figure 2, Fig. A and Tab. S1 (all incl. Table 4) for Cat. No. 12.",
        "They had hepatitis B.|Liver enzymes rose.|We gave vitamins C and E.|Growth resumed.",
        "It binds cyclosporin A.|Binding peaks at 300 K.|Heating stops it.",
        "It was given i.p.|Tumours shrank after i.v. Taxol and s.c. LPS, or 5 mg p.o. daily.",
        "Bars show the mean ± s.e.m.|Stars mark i.i.d. Gaussian noise.",
        "In 1990 J. Smith and Martin K. Jones, with our colleague A. Lee, grew E. Coli.",
        "Owls hear well.¹²|They see well too.",
    ],
)
def test_scientific_text(marked):
    assert split_sentences(marked.replace("|", " ")) == marked.split("|")


@pytest.mark.parametrize("seed", range(5))
def test_no_text_is_lost_or_invented(seed):
    chance = random.Random(seed)
    for _ in range(400):
        pieces = chance.choices(PIECES, k=chance.randint(0, 40))
        text = "".join(
            piece + chance.choice(["", " ", " ", ". ", "\n", "\xa0 "]) for piece in pieces
        )
        sentences = split_sentences(text)
        assert " ".join(sentences) == " ".join(text.split())
        assert all(sentences)


def test_boundaries_of_real_paragraphs(shared):
    assert measure(shared / "data/gold/gum-academic")["F1"] >= 0.97
