import subprocess
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest
from django.template.loader import get_template

from annotation.imports.jobs import import_job
from nlpgen_site import moved
from nlpgen_site.jobs import jobs_of, run_job
from nlpgen_site.models import Job
from pipeline.analysis.jobs import analysis_job
from tests.factories import make_run

ROOT = Path(__file__).parents[2]


def test_every_old_name_leads_to_the_present_one():
    for old, present in moved.MODULES.items():
        assert not list(ROOT.glob(old.replace(".", "/") + ".py")), "an old name is used again"
        assert not list(ROOT.glob(old.replace(".", "/") + "/*.py")), "an old name is used again"
        module = import_module(old)
        assert hasattr(module, "__path__") or module is import_module(present)
    for old, present in moved.NAMES.items():
        assert resolve_name(old) is resolve_name(present)
    for template in moved.TEMPLATES.values():
        get_template(template)


def test_an_old_path_may_be_a_programs_first_import():
    code = "from pipeline.runs.voting import vote; print(vote.__module__)"
    said = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert said.strip() == "pipeline.schemes.voting"


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("annotation.conduct.nothing")
    assert not hasattr(import_module("pipeline.analysis.keeping"), "nothing")


def test_a_job_that_waits_under_an_old_path_runs_and_is_found(db):
    run = make_run()
    arguments = {"run_id": run.pk, "revision": run.revision}
    job = Job.objects.create(work="pipeline.analysis.keeping.analysis_job", arguments=arguments)
    other = Job.objects.create(work="annotation.exchange.jobs.import_job")
    run_job(job.pk)
    assert jobs_of(analysis_job).get().state == Job.State.DONE
    assert jobs_of(import_job).get() == other


def test_a_finished_jobs_page_finds_its_template(pi_client):
    outcome = {"summary": "", "template": "corpora/summary.html", "details": {"notes": ["A note"]}}
    job = Job.objects.create(state=Job.State.DONE, outcome=outcome)
    assert "A note" in pi_client.get(job.get_absolute_url()).text
