from django.db import models

from corpus.models import Collection
from rex.site.models import Job


class Run(models.Model):
    """One identification or evaluation, as its job's kind says."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    method = models.CharField(max_length=40)
    results = models.JSONField(default=list)  # a `Progress` to a round, or a `Result` to a share
