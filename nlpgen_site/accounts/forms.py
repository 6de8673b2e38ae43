from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from nlpgen_site.accounts.people import accounts_called
from nlpgen_site.accounts.throttle import count_attempt, forgive
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import folded


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        "invalid_login": "That name and password do not match. Check the password’s capitals."
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Name"

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        typed = self.cleaned_data["username"]
        # One spelling, so that changing the case earns no further guesses.
        name = folded(typed)
        if len(known := accounts_called(typed)) == 1:
            name = self.cleaned_data["username"] = known[0].username
        try:
            count_attempt(name)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal), code="throttled") from None
        cleaned = super().clean()
        forgive(name)
        return cleaned


def password_form(account: Account, data: Any, asks_for_old: bool) -> auth_forms.SetPasswordForm:
    kind = auth_forms.PasswordChangeForm if asks_for_old else auth_forms.SetPasswordForm
    form = kind(account, data)
    form.fields["new_password1"].help_text = "At least eight characters, and not a common one."
    form.fields["new_password2"].label = "New password again"
    form.fields["new_password2"].help_text = ""
    return form


class InviteForm(forms.Form):
    names = forms.CharField(
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text="One to a line. Each signs in with this name; a pseudonym will do.",
    )
    as_pi = forms.BooleanField(
        label="Make them PIs, who see and can change everything", required=False
    )

    def clean_names(self) -> list[str]:
        return [line.strip() for line in self.cleaned_data["names"].splitlines() if line.strip()]
