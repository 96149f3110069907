import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.jobs import services
from annotate.jobs.models import Job


def start_import(study, content):
    file = SimpleUploadedFile("units.csv", content)
    reply = study.clients["lead"].post(study.url("api-import", "units"), {"file": file})
    return study.clients["lead"].get(reply["Location"]).json()


def dictionary_job(study, **fields):
    return Job.objects.create(
        project=study.project,
        function="annotate.methods.running.run_method",
        arguments={"kind": "dictionary", "name": "d", "settings": {"words": {"neg": ["text"]}}},
        **fields,
    )


def test_a_job_reports_its_outcome_or_its_refusal(study):
    done, failed = (
        start_import(study, b"id,text\na,one\n"),
        start_import(study, b"id,text\na,two\n"),
    )

    assert (done["status"], failed["status"]) == ("done", "failed")
    assert "Imported 1 unit" in done["message"]
    assert "with another text" in failed["message"]


@pytest.mark.parametrize(
    ("fields", "status", "n_runs"),
    [
        ({"attempts": 1}, "done", 1),
        ({"attempts": 1, "cancel_requested": True}, "cancelled", 0),
        ({"attempts": services.MAX_ATTEMPTS}, "failed", 0),
    ],
)
def test_a_job_that_a_crash_interrupted_is_run_again(six, fields, status, n_runs):
    job = dictionary_job(six, status="running", **fields)

    services.resume_interrupted()

    job.refresh_from_db()
    assert (job.status, six.project.runs.count()) == (status, n_runs)
