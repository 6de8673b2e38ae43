import io
import os
import shutil
import threading
import time
from pathlib import Path

import pytest
from django.core.management import call_command
from django.core.servers.basehttp import WSGIRequestHandler
from django.core.signals import request_finished, request_started
from django.test import Client

from nlpgen_site.jobs import waiting_jobs
from nlpgen_site.models import Account

# Playwright runs an event loop in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
# Or the live server holds back the end of most replies for 40 ms.
WSGIRequestHandler.disable_nagle_algorithm = True

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}
# The shell draws the same pages, but no window around each, which costs more than most tests.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses the database may use both of its SQLite files."""
    for item in items:
        used = DATABASE_FIXTURES.intersection(item.fixturenames)
        if used and not item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.django_db(databases="__all__", transaction=used != {"db"}))


@pytest.fixture(scope="session")
def shared():
    """Sample data that is kept beside the checkout, not in it."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the sample data is not in ../shared")
    return folder


@pytest.fixture
def nlpgen(db):
    """Runs a command and gives its standard output."""

    def run(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
        return output.getvalue()

    return run


@pytest.fixture
def finish_jobs(db):
    """Does the work that pages have queued, as a worker would."""
    from django.utils.module_loading import import_string

    def finish():
        for task in waiting_jobs():
            import_string(task.function)(task.id)

    return finish


@pytest.fixture
def pi(db):
    return Account.objects.create_user("pi", is_pi=True)


@pytest.fixture
def client_of(db):
    def signed_in(account):
        client = Client()
        client.force_login(account)
        return client

    return signed_in


@pytest.fixture
def pi_client(pi, client_of):
    return client_of(pi)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    names = (os.environ.get("NLPGEN_CHROMIUM", ""), *CHROMIUMS)
    found = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=found)
        yield chromium
        chromium.close()


@pytest.fixture
def settled_server(live_server, transactional_db):
    """Lets its last requests end: emptying the tables under one can deadlock on PostgreSQL."""
    serving = set()

    def started(**details):
        serving.add(threading.current_thread())

    def finished(**details):
        serving.discard(threading.current_thread())

    request_started.connect(started)
    request_finished.connect(finished)
    yield live_server
    for _ in range(200):
        time.sleep(0.05)
        if not any(thread.is_alive() for thread in serving - {threading.current_thread()}):
            break


@pytest.fixture
def page_of(browser, settled_server, client_of, settings):
    """A browser page, signed in as an account or as nobody. Script errors fail the test."""
    contexts, errors = [], []

    def open_page(account=None, **options):
        options.setdefault("viewport", {"width": 1366, "height": 768})
        context = browser.new_context(base_url=settled_server.url, **options)
        context.set_default_timeout(20_000)
        contexts.append(context)
        if account:
            name = settings.SESSION_COOKIE_NAME
            session = client_of(account).cookies[name].value
            context.add_cookies([{"name": name, "value": session, "url": settled_server.url}])
        context.on("weberror", lambda failure: errors.append(failure.error))
        context.on("console", lambda m: "Content Security" in m.text and errors.append(m.text))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
