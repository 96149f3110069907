"""A reply gives exactly one category, or none."""

import math
import time

import pytest

from annotate.methods.llms.parsing import Parser
from annotate.methods.llms.probabilities import by_category
from tests.annotate.study import codebook


def parser(**names):
    categories = ", ".join(f'{{code: "{code}", name: "{name}"}}' for code, name in names.items())
    return Parser(codebook(f"questions: [{{code: q, categories: [{categories}]}}]").questions[0])


TONE = parser(neg="Negative", neu="Neutral", pos="Positive")
NUMBERS = parser(**{"-1": "Against", "0": "Undecided", "1": "For", "10": "Unclear"})
NESTED = parser(
    vp="Very positive", p="Positive", np="Not positive", nr="Non-economic", e="Economic"
)
YES_NO = parser(y="Yes", n="No", a="Other")


@pytest.mark.parametrize(
    "reply",
    [
        *("Positive", " positive.\n", "POS", "**Positive**", '"Positive".', "- Positive"),
        *("Category: Positive", "**Answer:** positive", "Answer:\nPositive", "Positive (pos)"),
        *("This is a positive response.", "The tone of the sentence is clearly positive."),
        *("I would classify this text as “Positive”.", "The answer is pos.", "[Positive]"),
        *("Positive. Nothing in it is getting worse.", "Positive because prices do not rise"),
        *("It speaks of growth. Therefore, the tone is positive.", "Positive\n\nIt is hopeful."),
        *('{"category": "Positive"}', '{"reason": "not negative", "label": "pos"}', '["Positive"]'),
        *('```json\n{"category": "Positive"}\n```', "```\nPositive\n```", "```Positive```"),
        *("<think>Negative? No, neutral.</think>\nPositive", "Not negative.</think>Positive"),
        *("<answer>Positive</answer>", "Ｐｏｓｉｔｉｖｅ"),
    ],
)
def test_a_clear_answer_is_read(reply):
    assert TONE.code(reply) == "pos"


@pytest.mark.parametrize(
    "reply",
    [
        *(
            "not positive",
            "Not positive.",
            "It isn't positive.",
            "This is not a positive response.",
        ),
        *("non-positive", "unpositive", "positively", "far from positive", "anything but positive"),
        *("nicht positive", "Ce n'est pas positive.", "hardly positive", "less positive"),
        *("Positive? No.", "Is it positive?", "Positive is wrong.", "Positive: no", "Positive-ish"),
        *("Positive. Actually, it is not positive.", "The text is not\npositive", "Positive (not)"),
        *(
            "Positive or negative",
            "Positive/Neutral",
            "Positive\nNegative",
            "Negative, not positive",
        ),
        *("Positive, but only at first sight", "It might be positive.", "~~Positive~~"),
        *("If it were positive, I would say so.", 'The text says "a positive test".'),
        *("I cannot tell whether it is positive.", "It is not the following:\n\nPositive"),
        *('{"category": "not positive"}', '{"category": ["Positive", "Neutral"]}', "{}", "[]"),
        *('{"category": "Positive", "category": "Negative"}', '{"positive": false}'),
        *('{"category": null}', '{"category": "Posi', '{"not": "Positive"}'),
        *("I would say positive. Hmm, maybe not.", "Positive\n\nActually, it is bad."),
        *("<think>Positive", "<think>Positive</think>", "Good", "", "1"),
    ],
)
def test_anything_else_is_unparsable(reply):
    assert TONE.code(reply) is None


@pytest.mark.parametrize(
    ("categories", "reply", "code"),
    [
        *((NUMBERS, reply, "-1") for reply in ("-1", "−1", "-1.", "The answer is -1.", "Against")),
        *((NUMBERS, reply, "1") for reply in ("1", "+1", "1.0", '{"category": 1}', "1 (For)")),
        (NUMBERS, "Category: 10", "10"),
        *((NUMBERS, reply, None) for reply in ("-1 or 1", "1.5", "0.1", "- 1", "11", "1/10")),
        *((NUMBERS, reply, None) for reply in ("1. It is about tax.", "not 1", "It is 1 text")),
        *((NUMBERS, reply, None) for reply in ("This is for the text", "The answer is –1", "1, 0")),
        (NESTED, "It is very positive.", "vp"),
        (NESTED, "It is positive.", "p"),
        (NESTED, "It is not positive.", "np"),
        (NESTED, "This is a non-economic text.", "nr"),
        (NESTED, "It is not very positive.", None),
        (NESTED, "Positive or very positive", None),
        (YES_NO, "No.", "n"),
        (YES_NO, "No, the text is about sport.", "n"),
        (YES_NO, "Yes, it is. There is no doubt.", "y"),
        *(
            (YES_NO, reply, None)
            for reply in ("No answer", "No idea.", "Yes and no", "It is a text")
        ),
        (YES_NO, "No, I cannot tell.", None),
        (parser(**{"1": "2", "2": "3"}), "2", "1"),  # the prompt shows names
        (parser(n="消极", p="积极"), "积极。", "p"),
        (parser(n="消极", p="积极"), "不积极", None),
        (parser(c="C++ (new)", d="a.b"), "The answer is C++ (new).", "c"),
    ],
)
def test_numbers_and_names_within_names_are_told_apart(categories, reply, code):
    assert categories.code(reply) == code


def test_a_unit_that_the_reply_repeats_is_not_its_answer():
    unit = "Growth is not negative. The tone is positive."

    assert TONE.code(f"<text>\n{unit}\n</text>", unit) is None
    assert TONE.code(f"The tone of “{unit}” is neutral.", unit) == "neu"
    assert TONE.code("Positive", "Positive") == "pos"


@pytest.mark.parametrize("piece", ["the ", "positive ", "* ", ". ", "not ", "[", "is: \n"])
def test_a_model_that_repeats_itself_is_read_quickly(piece):
    started = time.process_time()

    TONE.code(piece * 5000 + "positive x")

    assert time.process_time() - started < 1


def token(text, chance, **others):
    alternatives = [(text, chance), *others.items()]
    return text, math.log(chance), [(other, math.log(p)) for other, p in alternatives]


def test_probabilities_follow_the_name_until_it_is_unlike_the_others():
    tokens = [
        *(token('{"', 1), token("category", 1), token('":"', 1)),
        *(token("Ne", 0.8, Pos=0.15, Hello=0.05), token("g", 0.75, ut=0.25), token("ative", 0.9)),
    ]

    assert by_category(tokens, "neg", TONE.names) == {"neg": 0.6, "neu": 0.2, "pos": 0.15}


def test_probabilities_are_those_of_the_answer_and_not_of_the_reasoning():
    tokens = [token("Positive", 0.1), token("</think>", 1), token(" Positive", 0.7, Negative=0.3)]

    assert by_category(tokens, "pos", TONE.names) == {"neg": 0.3, "neu": 0, "pos": 0.7}
    assert by_category([], "pos", TONE.names) is None
