import os
from pathlib import Path
from urllib.parse import urlsplit

from django.http.request import split_domain_port

from nlpgen_site.environment import databases, public_origin
from nlpgen_site.home import find_home, secret_key

HOME = find_home()
_PACKAGE = Path(__file__).parent
# A wheel carries templates and static files inside the package; a checkout keeps them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SECRET_KEY = os.environ.get("NLPGEN_SECRET_KEY") or secret_key(HOME)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("NLPGEN_HOSTS", "").replace(",", " ").split()

PUBLIC_URL = public_origin(_url) if (_url := os.environ.get("NLPGEN_PUBLIC_URL")) else ""
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # Whether other hosts under the lab's domain must use HTTPS is not ours to declare.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "nlpgen_site",
    "pipeline",
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "nlpgen_site.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "nlpgen_site.middleware.RefusalMiddleware",
]

ROOT_URLCONF = "nlpgen_site.urls"
WSGI_APPLICATION = "nlpgen_site.wsgi.application"
FORM_RENDERER = "nlpgen_site.rendering.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "nlpgen_site.templatetags.formats",
                "nlpgen_site.templatetags.navigation",
                "nlpgen_site.templatetags.terms",
                "pipeline.templatetags.modules",
                "pipeline.templatetags.nouns",
            ],
        },
    }
]

STATIC_URL = "static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

DATABASES = databases(os.environ.get("DATABASE_URL", ""), HOME)
DATABASE_ROUTERS = ["nlpgen_site.routers.RepliesRouter"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# A full cache drops entries at random, so signs of life are kept apart from figures and charts.
# Runs' columns hold copies of covariates, and are dropped whenever a run is deleted.
CACHES = {
    name: {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": HOME / folder,
    }
    for name, folder in {"default": "cache", "signs": "signs", "columns": "columns"}.items()
}

REDIS_URL = os.environ.get("REDIS_URL", "")
# django-rq reads this. It is no installed app, as importing it would slow every command.
# Runs have their own queue, so that a month of labelling does not hold up an export.
RQ_QUEUES = {
    name: {"URL": REDIS_URL or "redis://localhost", "SERIALIZER": "rq.serializers.JSONSerializer"}
    for name in ("jobs", "runs")
}
WORK_SOURCES = ["nlpgen_site.jobs.waiting_jobs", "pipeline.runs.dispatch.waiting_runs"]
"""Functions that give the sweep the unfinished work which nobody holds."""
SLOW_IMPORTS = ["pipeline.charts", "scipy.sparse", "scipy.special"]
"""What pages import late, and so the web server imports before its first request."""
DOCTOR_CHECKS = {
    "database": "nlpgen_site.service.doctor.check_database",
    "redis": "nlpgen_site.service.doctor.check_redis",
    "workers": "nlpgen_site.service.doctor.check_workers",
    "model": "pipeline.doctor.check_model_server",
    "spacy": "pipeline.doctor.check_spacy_model",
    "disk": "nlpgen_site.service.doctor.check_disk",
}
AUDIT_SOURCE = "annotation.reports.run_audit.run_audit"
"""The function that gives a run's analysis the figures of its study."""

SEMANTIC_SCHOLAR_URL = (
    os.environ.get("NLPGEN_SEMANTIC_SCHOLAR_URL") or "https://api.semanticscholar.org"
)
SEMANTIC_SCHOLAR_KEY = os.environ.get("NLPGEN_SEMANTIC_SCHOLAR_KEY", "").strip()

AUTH_USER_MODEL = "nlpgen_site.Account"
SESSION_ENGINE = "nlpgen_site.sessions"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
CSRF_FAILURE_VIEW = "nlpgen_site.views.errors.csrf_failure"

# A folder of papers is uploaded as one form.
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # A table's form has one for each column and each label.

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "level": "WARNING", "formatter": "dated"}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
