from django.db import models

from nlpgen_site.models.accounts import Account


class AuditEntry(models.Model):
    """Who did what. With no actor, it was done on the command line."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    action = models.TextField()
    subject = models.CharField(max_length=200, blank=True, db_index=True)
    """What it was done to, as "study:12"."""
    person = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    """Whom it concerns. Kept out of `action`, so that erasing an account erases the name."""

    def __str__(self) -> str:
        return self.action
