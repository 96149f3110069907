import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.projects.services import create_project
from tests.annotate.study import Study, csv_text
from tests.installation import TONE

MAIN_PATH = ["corpus", "codebook", "rounds", "new-round", "agreement", "gold", "methods", "results"]
FULL_PAGES = [
    *MAIN_PATH,
    "home",
    "matrix",
    "disagreements",
    "unresolved",
    "method",
    "errors",
    "pairs",
    *("samples", "known", "inbox", "log", "team", "adjudicate", "verdicts", "differences"),
    *("coder-errors", "codebook-history", "restructure", "edit-codebook"),
]


@pytest.mark.parametrize("route", MAIN_PATH)
def test_an_empty_page_says_how_to_fill_it(study, route):
    study.project = create_project(slug="empty", by=study.members["lead"].user)

    assert 'class="card empty"' in study.get(route).text


def test_the_home_page_points_to_the_next_step(study):
    def next_step():
        return study.get("home").context["next_step"].title

    steps = [next_step()]
    for do in (
        lambda: study.add_units(2),
        lambda: study.join("ann", "coder"),
        lambda: (study.open(k=1), study.code_all("ann")),
        lambda: study.command("gold"),
        lambda: study.add_answers("predictions", "neg", name="m"),
    ):
        do()
        steps.append(next_step())

    assert steps == ["Corpus", "Team", "Coding", "Gold", "Methods", "Results"]


def test_the_round_form_shows_what_each_coder_faces(six):
    form = {"name": "r", "size": 100, "coders_per_unit": 2, "meta.party": "Red"}

    page = six.clients["lead"].post(six.url("new-round"), form, headers={"HX-Request": "true"})

    workload = page.context["workload"]
    assert (workload.n_units, workload.n_judgements, workload.labels_each) == (3, 6, 2)
    assert not six.project.rounds.exists()


def filled(slug, n, text="text", coder="a", method="m", yaml=TONE):
    study = Study(slug, yaml)
    study.load(
        "units", csv_text(f"id,text,{text}-column", [(f"u{i}", text, text) for i in range(n)])
    )
    study.load("known", csv_text("text,label,explanation", [(text, "neg", text)] * n), name="set")
    study.open(k=1)
    for unit in study.held("lead"):
        study.note("lead", unit, "flag", text)
    study.steer("--close")
    study.add_labels(**{coder: "neg " * n, "b": "neg pos " * (n // 2)})
    for i in range(0, n, 2):
        study.command("adjudicate", f"u{i}", "--label", "neg", "--comment", text)
    study.command("sample", "strata", "--by-column", f"{text}-column")
    study.command("gold", "--round", "imported", "--rule", "dawid-skene")
    study.command("gold", "--round", "imported")
    study.add_answers("predictions", "pos " * n, name=method)
    return study


def test_no_page_asks_more_queries_of_a_larger_project(db):
    def queries(study, route):
        with CaptureQueriesContext(connection) as asked:
            assert study.get(route, method="m", set="set").status_code == 200
        return len(asked)

    small, large = filled("small", 4), filled("large", 120)

    assert [queries(large, r) for r in FULL_PAGES] == [queries(small, r) for r in FULL_PAGES]


def test_users_text_stays_text_on_every_page(db):
    markup = "<b>x"
    study = filled("study", 4, markup, markup, markup, TONE.replace("Negative", markup))

    pages = [study.get(route, method=markup, set="set", release=1).text for route in FULL_PAGES]

    assert not any(markup in page for page in pages)
    assert sum("&lt;b&gt;x" in page for page in pages) >= 16


@pytest.mark.parametrize(
    "query",
    [
        {"page": "x"},
        {"round": "x"},
        {"question": "x"},
        {"release": "x"},
        {"min_words": "x"},
        {"splits": "x"},
        {"version": "x", "before": "x", "unit": "x", "set": "x", "sample": "x", "recode": "x"},
    ],
)
def test_a_mistyped_address_is_never_a_server_error(db, query):
    study = filled("study", 4)

    assert {study.get(r, method="m", **query).status_code for r in FULL_PAGES} <= {200, 400, 404}


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
