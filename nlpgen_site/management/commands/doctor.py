from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.conf import settings

from nlpgen_site import command
from nlpgen_site.errors import Refusal


class Command(command.Command):
    help = "Checks each part of this installation, and says how to mend it."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("parts", nargs="*", help=f"any of {', '.join(settings.DOCTOR_CHECKS)}")
        parser.add_argument("--format", choices=("text", "json"), default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        from nlpgen_site.service.doctor import examine

        findings = examine(options["parts"])
        if options["format"] == "json":
            self.write_json([asdict(finding) for finding in findings])
        else:
            styles = {"ok": self.style.SUCCESS, "warning": self.style.WARNING}
            for finding in findings:
                state = styles.get(finding.state, self.style.ERROR)(f"{finding.state:<8}")
                self.stdout.write(f"{finding.part:<13} {state} {finding.message}")
        if failed := [finding.part for finding in findings if finding.state == "failed"]:
            raise Refusal(f"To be mended: {', '.join(failed)}.")
