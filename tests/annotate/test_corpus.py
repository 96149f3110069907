import pytest

from annotate.base.errors import Conflict, Refusal
from annotate.coding.models import Round
from annotate.corpus.models import Batch, Document, FrameUnit, Sample, Unit
from annotate.workflow.services import remove_import
from tests.annotate.study import csv_text

SPEECHES = 'Speech_ID,Speaker,Content\ns1,Ann,"Mr. Speaker, I rise. It is late.\n\nGood night."\n'


def found(study, **query):
    return [unit["id"] for unit in study.get("api-units", **query).json()["results"]]


@pytest.mark.parametrize(
    ("split", "texts"),
    [
        ("sentences", ["Mr. Speaker, I rise.", "It is late.", "Good night."]),
        ("paragraphs", ["Mr. Speaker, I rise. It is late.", "Good night."]),
    ],
)
def test_split_units_remember_their_document_and_position(study, split, texts):
    study.load("units", SPEECHES, split=split)

    assert study.export("units") == [
        {
            "id": f"s1_{n}",
            "text": text,
            "document": "s1",
            "position": n,
            "Speaker": "Ann",
        }
        for n, text in enumerate(texts, start=1)
    ]
    assert Document.objects.get().text.endswith("late.\n\nGood night.")


def test_rows_are_grouped_into_documents_in_their_given_order(study):
    study.load("units", "id,text,document,position\nb,Two,d,2\na,One,d,1\n")

    assert Document.objects.get().text == "One\nTwo"


def test_ids_survive_as_text(study):
    ids = ["NA", "None", "007", "7", "1234567890123456789", "1.10", "=A1"]

    study.load("units", csv_text("id,text", [(key, "some text") for key in ids]))

    assert found(study) == ids


def test_an_import_accounts_for_every_row_and_is_harmless_when_repeated(study):
    first = study.load("units", "id,text\na,one\nb,\n")
    again = study.load("units", "id,text\na,one\nc,three\n")

    assert "Skipped 1 row without text: 3." in first
    assert "Skipped 1 unit that the project already has" in again
    assert found(study) == ["a", "c"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("x,new,Red\nx,again,Red", "row 3, column “id”: the id “x” is also in row 2"),
        ("x,new,Red\n,nameless,Red", "row 3, column “id”: the id is empty"),
        ("x,new,Red\n1.23E+18,long,Red", "rounded the id"),
        ("x,new,Red\nu0,changed,Blue", "row 3: the project already has “u0”, with another text"),
        ("x,new,Red\nu0,text 0,Green", "row 3, column “party”"),
    ],
)
def test_a_faulty_file_imports_nothing_and_names_the_row(six, rows, cause):
    with pytest.raises(Refusal, match=cause):
        six.load("units", f"id,text,party\n{rows}\n")

    assert Unit.objects.count() == 6


def test_a_half_written_import_is_invisible_and_is_cleared_away(study):
    def interrupt(done, total):
        assert found(study) == []
        if Unit.objects.exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study.load(
            "units", csv_text("id,text", [(n, "a") for n in range(2500)]), progress=interrupt
        )

    assert not Document.objects.exists()


def test_what_a_crash_left_behind_does_not_block_the_next_import(six):
    six.open(k=1)
    for staged in (Batch, Sample, Round):
        staged.objects.update(ready=False)

    six.add_units(6)

    assert len(found(six)) == Unit.objects.count() == 6


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({"search": "ÉCOLE"}, ["a"]),
        ({"search": "50%"}, ["b"]),
        ({"search": "WORD"}, ["c"]),
        ({'meta.a."b"__c': "true"}, ["a"]),
        ({'meta.a."b"__c': ["null", "7"]}, ["b", "c"]),
        ({"min_words": 2, "max_words": 2}, ["a"]),
    ],
)
def test_units_are_found_by_text_metadata_and_length(study, query, ids):
    study.load("units", 'id,text,a."b"__c\na,une école,true\nb,up by 50%,null\nc,word,7\n')

    assert found(study, **query) == ids


def test_excluding_is_reversible_and_keeps_units_out_of_samples(six):
    six.command("corpus", "--where", "party=Red", "--exclude")
    assert found(six) == ["u0", "u2", "u4"]
    assert six.open(k=1).n_units == 3

    six.command("corpus", "--restore")

    assert len(found(six)) == 6


def test_a_sample_is_seeded_and_records_its_frame_and_probability(study):
    study.add_units(40)
    for name, seed in (("a", 5), ("b", 5), ("c", 6)):
        study.command("sample", name, "--size", 5, "--seed", seed, "--where", "party=Red")

    rows = study.export("samples")

    def drawn(name):
        return {row["unit"]: row["inclusion_probability"] for row in rows if row["sample"] == name}

    assert drawn("a") == drawn("b") != drawn("c")
    assert list(drawn("a").values()) == [0.25] * 5
    assert FrameUnit.objects.filter(sample__name="a").count() == 20
    assert "5 units" in study.command("round", "main", "--coders-per-unit", 2, "--sample", "a")


def test_an_import_without_labels_can_be_removed_with_all_that_was_made_on_it(six):
    six.load("units", "id,text\nkept,stays\n")
    six.open(k=2)
    six.load("predictions", "unit,method,label\nu0,m,neg\nkept,m,pos\nu0,gone,neg\n")

    remove_import(batch=six.project.batches.first(), by=None)

    assert [unit.key for unit in Unit.objects.all()] == ["kept"]
    assert [(m["name"], m["n_predictions"]) for m in six.get("api-methods").json()] == [("m", 1)]
    assert six.get("api-rounds").json() == []


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda study: study.add_labels(a="neg"), "have labels"),
        (lambda study: study.add_answers("gold", "neg"), "gold release"),
        (lambda study: (study.open(k=1), study.held("ann")), "may be at work"),
    ],
)
def test_an_import_in_use_cannot_be_removed(six, use, cause):
    use(six)

    with pytest.raises(Conflict, match=cause):
        remove_import(batch=six.project.batches.get(), by=None)

    assert len(found(six)) == 6


def test_a_file_without_a_header_does_not_lose_its_first_text(study):
    with pytest.raises(Refusal, match="names the columns"):
        study.load("units", "This is the first one\nThis is the second\n")
