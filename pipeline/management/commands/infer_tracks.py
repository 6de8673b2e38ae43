from typing import Any

from django.core.management.base import CommandParser

from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.analysis.tracks.embedding import DEFAULT_MODEL
from pipeline.analysis.tracks.inferring import described, infer_tracks, remove_inferred_tracks
from pipeline.models import Corpus


class Command(command.Command):
    help = "Gives each paper without a track the one whose papers are most like it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--corpus", required=True)
        parser.add_argument("--model", default=DEFAULT_MODEL, help="a hub name or a folder")
        either = parser.add_mutually_exclusive_group()
        either.add_argument("--dry-run", action="store_true", help="only measure the accuracy")
        either.add_argument("--remove", action="store_true", help="remove the inferred tracks")

    def handle(self, *args: Any, **options: Any) -> None:
        corpus, dry_run = named(Corpus, options["corpus"]), options["dry_run"]
        if options["remove"]:
            self.stdout.write(remove_inferred_tracks(corpus))
            return
        with self.progress("Embedding") as progress:
            inference = infer_tracks(corpus, options["model"], dry_run=dry_run, progress=progress)
        self.stdout.write(f"{described(inference, dry_run)}\n\n   Given    Right Inferred  Track")
        for track in inference.tracks:
            self.stdout.write("{given:8,} {right:8,} {inferred:8,}  {name}".format(**track))
