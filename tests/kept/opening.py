import os
import subprocess
import sys
from pathlib import Path

MANAGE = Path(__file__).parents[2] / "manage.py"


def restored(kept, folder, database_url=""):
    """Runs commands in `folder`, on a new home that holds the kept backup."""
    variables = {
        "NLPGEN_HOME": str(folder / "home"),
        "DATABASE_URL": database_url,
        "DJANGO_SETTINGS_MODULE": "nlpgen_site.settings",
    }

    def nlpgen(*arguments):
        command = [sys.executable, MANAGE, *arguments]
        return subprocess.check_output(command, env=os.environ | variables, cwd=folder)

    nlpgen("restore", kept / "backup.zip")
    return nlpgen


def assert_holds(rows, earlier_rows):
    """A later version may add columns."""
    assert [{name: row[name] for name in earlier_rows[0]} for row in rows] == earlier_rows
