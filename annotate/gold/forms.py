from typing import Any

from django import forms

from annotate.coding.models import Round


class FreezeForm(forms.Form):
    rounds = forms.MultipleChoiceField(
        help_text="If you pool rounds, each coder's latest answer on a unit is their vote.",
        widget=forms.CheckboxSelectMultiple,
    )
    min_votes = forms.IntegerField(
        label="Least number of votes",
        initial=1,
        min_value=1,
        help_text="With 1, a lone label becomes gold, marked “single coder”.",
    )

    def __init__(self, data: Any, newest_first: list[Round]) -> None:
        super().__init__(data, initial={"rounds": [round.name for round in newest_first[:1]]})
        field: Any = self.fields["rounds"]
        field.choices = [
            (round.name, f"{round.name} (still open)" if round.is_open else round.name)
            for round in newest_first
        ]
