"""People who follow a crowd's link, as their browsers would."""

import json
import re
import uuid
from datetime import timedelta

from django.test import Client
from django.utils import timezone
from lxml import html

from annotation.models import Worker
from annotation.participants.crowd.links import open_link, set_up


def opened(study, protocol="verification", items=4, **settings):
    crowd = set_up(study, protocol, None, items=items, **settings)
    open_link(crowd, None)
    return crowd


def address(crowd, name, session=None):
    session = f"session-{name}" if session is None else session
    return f"{crowd.path}?PROLIFIC_PID={name}&STUDY_ID=s&SESSION_ID={session}"


def follow(client, url, **typed):
    """Opens the link, and sends its form if it has one."""
    page = client.get(url, follow=True)
    if page.redirect_chain or not (forms := html.fromstring(page.text).forms):
        return page
    return client.post(url, dict(forms[0].form_values()) | typed, follow=True)


def joined(crowd, name):
    client = Client()
    follow(client, address(crowd, name))
    assert worker_of(crowd, name)
    return client


def worker_of(crowd, name):
    return Worker.objects.get(crowd=crowd, participant__account__crowd_id=name)


def answer(client, batch, value=True, most=None, **more):
    """Answers what the screen holds, or the first so many."""
    page = client.get(f"{batch.get_absolute_url()}judge/").text
    items = json.loads(re.search(r'id="config"[^>]*>(.*?)</script>', page)[1])["first"]["items"]
    answers = [
        {"id": uuid.uuid4().hex, "key": item["key"], "revision": 1, "value": value, **more}
        for item in items[:most]
    ]
    url = f"{batch.get_absolute_url()}sync/"
    reply = client.post(url, {"answers": answers}, content_type="application/json").json()
    assert list(reply["receipts"].values()) == [{}] * len(answers)


def finish(client, worker, value=True, **more):
    for batch in worker.participant.batches.order_by("pk"):
        answer(client, batch, value, **more)
        page = client.post(f"{batch.get_absolute_url()}hand-in/", follow=True)
    return page


def run_out_of_time(worker):
    Worker.objects.filter(pk=worker.pk).update(deadline=timezone.now() - timedelta(seconds=1))
