import io

import pytest

from annotate.base.errors import Refusal
from annotate.codebook.queries import require_version
from annotate.codebook.spec import Codebook
from tests.annotate.study import codebook
from tests.installation import TONE


def test_codes_stay_as_they_are_written():
    read = codebook("questions: [{code: q, categories: [no, -1, {code: 007}, {code: null}, 1.0]}]")

    assert [c.code for c in read.questions[0].categories] == ["no", "-1", "007", "null", "1.0"]


def test_a_downloaded_codebook_uploads_as_the_same(study):
    study.revise(TONE.replace("code: neu", "code: no"))
    file = io.BytesIO(study.get("download-codebook").content)
    file.name = "codebook.yaml"

    assert Codebook.from_file(file) == require_version(study.project).codebook


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must be made of"),
        ("questions: [", "line 1"),
        (TONE.replace("ordinal", "scale"), "must be one of: nominal, ordinal"),
        (TONE.replace("code: pos", "code: NEG"), "two categories with the code"),
        (TONE.replace("definition", "defintion"), "unknown field “defintion”"),
        (TONE.replace("bad or", "bad, or"), "needs quotes"),
        (TONE + "questions: []", "given twice"),
        ("questions: [{code: q, categories: [only]}]", "2 to 2,000 categories"),
        ("[" * 100 + "]" * 100, "nested"),
    ],
)
def test_a_faulty_codebook_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        codebook(text)


def test_saving_without_a_change_makes_no_version(study):
    assert "version 1" in study.revise(TONE)


def test_renaming_and_removing_categories_leaves_labels_as_they_are(six):
    six.add_labels(a="neg neu pos", b="neg neu neu")
    before = six.json("agreement")

    six.revise(TONE.replace("Negative", "Bad").replace("      - {code: neu, name: Neutral}\n", ""))

    assert six.json("agreement") == before


def test_the_form_makes_codes_from_names_and_ignores_empty_rows(study):
    form = {"q0-prompt": "Stance?", "q0-code": "", "q0-type": "ordinal"}
    for at, name in enumerate(["-1", "1", "Hard to say", ""]):
        form |= {f"q0-c{at}-name": name, f"q0-c{at}-code": "", f"q0-c{at}-examples": ""}

    study.clients["lead"].post(study.url("edit-codebook"), form)

    [question] = require_version(study.project).codebook.questions
    assert question.code == "stance"
    assert [category.code for category in question.categories] == ["-1", "1", "hard-to-say"]
