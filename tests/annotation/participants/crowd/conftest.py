import json

import pytest

from tests.factories import make_study


@pytest.fixture
def study(db):
    return make_study(size=8, seats=2, modules=["is_vague"])


@pytest.fixture
def listed(nlpgen):
    """What `crowd` says of each person, by id."""

    def people(study):
        found = json.loads(nlpgen("crowd", "--study", study.name, "--format", "json"))
        return {person["id"]: person for person in found["participants"]}

    return people
