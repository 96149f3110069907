from typing import Any

from django import forms

from annotate.projects.models import Role, User

ROLE_CHOICES = [
    (Role.CODER, "Coder: labels units, and sees nothing else"),
    (Role.ANALYST, "Analyst: sees results and downloads data"),
    (Role.ADJUDICATOR, "Adjudicator: sees gold and its ties"),
    (Role.LEAD, "Lead: runs the project"),
]


class PasswordForm(forms.Form):
    password = forms.CharField(
        label="Choose a password",
        help_text="At least 8 characters.",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class FirstAccountForm(PasswordForm):
    username = forms.CharField(label="Choose a username", max_length=100)
    field_order = ["username", "password"]


class ChangePasswordForm(PasswordForm):
    current = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ["current", "password"]

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user
        if not user.has_usable_password():
            del self.fields["current"]

    def clean_current(self) -> None:
        if not self.user.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("This is not your current password.")


class InviteForm(forms.Form):
    username = forms.CharField(
        max_length=100, help_text="They sign in with it, and tables show it."
    )
    role = forms.ChoiceField(choices=ROLE_CHOICES, initial=Role.CODER, widget=forms.RadioSelect)
    same_person = forms.BooleanField(
        label="This is the same person as an existing account or imported coder of that name",
        required=False,
    )
