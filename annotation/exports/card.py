"""The dataset card: what the audited set is, in the form that Hugging Face reads."""

import re
from collections.abc import Sequence

from annotation.conclusions.presenting import Presented
from annotation.exports import layout
from annotation.exports.labels import has_reliability
from annotation.exports.methods import listed, methods_sentences
from annotation.reports.wording import marks
from annotation.stats.cautions import cautions
from annotation.stats.study import StudyFigures
from pipeline.latex import Table

TABLES = {
    layout.JUDGEMENTS: "One row a judgement. Under verification, value says whether the model is "
    "correct; under the independent protocol it is the answer. Where there is a column swapped, it "
    "says that two compared texts were shown the other way round; value is in the table’s order.",
    layout.UNCOUNTED: "Judgements that enter no figure: of catch trials, or by excluded people.",
    layout.ITEMS: "Each question as it was shown. Only verifiers saw the model’s answer and "
    "reasoning.",
    layout.AUDITED: "Each item’s audited answer and its source, beside the PI’s ruling and each "
    "protocol’s majority. Its weight is how many of the corpus’s rows it stands for.",
    layout.IMPROVED_LABELS: "The labels of a later run. comparison.json scores them with the "
    "study’s own weights, and improved/ has their scheme and prompts. The judgements and weights "
    "go with labels.csv, by which the sample was drawn.",
    layout.COVARIATES: "What else is known of each document. No model or annotator saw it.",
    layout.LABELS: "Everything that the run labelled.",
}
_RELIABILITY = {
    True: "Its reliability is R(L), the estimated chance that verifiers would accept every answer "
    "behind its final label.",
    False: "Any reliability is the estimated chance that verifiers would accept that label.",
}
_OTHER_FILES = (
    (layout.WORKBOOK, "The same tables, for reading"),
    (layout.REPORT, "Every figure, with its n and interval"),
    ("tables/, charts/", "LaTeX tables and PDF charts"),
    (layout.METHODS, "The methods paragraph"),
    (layout.PROVENANCE, "The model, settings, seed, strata, exclusions and versions"),
    (f"{layout.SCHEME}, prompts/", "The scheme, and each module’s prompt"),
    (layout.MANIFEST, "The format’s version, and the SHA-256 of every other file"),
)
_PACK = (
    (layout.PAGE, "The study and its figures on one page, for any browser"),
    (layout.CHECKLIST, "GUIDE-LLM’s and ARR’s checklists, as far as the records answer them"),
    (layout.CROISSANT, "The files and columns, as Croissant metadata"),
)
_PROMPTS_UNUSED = "The prompts are the scheme’s own. No model was given them here for this study."
_MARKUP = re.compile(r"[\\`*<>\[\]|&]|(?<!\w)_|_(?!\w)")


def dataset_card(
    facts: layout.Provenance,
    figures: StudyFigures,
    tables: Sequence[Table],
    conclusions: Sequence[Presented] = (),
) -> str:
    own = [
        (f"{name}.csv", f"{size:,}", about_table(name, figures))
        for name, size in facts.rows.items()
    ]
    licences = [(name or "Not recorded", f"{n:,}") for name, n in facts.licences.items()]
    warnings = [
        "- " + plain(f"{caution.module}: {caution.text}" if caution.module else caution.text)
        for caution in cautions(figures)
    ]
    warnings += [
        "- " + plain(f"{saved.name}: {note}")
        for saved, shown in zip(facts.conclusions, conclusions, strict=False)
        for note in shown.notes
    ]
    others = [(layout.CONCLUSIONS, "The conclusions’ figures")] * bool(conclusions)
    others += _PACK if facts.publication else ()
    parts = (
        _front_matter(facts),
        f"# Audited set: {plain(facts.study.name)}",
        f"**{marks(figures)}**" if marks(figures) else "",
        "\n".join(map(plain, methods_sentences(facts, figures, conclusions))),
        "## Tables",
        _table(("File", "Rows", "Holds"), own),
        "Each is also in `parquet/`, with the exact text. In a CSV, a cell that a spreadsheet "
        "would run as a formula has an apostrophe before it.",
        '```python\nfrom datasets import load_dataset\n\nload_dataset("FOLDER", "audited")\n```',
        _table(("Other files", "Hold"), [*others, *_OTHER_FILES]),
        "" if facts.run and facts.run.engine == "llm" else _PROMPTS_UNUSED,
        "To check the hashes and work out the figures again, run `nlpgen verify_export FILE.zip`.",
        "## Figures",
        *dict.fromkeys(f"{plain(t.caption)}\n\n{_table(_headings(t), _rows(t))}" for t in tables),
        "## Limits",
        "\n".join(warnings) or "No figure carries a warning.",
        "## People",
        people_note(facts.options),
        "## Licences",
        f"Each {facts.study.nouns.paper} stays under its own licence, which is on every row where "
        "it is known. Check those before you share the text. The study’s authors choose the "
        "licence of the judgements and labels.",
        plain(" ".join(publication_sentences(facts))),
        _table(("Licence", facts.study.nouns.fitted("Papers")), licences),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def about_table(name: str, figures: StudyFigures) -> str:
    has_it = name == layout.LABELS and has_reliability(figures)
    return f"{TABLES.get(name, '')} {_RELIABILITY[figures.tables.has_tree] * has_it}".strip()


def people_note(options: layout.Options) -> str:
    names = "their account names" if options.names else "pseudonyms"
    comments = "included as written" if options.comments else "left out"
    return f"Annotators go by {names}. Their comments are {comments}."


def publication_sentences(facts: layout.Provenance) -> list[str]:
    if not (given := facts.publication):
        return []
    said = (
        given.licence and f"The licence of the judgements and labels is {given.licence}.",
        given.creators and f"The set was created by {listed(given.creators)}.",
        given.url and f"Its address is {given.url}.",
        lacking_note(given),
    )
    return [sentence for sentence in said if sentence]


def lacking_note(given: layout.PublicationFacts | None) -> str:
    lacking = given and given.lacking
    return f"The PI has yet to give the set’s {listed(lacking)}." if lacking else ""


def plain(text: str) -> str:
    """Markdown that shows `text` as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _front_matter(facts: layout.Provenance) -> str:
    lines = ["---", "task_categories:", "- text-classification", "tags:", "- nlpgen"]
    if facts.study.simulated:
        lines.append("- synthetic")
    lines.append("configs:")
    # A table with no rows would fail to load.
    for name in filter(facts.rows.get, facts.rows):
        lines += [f"- config_name: {name}", f"  data_files: {layout.parquet_name(name)}"]
        lines += ["  default: true"] if name == layout.AUDITED else []
    return "\n".join([*lines, "---"])


def _headings(table: Table) -> list[str]:
    groups = [title for title, span in table.groups for _ in range(span)] or [""] * len(
        table.header
    )
    return [f"{g}: {h}" if g else h for g, h in zip(groups, table.header, strict=True)]


def _rows(table: Table) -> list[Sequence[str]]:
    return [*table.rows, *([table.total] if table.total else [])]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(plain, line))} |" for line in lines)
