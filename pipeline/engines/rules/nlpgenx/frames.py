"""Reporting frames such as "our results show that…", and the sentences inside them."""

from spacy.tokens import Doc, Span, Token

from pipeline.engines.rules.findings import Finding, word_set
from pipeline.engines.rules.grammar import (
    FINITE_TAGS,
    SUBJECTS,
    finite_part,
    shortened,
    stands_alone,
    subject_of,
)

REPORTING_VERBS = word_set(
    "argue believe claim conclude confirm conjecture demonstrate discover emphasise emphasize "
    "examine find highlight hypothesise hypothesize illustrate imply indicate note notice observe "
    "posit propose prove report reveal say show speculate suggest suspect think underline "
    "underscore verify"
)
# These report only with a clause: "we see that it fails", but not "we see the data".
_REPORT_A_CLAUSE = word_set("assume establish expect feel hope learn mean see state tell")
_CONTENT_NOUNS = word_set(
    "assumption belief claim conclusion evidence fact finding hypothesis idea indication insight "
    "intuition notion observation possibility sign view"
)
_SUBORDINATE = ("relcl", "acl", "advcl", "xcomp", "amod", "pcomp", "csubj")
_MARKERS = ("that", "whether", "if")


def is_reporting_clause(doc: Doc, context: str) -> Finding:
    if (verb := _reporting_verb(doc)) is not None:
        reason = f"“{verb.text}” is a main verb that reports what was found, said or thought"
        return Finding(True, "reporting verb", reason)
    for token in doc:
        if token.pos_ == "VERB" and token.lemma_.lower() in REPORTING_VERBS:
            reason = f"“{token.text}” can report, but here it is not the main verb of a frame"
            return Finding(False, "not a main verb", reason)
    reason = "no main verb is one of reporting, such as “show”, “find” or “suggest”"
    return Finding(False, "no reporting verb", reason)


def sentence_embedded(doc: Doc, context: str) -> Finding:
    if complements := _complements(doc):
        head, clause = complements[0]
        reason = f"“{shortened(clause.text)}” is a whole clause that completes “{head.text}”"
        return Finding(True, "complement clause", reason)
    if (rest := _after_colon(doc)) is not None:
        reason = f"“{shortened(rest.text)}” has a subject and a finite verb of its own"
        return Finding(True, "clause after a colon", reason)
    reason = "no verb or noun is completed by a clause with its own subject and finite verb"
    return Finding(False, "no complement clause", reason)


def get_target_sent(doc: Doc, context: str) -> Finding:
    verb, complements = _reporting_verb(doc), _complements(doc)
    # A noun's clause counts only inside a frame: "this speaks to the fact that…".
    framed = [
        (head, clause)
        for head, clause in complements
        if verb is not None and head.i >= verb.i and (head == verb or not _is_aside(head))
    ]
    reported = [pair for pair in framed if pair[0] == verb] or framed
    if reported and any(child.dep_ == "neg" for child in reported[0][0].children):
        reason = f"“{reported[0][0].text}” is negated, so its clause is not what the authors claim"
        return Finding(doc.text, "denied clause", reason)
    if reported and _is_question(reported[0][1]):
        reason = f"“{shortened(reported[0][1].text)}” is a question, not a sentence that is claimed"
        return Finding(doc.text, "reported question", reason)
    if reported and (target := _as_sentence(reported[0][1])):
        reason = f"the target is the clause that completes “{reported[0][0].text}”"
        return Finding(target, "reported clause", reason)
    if (clause := _after_colon(doc)) is not None:
        reason = f"the target is the clause after “{shortened(doc[: clause.start].text)}”"
        return Finding(_as_sentence(clause), "clause after a colon", reason)
    reason = "no complete sentence is reported, so the sentence stays as it is"
    return Finding(doc.text, "nothing to remove", reason)


def _reporting_verb(doc: Doc) -> Token | None:
    for token in doc:
        lemma = token.lemma_.lower()
        if lemma in REPORTING_VERBS or lemma in _REPORT_A_CLAUSE:
            if _that_follows(token) and token.tag_ not in ("VBG", "NN", "NNS"):
                if token.dep_ not in ("relcl", "acl", "advcl") or subject_of(token) is not None:
                    return token
            elif token.pos_ == "VERB" and _is_main(token):
                has_clause = any(_is_complement(child) for child in token.children)
                if has_clause or lemma in REPORTING_VERBS:
                    return token
    return None


