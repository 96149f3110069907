from django.urls import path

from annotate.methods.llms import api, views

project_pages = [
    path("methods/llm/", views.llm, name="llm"),
    path("methods/llm/agreement/", views.self_agreement, name="llm-agreement"),
]
project_api = [
    path("methods/llm/endpoints/", api.EndpointChoices.as_view(), name="api-llm-endpoints"),
    path("methods/llm/preview/", api.Trial.as_view(), {"sends": False}, name="api-llm-preview"),
    path("methods/llm/trial/", api.Trial.as_view(), {"sends": True}, name="api-llm-trial"),
    path("methods/llm/agreement/", api.SelfAgreement.as_view(), name="api-llm-agreement"),
]
on_the_server = [
    path("server/endpoints/", views.endpoint_list, name="endpoints"),
    path("api/endpoints/", api.Endpoints.as_view(), name="api-endpoints"),
    path("api/endpoints/test/", api.EndpointCheck.as_view(), name="api-endpoint-test"),
]
