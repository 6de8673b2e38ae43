import pytest

from pipeline.models import Run
from pipeline.runs.labelling import work_on
from tests.annotation.audits import audit, table
from tests.model_server import ModelServer

__all__ = ["audit", "table"]
HINT = "Mere politeness is not kindness."


@pytest.fixture
def model(table):
    """It gives the table's model labels. With the hint it is right, but for every ninth post."""
    rows = table.set_index("text")

    def respond(call):
        text = next(text for text in rows.index if call.prompt.endswith(text))
        is_right = HINT in call.prompt and int(rows.loc[text, "id"][1:]) % 9
        return f"I weighed the tone.\nAnswer: {rows.loc[text, 'truth' if is_right else 'model']}"

    with ModelServer(respond) as started:
        yield started


@pytest.fixture
def try_prompt(audit, pages_of, model):
    def tried(instructions):
        form = {"instructions": instructions, "question": "Is it kind?", "url": model.url}
        pages_of(audit.study).post("figures/modules/label/errors/", **form)
        work_on(run := Run.objects.latest("pk"))
        run.refresh_from_db()
        return run

    return tried
