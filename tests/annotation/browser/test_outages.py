from django.db import connection, transaction
from playwright.sync_api import expect

from annotation.studies.batches import lock
from tests.annotation.browser.test_judging import answers, open_screen, press, saved
from tests.factories import batch_of, make_study


def test_a_locked_database_is_named_and_never_called_saved(page_of, transactional_db, monkeypatch):
    make_study(size=6, seats=1, verification="vera", modules=["is_vague"])
    batch = batch_of("vera", "is_vague")
    page = open_screen(page_of(batch.participant.account), batch)
    press(page, "1")
    saved(page, 1)
    # The server's threads connect anew for each request, with these same options.
    impatient = (
        ("timeout", 0.05) if connection.vendor == "sqlite" else ("options", "-c lock_timeout=50")
    )
    with transaction.atomic(), monkeypatch.context() as patch:
        lock(batch)
        patch.setitem(connection.settings_dict["OPTIONS"], *impatient)
        press(page, "2")
        expect(page.locator("#trouble")).to_contain_text("database is locked")
        expect(page.locator("#save-state")).to_have_text("1 unsaved")
    saved(page, 2)
    assert answers(batch) == [True, False]
