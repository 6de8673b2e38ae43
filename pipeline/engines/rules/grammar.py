"""Clauses and tense, read from spaCy's dependency parse."""

from spacy.tokens import Doc, Token

from pipeline.engines.rules.findings import word_set

FINITE_TAGS = ("VBP", "VBZ", "VBD", "MD")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_PRESENT_MODALS = ("can", "ca", "cannot", "may", "must")
_CLAUSE_BREAKS = (";", ":")
_ALSO_NOUNS = word_set(
    "address benefit boost cause decrease degrade drop gain help hurt improve increase lead match "
    "matter outperform result show support work yield"
)


def restore_lost_verb(doc: Doc) -> None:
    """The tagger reads "fine-tuning the model results in gains" as having no verb at all."""
    if any(token.tag_ in FINITE_TAGS for token in doc):
        return
    for token in doc[1:-2]:
        follows_a_subject = token.nbor(-1).pos_ in ("NOUN", "PROPN", "ADV")
        if follows_a_subject and token.lower_.removesuffix("s") in _ALSO_NOUNS:
            token.tag_, token.pos_ = ("VBZ" if token.lower_.endswith("s") else "VBP"), "VERB"
            return


def subject_of(verb: Token) -> Token | None:
    """The verb's own subject, or the one that it shares with a verb before "and"."""
    own = next((child for child in verb.children if child.dep_ in SUBJECTS), None)
    return subject_of(verb.head) if own is None and verb.dep_ == "conj" else own


def finite_part(verb: Token) -> Token | None:
    """The word that carries a predicate's tense: its first auxiliary, or the verb itself."""
    auxiliaries = [child for child in verb.children if child.dep_ in ("aux", "auxpass")]
    if auxiliaries:
        return auxiliaries[0] if auxiliaries[0].tag_ in FINITE_TAGS else None
    if verb.dep_ == "conj" and verb.tag_ in ("VB", "VBN", "VBG"):
        return finite_part(verb.head)
    return verb if verb.tag_ in FINITE_TAGS else None


def main_predicates(doc: Doc) -> list[Token]:
    """The root, and what is joined to it by "and", "but", a semicolon or a colon."""
    found = [token for token in doc if token.dep_ == "ROOT"]
    for verb in found:
        found.extend(c for c in verb.children if c.dep_ == "conj" or stands_alone(c))
    return sorted(found)


def stands_alone(clause: Token) -> bool:
    """The parser calls the clause before a semicolon or colon a complement of the one after."""
    if clause.dep_ not in ("ccomp", "parataxis") or clause.i > clause.head.i:
        return False
    return any(t.text in _CLAUSE_BREAKS for t in clause.doc[clause.i : clause.head.i])


def main_verbs(doc: Doc) -> list[Token]:
    """The words that carry the main clause's tense, in order."""
    carriers = {finite_part(verb) for verb in main_predicates(doc)}
    if found := sorted(token for token in carriers if token is not None):
        return found
    # The parser often takes a technical noun for the root. Its nearest finite verb stands in.
    finite = [token for token in doc if token.tag_ in FINITE_TAGS]
    return [min(finite, key=lambda token: len(list(token.ancestors)))] if finite else []


def is_present(finite: Token) -> bool:
    if finite.tag_ == "MD":
        return finite.lower_ in _PRESENT_MODALS
    return finite.tag_ != "VBD"


def verb_words(finite: Token) -> str:
    """A finite verb with the verb that it helps: "can improve", "was not trained"."""
    if finite.dep_ in ("aux", "auxpass") and 0 < finite.head.i - finite.i <= 4:
        return finite.doc[finite.i : finite.head.i + 1].text
    return finite.text


def phrase(token: Token, most_words: int = 10) -> str:
    """The words that depend on `token`, cut short for quoting."""
    span = token.doc[token.left_edge.i : token.right_edge.i + 1]
    return shortened(span.text, most_words)


def shortened(text: str, most_words: int = 10) -> str:
    words = text.split()
    if len(words) > most_words:
        return " ".join(words[:most_words]) + "…"
    return text.strip(" .,;:")
