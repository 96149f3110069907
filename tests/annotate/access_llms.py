"""Rows for `test_access.py`. There is no endpoint, so whoever may go on is then refused."""

LEAD, ANALYSE = {"lead"}, {"lead", "analyst"}

IN_A_PROJECT = {
    ("GET", "llm"): (LEAD, 200),
    ("POST", "llm"): (LEAD, 200, [], {"action": "preview"}),
    ("GET", "llm-agreement"): (ANALYSE, 200),
    ("GET", "api-llm-endpoints"): (LEAD, 200),
    ("POST", "api-llm-preview"): (LEAD, 400, [], {"model": "m"}),
    ("POST", "api-llm-trial"): (LEAD, 400, [], {"model": "m"}),
    ("GET", "api-llm-agreement"): (ANALYSE, 400),
}
ON_THE_SERVER = {
    ("GET", "endpoints"): (302, 403, 200),
    ("POST", "endpoints"): (302, 403, 302, {"remove": "none"}),
    ("GET", "api-endpoints"): (401, 403, 200),
    ("POST", "api-endpoints"): (401, 403, 400, {"name": "new", "url": "no address"}),
    ("DELETE", "api-endpoints"): (401, 403, 404, {"name": "none"}),
    ("POST", "api-endpoint-test"): (401, 403, 404, {"name": "none"}),
}
