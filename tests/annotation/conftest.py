import pytest

from nlpgen_site.audit import subject_of
from nlpgen_site.models import AuditEntry


class Pages:
    """One study's pages, as its PI uses them."""

    def __init__(self, client, study):
        self.client, self.study, self.url = client, study, study.get_absolute_url()

    def get(self, path, **query):
        return self.client.get(self.url + path, query)

    def post(self, path, **data):
        return self.client.post(self.url + path, data, follow=True)

    def person(self, name):
        return f"annotators/{self.study.participants.get(account__username=name).pk}/"

    def csv(self, path):
        return b"".join(self.get(path).streaming_content).decode("utf-8-sig")

    @property
    def log(self):
        """What the PI did to the study, oldest first."""
        entries = AuditEntry.objects.filter(subject=subject_of(self.study), actor__is_pi=True)
        return list(entries.order_by("pk").values_list("action", flat=True))


@pytest.fixture
def pages_of(pi_client):
    return lambda study: Pages(pi_client, study)


@pytest.fixture
def report_of(nlpgen):
    return lambda study: nlpgen("report", "--study", study.name, "--format", "json")


@pytest.fixture
def sync(client_of):
    """What the judging screen is sent for a batch."""

    def exchange(batch, **sent):
        client = client_of(batch.participant.account)
        url = f"{batch.get_absolute_url()}sync/"
        return client.post(url, sent, content_type="application/json")

    return exchange
