from django.contrib.auth.models import AbstractUser
from django.db import models


class Account(AbstractUser):
    """A PI, who sees everything, or an annotator, who sees their own batches."""

    is_pi = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
