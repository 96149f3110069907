from django import forms


class LinkForm(forms.Form):
    max_workers = forms.IntegerField(label="Most workers", min_value=1, initial=20)
    units_each = forms.IntegerField(
        label="Units for each new worker",
        min_value=1,
        initial=50,
        required=False,
        help_text="Empty for no limit.",
    )
    completion_code = forms.CharField(
        required=False,
        max_length=100,
        help_text="The one that your platform expects, or empty to make one.",
    )
    consent = forms.CharField(
        label="Consent text",
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text="Workers must agree to it before they start. Markdown works.",
    )
