import pytest

from tests.annotate.study import Study


@pytest.fixture
def study(db):
    """A project with the question "tone" and a lead, but no units yet."""
    return Study()


@pytest.fixture
def six(study):
    """Six units u0 to u5, and the coders ann, bob and cai."""
    study.add_units(6)
    for name in ("ann", "bob", "cai"):
        study.join(name, "coder")
    return study
