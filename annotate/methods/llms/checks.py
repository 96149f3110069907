"""The operator's test of an endpoint."""

from annotate.base.wording import counted, listed, quoted
from annotate.methods.llms import endpoints
from annotate.methods.llms.asking import refusal_for
from annotate.methods.llms.client import Client
from annotate.methods.llms.failures import Failure

_SECONDS = 20


def check_endpoint(name: str) -> str:
    """It asks for the list of models, which costs nothing and sends no text."""
    endpoint = endpoints.get_endpoint(name)
    try:
        with Client(endpoint, _SECONDS) as client:
            models = client.models()
    except Failure as failure:
        raise refusal_for(endpoint, failure) from None
    endpoints.remember_models(endpoint, models)
    names = f": {listed(models)}" if models else ""
    return f"{quoted(name)} answers, and lists {counted(len(models), 'model')}{names}."
