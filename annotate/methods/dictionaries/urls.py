from django.urls import path

from annotate.methods.dictionaries import api, views

project_pages = [
    path("methods/dictionary/", views.editor, name="dictionary"),
    path("methods/dictionary/words/", views.download, name="dictionary-words"),
]
project_api = [
    path("methods/dictionary/read/", api.ReadFile.as_view(), name="api-dictionary-read"),
    path("methods/dictionary/versions/", api.Versions.as_view(), name="api-dictionary-versions"),
    path("methods/dictionary/review/", api.ReviewOfVersion.as_view(), name="api-dictionary-review"),
]
