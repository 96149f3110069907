from typing import Any

from django import forms

from annotate.base.wording import counted
from annotate.coding.models import Round
from annotate.gold.models import Rule
from annotate.gold.services import RULES


class FreezeForm(forms.Form):
    rounds = forms.MultipleChoiceField(
        help_text="If you pool rounds, each coder's latest answer on a unit is their vote.",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick the rounds whose labels make the gold."},
    )
    rule = forms.ChoiceField(
        choices=[(rule.value, rule.label) for rule in RULES],
        help_text="Where it does not fit, categories go by majority and numbers by the median.",
    )
    min_votes = forms.IntegerField(
        label="Least number of votes",
        initial=1,
        min_value=1,
        help_text="With 1, a lone label becomes gold, marked “single coder”.",
    )

    def __init__(self, data: Any, newest_first: list[Round]) -> None:
        # A round that recodes a category stands for a part of the units only.
        through = next((at for at, round in enumerate(newest_first) if not round.recodes_id), 0)
        newest = [round.name for round in newest_first[: through + 1]]
        super().__init__(data, initial={"rounds": newest, "rule": Rule.MAJORITY})
        field: Any = self.fields["rounds"]
        field.choices = [
            (
                round.name,
                f"{round.name} ({counted(round.n_units, 'unit')}{', still open' * round.is_open})",
            )
            for round in newest_first
        ]
