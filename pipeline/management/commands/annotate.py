from argparse import ArgumentParser
from typing import Any

from nlpgen_site.command import Command as BaseCommand
from nlpgen_site.command import comma_separated
from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from nlpgen_site.service.outages import outlast
from pipeline.engines.options import EFFORTS, ModelOptions, default_server
from pipeline.models import Corpus, Run
from pipeline.runs.labelling import work_on
from pipeline.runs.planning import TRIAL_SENTENCES, is_mid_trial
from pipeline.runs.reporting import failure_lines, summary_lines, trial_lines
from pipeline.runs.results import completed
from pipeline.runs.resuming import Request, start_or_resume
from pipeline.scheme_store import current_version, name_or_added
from pipeline.schemes.loading import DEFAULT_SCHEME


class Command(BaseCommand):
    help = "Labels a corpus and waits. The same line resumes, and asks again for what failed."
    waits_for_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", required=True)
        parser.add_argument("--run", required=True, help="the run’s name")
        parser.add_argument("--engine", required=True, choices=["rules", "llm", "trained"])
        parser.add_argument("--scheme", help=f"a name, folder or zip; default: {DEFAULT_SCHEME}")
        add_switch: dict[str, Any] = {"action": "store_true", "default": None}
        parser.add_argument(
            "--every-sentence", action="store_true", help="not just the scheme’s sections"
        )
        parser.add_argument(
            "--trial",
            action="store_true",
            help=f"label {TRIAL_SENTENCES} sentences, show the replies and project the cost",
        )
        parser.add_argument(
            "--queue", action="store_true", help="leave the work to the workers, and do not wait"
        )
        model = parser.add_argument_group("language model (a key is read from NLPGEN_API_KEY)")
        model.add_argument("--url", help="ends in /v1; default: NLPGEN_MODEL_URL")
        model.add_argument(
            "--model", help="default: NLPGEN_MODEL, or the server’s only model; or a trained model"
        )
        model.add_argument("--passes", type=int, help="votes on each answer; default: 3")
        model.add_argument("--concurrency", type=int, help="calls at once; default: 64")
        model.add_argument("--all-passes", help="even once the majority is certain", **add_switch)
        model.add_argument("--fresh", help="reuse no reply of another run", **add_switch)
        model.add_argument("--structured", help="ask for JSON from the start", **add_switch)
        model.add_argument("--temperature", type=float, help="default: 0")
        model.add_argument("--max-tokens", type=int, help="in one reply; default: 16384")
        model.add_argument("--reasoning-effort", choices=EFFORTS)
        model.add_argument("--input-price", type=float, help="of a million tokens read")
        model.add_argument("--output-price", type=float, help="of a million tokens written")
        model.add_argument("--cost-limit", type=float, help="pause once the run has cost this")
        model.add_argument(
            "--rule-modules",
            type=lambda names: sorted(comma_separated(names)),
            metavar="A,B",
            help="modules for the rule engine to answer instead",
        )

    def handle(self, **options: Any) -> None:
        run = outlast(lambda: start_or_resume(_request(options), self.warn))
        if options["scheme"] and run.scheme_version != current_version(run.scheme.name):
            self.warn(f"This run keeps {run.scheme_version}. The current one needs a new run.")
        if run.is_queued:
            from pipeline.runs.waiting import wait_of  # It loads RQ, which is slow.

            self.stdout.write(f"The run “{run.name}” is waiting for the workers.")
            if wait := wait_of(run):
                self.warn(wait.reason)
            return
        try:
            with self.progress("Labelling") as progress:
                work_on(run, progress)
        except KeyboardInterrupt:
            self.warn("What was answered is kept, and the same line resumes the run.")
            raise
        is_tried = options["trial"] and not is_mid_trial(run)
        if is_tried:
            self.stdout.write("\n".join(trial_lines(run)))
        self.stdout.write("\n".join(summary_lines(run)))
        if not is_tried and run.state != Run.State.DONE:
            stopped = f"The run “{run.name}” was {run.state}. {run.hold_up}".strip()
            raise Refusal(stopped if run.hold_up else f"{stopped} The same line resumes it.")
        if not completed(run).exists():
            raise Refusal(f"The run “{run.name}” labelled nothing. {' '.join(failure_lines(run))}")


def _request(options: dict[str, Any]) -> Request:
    return Request(
        name=options["run"],
        corpus=named(Corpus, options["corpus"]),
        engine=options["engine"],
        scheme=options["scheme"] and name_or_added(options["scheme"]),
        every_sentence=options["every_sentence"],
        given={n: options[n] for n in ModelOptions.model_fields if options.get(n) is not None},
        defaults=default_server(),
        trial=options["trial"],
        queued=options["queue"],
    )
