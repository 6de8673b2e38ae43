from argparse import ArgumentParser
from typing import Any

from django.db.models import Count

from nlpgen_site import command
from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from nlpgen_site.plurals import counted
from pipeline.corpora.quarantine import release
from pipeline.corpora.sectioning import change_keywords, unmatched_headings
from pipeline.deleting import delete_corpus, set_archived
from pipeline.imports.command import pairs
from pipeline.models import Corpus

ACTIONS = {
    "headings": "Shows the commonest headings that no keyword matches.",
    "keywords": "Shows, adds or removes section keywords.",
    "release": "Releases papers from quarantine.",
    "archive": "Puts a corpus out of the way. Its studies go on.",
    "restore": "Brings back an archived corpus.",
    "delete": "Deletes a corpus that no study uses, with its runs.",
}


class Command(command.Command):
    help = "Lists corpora, and manages one’s sections, quarantine, archiving and deletion."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="Lists the corpora.")
        parsers = {name: actions.add_parser(name, help=text) for name, text in ACTIONS.items()}
        for each in parsers.values():
            each.add_argument("--corpus", required=True)
        keywords = parsers["keywords"]
        keywords.add_argument("--add", action="append", default=[], metavar="WORD=SECTION")
        keywords.add_argument("--remove", action="append", default=[], metavar="WORD")
        parsers["release"].add_argument("papers", nargs="+", metavar="PAPER")

    def handle(self, action: str, **options: Any) -> None:
        if action == "list":
            self._list()
            return
        corpus = named(Corpus, options["corpus"])
        if action == "headings":
            self.stdout.write("papers  sentences  heading")
            for found in unmatched_headings(corpus):
                self.stdout.write(f"{found.papers:6}  {found.sentences:9}  {found.heading}")
        elif action == "keywords":
            self._keywords(corpus, options["add"], options["remove"])
        elif action == "release":
            self._release(corpus, options["papers"])
        elif action == "delete":
            with self.progress("Deleting") as progress:
                delete_corpus(corpus, None, progress)
            self.stdout.write(f"Deleted “{corpus}”.")
        else:
            set_archived(corpus, action == "archive", None)
            self.stdout.write(f"{action.capitalize()}d “{corpus}”.")

    def _list(self) -> None:
        listed = Corpus.objects.filter(draft=None, trials_of=None).annotate(size=Count("papers"))
        for corpus in listed.order_by("name"):
            archived = ", archived" if corpus.is_archived else ""
            self.stdout.write(f"{corpus} ({counted(corpus.size, corpus.nouns.paper)}{archived})")

    def _keywords(self, corpus: Corpus, add: list[str], remove: list[str]) -> None:
        for word in remove:
            if word.casefold() not in corpus.keywords:
                raise Refusal(f"“{word}” is not a keyword that was added to “{corpus}”.")
        if changes := {**dict.fromkeys(remove), **pairs(add, "--add", "experiment=results")}:
            with self.progress("Sorting sentences") as progress:
                moved = change_keywords(corpus, changes, None, progress)
            self.stdout.write(f"{counted(moved, 'sentence')} changed section.")
        added = ", ".join(f"{word}={section}" for word, section in sorted(corpus.keywords.items()))
        self.stdout.write(f"Added keywords: {added or 'none'}.")

    def _release(self, corpus: Corpus, names: list[str]) -> None:
        papers = {p.name: p for p in corpus.papers.exclude(quarantine_reason="")}
        if unknown := [name for name in names if name not in papers]:
            raise Refusal(
                f"“{unknown[0]}” is not in quarantine. These are: {', '.join(papers) or 'none'}."
            )
        for name in names:
            release(papers[name], None)
        self.stdout.write(f"Released {counted(len(set(names)), 'paper')}.")
