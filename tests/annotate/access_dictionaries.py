"""Rows for `test_access.py`. Its project has no dictionary, so those who may ask get a 404."""

from django.core.files.uploadedfile import SimpleUploadedFile

LEAD, ANALYSE = {"lead"}, {"lead", "analyst"}
FORM = {"name": "d", "on": "gold", "list": "neg", "words": "text", "counts_as": "neg"}


def words_file():
    return {"file": SimpleUploadedFile("words.yaml", b"neg: [bad]")}


IN_A_PROJECT = {
    ("GET", "dictionary"): (LEAD, 200),
    ("POST", "dictionary"): (LEAD, 302, [], FORM),
    ("GET", "dictionary-words"): (ANALYSE, 404),
    ("POST", "api-dictionary-read"): (LEAD, 200, [], words_file),
    ("GET", "api-dictionary-versions"): (ANALYSE, 404),
    ("POST", "api-dictionary-versions"): (LEAD, 404),
    ("GET", "api-dictionary-review"): (ANALYSE, 404),
}
ON_THE_SERVER = {}
