from pathlib import Path
from typing import Any

from django import forms
from django.core.management.base import CommandParser

from annotate.base.errors import Refusal
from annotate.codebook.models import Question
from annotate.files.text import decode
from annotate.gold.queries import get_release
from annotate.methods.kind import Settings, SettingsForm
from annotate.methods.llms import prompts
from annotate.methods.llms.endpoints import every_endpoint


class EndpointForm(forms.Form):
    name = forms.CharField(help_text="Leads choose it by this. An existing name changes that one.")
    url = forms.CharField(
        label="Address",
        help_text="OpenAI's is https://api.openai.com/v1, and Ollama's http://127.0.0.1:11434/v1",
    )
    key = forms.CharField(
        required=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="It is never shown again. Left empty, a stored key stays if the address does.",
    )


class LlmSettings(SettingsForm):
    endpoint = forms.ChoiceField(help_text="The texts are sent there.")
    model = forms.CharField(
        max_length=300,
        widget=forms.TextInput(attrs={"list": "models", "autocomplete": "off"}),
        help_text="As the endpoint names it.",
    )
    instructions = forms.CharField(
        required=False,
        max_length=500_000,
        widget=forms.Textarea(attrs={"rows": 14, "dir": "auto"}),
        help_text="They start as the codebook that coders read. Each text is sent apart from them.",
    )
    examples = forms.IntegerField(
        label="Examples of each category",
        initial=0,
        min_value=0,
        max_value=50,
        help_text="From gold's train split, on which the method is then not judged.",
    )
    token_cap = forms.IntegerField(
        label="Spending cap, in tokens",
        initial=2_000_000,
        min_value=1,
        help_text="The run stops before it would pass this. 100 words are about 130 tokens.",
    )
    repeat = forms.IntegerField(
        label="Repeat number",
        initial=1,
        min_value=1,
        max_value=1_000_000,
        help_text="With another number, every text is asked and paid for anew.",
    )
    temperature = forms.FloatField(
        initial=0.0, min_value=0, max_value=2, help_text="At 0 the model varies least."
    )
    reply_tokens = forms.IntegerField(
        label="Longest reply, in tokens",
        initial=1000,
        min_value=1,
        max_value=200_000,
        help_text="A model that reasons first may need several thousand.",
    )
    max_words = forms.IntegerField(
        label="Longest unit, in words",
        required=False,
        min_value=1,
        help_text="A longer one is not sent, and counts as too long.",
    )
    concurrency = forms.IntegerField(
        label="Requests at once", initial=8, min_value=1, max_value=100
    )
    timeout = forms.FloatField(
        label="Seconds to wait for a reply", initial=120.0, min_value=0.1, max_value=3600
    )
    example_seed = forms.IntegerField(label="Seed for drawing examples", initial=1, min_value=0)
    example_release = forms.IntegerField(
        label="Gold release to draw examples from",
        required=False,
        min_value=1,
        help_text="Empty means the newest. With other examples, every text is paid for anew.",
    )
    structured = forms.BooleanField(label="Ask for structured output", initial=True, required=False)
    probabilities = forms.BooleanField(
        label="Ask for log-probabilities", initial=True, required=False
    )

    advanced = (
        *("repeat", "temperature", "reply_tokens", "max_words", "concurrency", "timeout"),
        *("example_seed", "example_release", "structured", "probabilities"),
    )

    def __init__(self, data: Any, question: Question, initial: Settings | None = None) -> None:
        super().__init__(data, question, initial)
        self.from_codebook, self.endpoints = prompts.from_codebook(question), every_endpoint()
        self.fields["instructions"].initial = self.from_codebook
        field: Any = self.fields["endpoint"]
        choices = [(e.name, f"{e.name} ({e.url})") for e in self.endpoints]
        field.choices = choices if len(choices) == 1 else [("", "Choose one"), *choices]
        field.initial = choices[0][0] if len(choices) == 1 else None
        advice = f"Choose one that the operator has added: {', '.join(dict(choices))}."
        field.error_messages = dict.fromkeys(("required", "invalid_choice"), advice)

    def clean_instructions(self) -> str:
        # A browser sends other line ends, and would otherwise miss every stored reply.
        return "\n".join((self.cleaned_data["instructions"] or self.from_codebook).splitlines())

    def clean_example_release(self) -> int | None:
        """Fixed now, so that a run that is resumed after a new release has the same prompt."""
        if not self.cleaned_data.get("examples"):
            return None
        number, question = self.cleaned_data["example_release"], self.question
        try:
            return get_release(question.project, number, question).number
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    @classmethod
    def add_arguments(cls, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--instructions-file", metavar="FILE", help="Read the instructions from a text file."
        )

    @classmethod
    def from_options(cls, options: dict[str, Any], question: Question) -> Settings:
        given = super().from_options(options, question)
        if name := options["instructions_file"]:
            if "instructions" in given:
                raise Refusal("Give --instructions or --instructions-file, not both.")
            given["instructions"], _ = decode(Path(name).read_bytes(), name)
        return given
