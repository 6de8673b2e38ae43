"""Agreement on a table of ratings, for reading in a terminal."""

from annotation.reports.ratings import RatingsReport
from annotation.reports.terminal import columns
from annotation.reports.wording import with_bounds
from nlpgen_site.templatetags.formats import figure as number


def ratings_text(found: RatingsReport) -> str:
    headline = {
        f"Krippendorff’s α ({found.level})": found.alpha,
        "Fleiss’s κ": found.fleiss_kappa,
        "Raw agreement": found.raw_agreement,
    }
    sections = [
        columns(
            f"{found.items:,} items, {found.annotators:,} annotators",
            ["Figure", "Value [95%]", "Items"],
            [[name, f.reason or with_bounds(f), f"{f.n:,}"] for name, f in headline.items()],
        ),
        columns(
            "Commonest values",
            ["Value", "Share"],
            [[value[:60], number(share)] for value, share in found.prevalence.items()][:10],
        ),
        columns(
            "Pairs",
            ["Annotators", "Cohen’s κ", "Items"],
            [[", ".join(p), number(k.value), f"{k.n:,}"] for p, k in found.cohen_kappas.items()],
        ),
        columns(
            "With one annotator left out",
            ["Without", "α"],
            [[name, number(alpha.value)] for name, alpha in found.alphas_without.items()],
        ),
    ]
    if test := found.alt_test:
        verdict = test.reason or (
            f"the model {'passes' if test.passes else 'fails'}, with a winning rate of "
            f"{test.winning_rate:.2f} and an advantage probability of "
            f"{test.advantage_probability:.2f}."
        )
        sections.append(f"Alternative Annotator Test, ε = {test.epsilon}: {verdict}")
    return "\n\n".join(filter(None, sections))
