"""What the demo consists of, and finding it."""

from annotation.models import Protocol, SavedConclusion, Study
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.models import Corpus, Run

CORPUS = "Demo: fictional papers"
RUN = "Demo: rule baseline"
SIMULATED_STUDY = "Demo: a finished study"
TABLE = "Demo: fictional bus comments"
"""The name of its corpus, run and study."""
STUDIES_TO_TRY = {
    Protocol.VERIFICATION.value: "Demo: verify the model",
    Protocol.INDEPENDENT.value: "Demo: answer blind",
}


def annotator_name(protocol: str) -> str:
    return f"demo-{protocol}"


def demo_corpus() -> Corpus | None:
    return Corpus.objects.filter(is_demo=True).first()


def simulated_study() -> Study | None:
    return Study.objects.filter(corpus__is_demo=True, name=SIMULATED_STUDY).first()


def demo_conclusion() -> SavedConclusion | None:
    saved = SavedConclusion.objects.filter(study__corpus__is_demo=True, study__name=TABLE)
    return saved.order_by("pk").first()


def demo_annotator(protocol: str) -> Account:
    found = Account.objects.filter(is_demo=True, is_active=True, username=annotator_name(protocol))
    if account := found.first():
        return account
    raise Refusal("The demo is not installed. “nlpgen demo --again” adds it.")


def has_additions() -> bool:
    """Whether removing the demo would take with it something that the lab made."""
    studies = Study.objects.filter(corpus__is_demo=True)
    return (
        studies.exclude(name__in=[SIMULATED_STUDY, TABLE, *STUDIES_TO_TRY.values()]).exists()
        or Run.objects.filter(corpus__is_demo=True).exclude(name__in=[RUN, TABLE]).exists()
    )
