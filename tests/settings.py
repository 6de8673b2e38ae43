"""The product's settings, in a throwaway home. Set DATABASE_URL to test on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

from nlpgen_site.cli import collect_garbage_seldom

collect_garbage_seldom()
os.environ["NLPGEN_HOME"] = _home = tempfile.mkdtemp(prefix="nlpgen-test-")
os.environ.pop("REDIS_URL", None)
# No address at all, so that only a test with a server of its own can fetch citations.
os.environ["NLPGEN_SEMANTIC_SCHOLAR_URL"] = "none"
os.environ.pop("NLPGEN_SEMANTIC_SCHOLAR_KEY", None)
# The other cores run other tests, and idle threads of NumPy's and SciPy's would spin on them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

from nlpgen_site.settings import *  # noqa: E402, F403
from nlpgen_site.settings import DATABASES  # noqa: E402

# Files rather than memory, so that the live server's threads each have a real connection.
for _alias, _database in DATABASES.items():
    if "sqlite" in _database["ENGINE"]:
        _database["TEST"] = {"NAME": f"{_home}/test-{_alias}.sqlite3"}
        _database["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
    _database["CONN_MAX_AGE"] = 0

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