def _is_main(verb: Token) -> bool:
    while verb.dep_ == "conj":
        verb = verb.head
    return verb.dep_ not in _SUBORDINATE and (verb.dep_ != "ccomp" or stands_alone(verb))


def _is_aside(head: Token) -> bool:
    """As "ensuring" is in "we propose a model which works by ensuring that…"."""
    return head.pos_ == "VERB" and not _is_main(head)


def _is_question(clause: Span) -> bool:
    return clause[0].lower_ in ("how", "why", "whether", "which", "where")


def _that_follows(token: Token) -> bool:
    after = token.doc[token.i + 1 : token.i + 2]
    return after.text in ("that", "whether") and len(token.doc) - token.i > 3


def _is_complement(verb: Token) -> bool:
    return (
        verb.dep_ == "ccomp"
        and verb.i > verb.head.i
        and finite_part(verb) is not None
        and subject_of(verb) is not None
        and not any(child.lower_ == "which" for child in verb.lefts)
        and (
            verb.head.lemma_.lower() in REPORTING_VERBS | _REPORT_A_CLAUSE
            or verb.left_edge.lower_ in _MARKERS
            or verb.left_edge.tag_.startswith("W")
        )
    )


def _complements(doc: Doc) -> list[tuple[Token, Span]]:
    """Each complement clause, after the word that it completes."""
    found = []
    for token in doc:
        lemma = token.lemma_.lower()
        # The word "that" is surer than the parse, which long sentences often defeat.
        reports = lemma in REPORTING_VERBS or lemma in _REPORT_A_CLAUSE
        if _that_follows(token) and (reports or lemma in _CONTENT_NOUNS):
            if doc[token.i + 2].tag_ not in FINITE_TAGS:
                found.append((token, _to_the_end(token, token.i + 1)))
        elif clauses := [child for child in token.children if _is_complement(child)]:
            found.append((token, _to_the_end(token, max(clauses[0].left_edge.i, token.i + 1))))
    return found


def _to_the_end(head: Token, start: int) -> Span:
    """From `start` until the sentence ends, or the frame's own subject speaks again."""
    doc = head.doc
    for other in head.children:
        if other.dep_ == "conj" and other.left_edge.i > start + 3:
            subject = subject_of(other)
            if subject is not None and subject.lower_ == "we" and other.pos_ == "VERB":
                return doc[start : other.left_edge.i]
    return doc[start:]


def _after_colon(doc: Doc) -> Span | None:
    # After a number, as in "Table 3:", a colon starts a stray caption.
    colon = next((t for t in doc[2:] if t.text == ":" and not t.nbor(-1).like_num), None)
    if colon is None:
        return None
    rest = doc[colon.i + 1 :]
    for token in rest:
        verb = token.head
        # The parser often hangs the whole clause on the noun before the colon.
        is_main = verb.dep_ not in _SUBORDINATE or (verb.dep_ == "acl" and verb.head.i < colon.i)
        if token.dep_ in SUBJECTS and verb.i > colon.i and is_main and finite_part(verb):
            return rest
    return None


def _as_sentence(clause: Span) -> str:
    start, end, doc = clause.start, clause.end, clause.doc
    while start < end and (doc[start].lower_ in _MARKERS or doc[start].text in ",:;"):
        start += 1
        if doc[start - 1].lower_ in _MARKERS and doc[start : start + 1].text not in (",", ":"):
            break
    while start < end and (doc[end - 1].text in ".,;:" or doc[end - 1].pos_ == "CCONJ"):
        end -= 1
    text = doc[start:end].text
    if not any(character.isalnum() for character in text):
        return ""
    # A name such as "word2vec" or "mBERT" keeps its own spelling.
    is_plain_word = doc[start].is_alpha and doc[start].is_lower
    return f"{text[0].upper() if is_plain_word else text[0]}{text[1:]}."
