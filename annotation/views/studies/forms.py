import hashlib
from typing import Any

from django import forms

from annotation.models import Protocol, Study
from annotation.studies.sampling import MOST_SEATS, SamplePlan, Unlabelled
from annotation.studies.seats import seatable
from annotation.studies.workload import Roster
from nlpgen_site.models import Account
from nlpgen_site.names import LONGEST_NAME
from pipeline.models import Corpus, Run
from pipeline.scheme_store import current_version, scheme_names
from pipeline.schemes.loading import DEFAULT_SCHEME

GOALS = {
    Study.Design.EFFICIENT: "A conclusion, with the fewest labels (efficient)",
    Study.Design.BALANCED: "Whether to trust even a rare answer (balanced)",
    Study.Design.RANDOM: "What people say, whatever a model said (simple random)",
    Study.Design.PAPERS: "How people read whole papers, in order (whole papers)",
}


class UnlabelledForm(forms.Form):
    corpus = forms.ModelChoiceField(Corpus.objects.filter(is_archived=False), empty_label=None)
    scheme = forms.ChoiceField(
        choices=lambda: [(name, name) for name in scheme_names()], initial=DEFAULT_SCHEME
    )

    def source(self) -> Unlabelled:
        return Unlabelled(self.cleaned_data["corpus"], current_version(self.cleaned_data["scheme"]))


class SampleForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, required=False, label="Name of the study")
    design = forms.ChoiceField(widget=forms.RadioSelect, label="What do you want to learn?")
    size = forms.IntegerField(min_value=1, initial=200, help_text="Items for each question.")
    seats = forms.IntegerField(
        min_value=1, max_value=MOST_SEATS, initial=3, help_text="How many people judge each item."
    )
    seed = forms.IntegerField(initial=42, help_text="The same seed gives the same sample.")
    hourly_rate = forms.DecimalField(
        min_value=0, max_digits=8, decimal_places=2, required=False, help_text="For the cost."
    )
    modules = forms.MultipleChoiceField(label="Questions", widget=forms.CheckboxSelectMultiple)
    leave_out = forms.ModelMultipleChoiceField(
        Study.objects.none(),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        label="Leave out the items of",
        help_text="Tick a pilot, so that nobody meets a text twice.",
    )

    def __init__(self, source: Run | Unlabelled, data: Any = None) -> None:
        super().__init__(data)
        designs = [Study.Design.RANDOM]
        if not source.corpus.holds_texts:
            designs.append(Study.Design.PAPERS)
            self.fields["size"].help_text = "Items for each question, or papers."
        if isinstance(source, Run):
            by_answer = [Study.Design.EFFICIENT, Study.Design.BALANCED]
            designs = by_answer[:: -1 if source.scheme.tree_modules[1:] else 1] + designs
        fields: dict[str, Any] = self.fields
        fields["design"].choices = [(design.value, GOALS[design]) for design in designs]
        fields["design"].initial = designs[0].value
        fields["modules"].choices = [(m.name, m.title) for m in source.scheme.modules]
        fields["modules"].initial = source.scheme.module_names
        fields["leave_out"].queryset = source.corpus.studies.order_by("pk")

    def plan(self) -> SamplePlan:
        return SamplePlan(**{k: value for k, value in self.cleaned_data.items() if k != "name"})


class AssignForm(forms.Form):
    protocol = forms.ChoiceField(widget=forms.RadioSelect)
    people = forms.ModelMultipleChoiceField(
        Account.objects.none(),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        label="People with an account",
    )
    newcomers = forms.CharField(
        required=False,
        label="New people",
        widget=forms.Textarea({"rows": 3}),
        help_text="One name a line, or with commas between. Each gets an invitation link.",
    )
    seats = forms.IntegerField(min_value=1, max_value=MOST_SEATS, required=False)

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data)
        self.study = study
        protocols = [
            (
                Protocol.INDEPENDENT.value,
                "Independent: they answer blind, which is best for publishing",
            )
        ]
        if study.run_id:
            checking = "Verification: they see the model’s answer, and judge it"
            protocols.insert(0, (Protocol.VERIFICATION.value, checking))
        fields: dict[str, Any] = self.fields
        fields["protocol"].choices = protocols
        fields["protocol"].initial = study.suggested_protocol
        fields["people"].queryset = (
            seatable(study).filter(is_demo=False).order_by("is_pi", "username")
        )
        fields["people"].error_messages["invalid_choice"] = (
            "Someone you chose has been excluded or deactivated, or has left this study."
        )
        fields["people"].label_from_instance = lambda a: f"{a} (PI)" if a.is_pi else str(a)
        fields["seats"].widget.attrs["placeholder"] = study.seats
        fields["seats"].help_text = "How many people judge each item. Leave it empty to keep it."

    def roster(self) -> Roster:
        """Everyone may judge every module, unless the previewed table says otherwise."""
        typed = self.cleaned_data["newcomers"].replace(",", "\n").splitlines()
        names = [*map(str, self.cleaned_data["people"]), *filter(None, map(str.strip, typed))]
        data: Any = self.data
        previewed = data.getlist("previewed")
        return {
            n: data.getlist(f"may:{n}") if n in previewed else self.study.modules for n in names
        }

    def digest(self) -> str:
        """Of all that a workload depends on in this form."""
        chosen = (self.cleaned_data["protocol"], self.cleaned_data["seats"], self.roster())
        return hashlib.sha256(repr(chosen).encode()).hexdigest()

    def changed_since_preview(self) -> bool:
        return self.data.get("digest", self.digest()) != self.digest()
