from typing import Any

from django import forms
from django.db.models import Q

from annotation.models import Participant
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
        help_text="They are excluded, so their seats count as empty. This frees those seats. "
        "Their judgements are set aside for good, and restoring them no longer brings them back.",
    )

    def __init__(self, data: Any, leaver: Participant) -> None:
        super().__init__(data)
        if not leaver.exclusion_reason:
            del self.fields["redo_all"]
        out = leaver.study.participants.filter(
            Q(has_left=True) | Q(pk=leaver.pk) | ~Q(exclusion_reason="")
        )
        others = Account.objects.filter(is_active=True, is_demo=leaver.account.is_demo)
        others = others.exclude(participations__in=out).order_by("is_pi", "username")
        self.fields["people"].queryset = others  # type: ignore[attr-defined]


class EraseForm(forms.Form):
    reach = forms.ChoiceField(
        label="Erase them from",
        choices=[("study", "This study"), ("everywhere", "Every study, and erase their account")],
        widget=forms.RadioSelect,
    )
    name = forms.CharField(label="Type their name to confirm")
