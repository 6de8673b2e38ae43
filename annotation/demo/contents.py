"""What the demo consists of, and finding it."""

from annotation.models import Protocol, Study
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.models import Corpus, Run

CORPUS = "Demo: fictional papers"
RUN = "Demo: rule baseline"
SIMULATED_STUDY = "Demo: a finished study"
STUDIES_TO_TRY = {
    Protocol.VERIFICATION.value: "Demo: verify the model",
    Protocol.INDEPENDENT.value: "Demo: answer blind",
}


def annotator_name(protocol: str) -> str:
    return f"demo-{protocol}"


def demo_corpus() -> Corpus | None:
    return Corpus.objects.filter(is_demo=True).first()


def simulated_study() -> Study | None:
    return Study.objects.filter(corpus__is_demo=True, is_simulated=True).first()


def demo_annotator(protocol: str) -> Account:
    found = Account.objects.filter(is_demo=True, is_active=True, username=annotator_name(protocol))
    if account := found.first():
        return account
    raise Refusal("The demo is not installed. “nlpgen demo --again” adds it.")


def has_additions() -> bool:
    """Whether removing the demo would take with it something that the lab made."""
    studies = Study.objects.filter(corpus__is_demo=True)
    return (
        studies.exclude(name__in=[SIMULATED_STUDY, *STUDIES_TO_TRY.values()]).exists()
        or Run.objects.filter(corpus__is_demo=True).exclude(name=RUN).exists()
    )
