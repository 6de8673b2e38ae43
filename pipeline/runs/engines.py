"""Which engine labels a run. Each is imported only when it is used, as they are slow to load."""

from nlpgen_site.errors import Refusal
from pipeline.engines.labeller import Labeller
from pipeline.engines.options import model_options
from pipeline.models import Run
from pipeline.runs.keys import kept_key, server_at


def labeller_for(run: Run) -> Labeller:
    if run.engine == Run.Engine.RULES:
        from pipeline.engines.baseline import RuleLabeller

        return RuleLabeller(run.scheme)
    if run.engine == Run.Engine.LLM:
        from pipeline.engines.llm.labeller import ModelLabeller

        return ModelLabeller(run, model_options(run.settings), server_at(*kept_key(run)))
    if run.engine == Run.Engine.TRAINED:
        from pipeline.engines.trained.catalogue import model_of
        from pipeline.engines.trained.labeller import TrainedLabeller

        return TrainedLabeller(model_of(run))
    raise Refusal(f"The labels of “{run.name}” were made elsewhere, so it cannot go on here.")
