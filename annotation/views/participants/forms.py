import hashlib
from typing import Any

from django import forms

from annotation.models import Participant
from annotation.participants.name_matches import mentions_of
from annotation.studies.seats import seatable
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=2000, required=False)


class ReplaceForm(forms.Form):
    people = forms.ModelMultipleChoiceField(
        Account.objects.none(),
        label="Who takes over",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    newcomers = forms.CharField(
        label="New people",
        required=False,
        help_text="Names, with commas between. Name nobody to leave the seats empty for now.",
    )
    redo_all = forms.BooleanField(
        label="Have their finished work judged again too",
        required=False,
        help_text="Their judgements are then set aside for good, and cannot be restored.",
    )

    def __init__(self, data: Any, leaver: Participant) -> None:
        super().__init__(data)
        if not leaver.exclusion_reason:
            del self.fields["redo_all"]
        others = seatable(leaver.study).filter(is_demo=leaver.account.is_demo)
        others = others.exclude(pk=leaver.account_id).order_by("is_pi", "username")
        self.fields["people"].queryset = others  # type: ignore[attr-defined]


class EraseForm(forms.Form):
    reach = forms.ChoiceField(
        label="Erase them from",
        choices=[("study", "This study"), ("everywhere", "Every study, and erase their account")],
        widget=forms.RadioSelect,
    )
    name = forms.CharField(label="Type their name to confirm")
    blot = forms.ChoiceField(
        label="Replace it with “[erased]”",
        choices=[("ticked", "Only where I have ticked it"), ("all", "In all of these places")],
        widget=forms.RadioSelect,
        required=False,
    )

    def __init__(self, *given: Any, person: Participant | None = None, **options: Any) -> None:
        super().__init__(*given, **options)
        everywhere = Participant.objects.filter(account=person.account_id if person else None)
        everywhere = everywhere.select_related("study", "account").order_by("study")
        self.mentions = [mention for other in everywhere for mention in mentions_of(other)]
        ticks = forms.CheckboxSelectMultiple().value_from_datadict(self.data, self.files, "mention")
        self.ticked: list[str] = ticks or []
        keys = " ".join(mention.key for mention in self.mentions)
        self.listing = hashlib.sha256(keys.encode()).hexdigest()

    def chosen_mentions(self) -> list[str] | None:
        """None, meaning all, for a post that did not come from the page with the list."""
        if "listing" not in self.data:
            return None
        if self.data["listing"] != self.listing:
            raise Refusal("The places where their name occurs have changed. Check them again.")
        if self.mentions and not self.cleaned_data["blot"]:
            raise Refusal("Choose where their name is replaced. Nothing was erased.")
        is_all = self.cleaned_data["blot"] == "all"
        return [mention.key for mention in self.mentions] if is_all else self.ticked
