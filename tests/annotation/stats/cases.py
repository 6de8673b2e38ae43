"""Studies small enough to work out by hand."""

from annotation.stats.study import StudyFigures
from annotation.stats.tables import PROTOCOLS, ItemRow, JudgementRow, StudyTables
from pipeline.schemes.loading import builtin
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import Scheme

MARKS = {"y": True, "n": False, "?": None}
EMPTY_SEAT = "."
SCHEME = builtin("nlpgenx")
BARE = {
    "is_reporting_clause": False,
    "sentence_embedded": True,
    "is_generalised": True,
    "ref_study_population": False,
    "ref_study": False,
    "is_present_tense": True,
    "quantified": False,
}
FRAMED = BARE | {"is_reporting_clause": True, "ref_study": True, "get_target_sent": "It works."}


def one_question(kind="yes_no", options=""):
    more = {"options": [{"value": value} for value in options]} if options else {}
    module = Module(name="q", kind=kind, title="Q", question="Is it?", instructions="", **more)
    return Scheme(name="one", title="One", modules=(module,))


class Case:
    """Each character of a panel is one seat: y, n, ? (cannot judge), . (empty), or an option."""

    def __init__(self, scheme=None):
        self.scheme, self.items, self.judgements = scheme or one_question(), [], []

    def add(self, answer, verification="", independent="", times=1, module="q", index=None):
        panels = dict(zip(PROTOCOLS, (verification, independent), strict=True))
        seats = {protocol: len(panel) for protocol, panel in panels.items() if panel}
        for _ in range(times):
            item = ItemRow(module, "p", len(self.items) if index is None else index, answer, seats)
            self.items.append(item)
            for protocol, panel in panels.items():
                for seat, mark in enumerate(panel):
                    if mark != EMPTY_SEAT:
                        self.judgements.append(_judgement(item, protocol, seat, mark))
        return self

    def figures(self, **more):
        modules = [m for m in self.scheme.module_names if any(i.module == m for i in self.items)]
        return StudyFigures(StudyTables(self.scheme, modules, self.items, self.judgements, **more))

    def under(self, protocol, **more):
        return self.figures(**more).modules["q"][protocol]


def _judgement(item, protocol, seat, mark):
    name = f"{protocol[0]}{seat + 1}"
    if protocol == "verification" and mark not in MARKS:
        return JudgementRow(item.key, protocol, name, False, correction=mark)
    return JudgementRow(item.key, protocol, name, MARKS.get(mark, mark), is_blind=True)


def verified(*sentences):
    """Each sentence is the model's answers, and the panels that did not simply accept them."""
    case = Case(SCHEME)
    for index, (answers, panels) in enumerate(sentences):
        for module, answer in answers.items():
            case.add(answer, panels.get(module, "yyy"), module=module, index=index)
    return case
