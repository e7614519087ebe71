from django.db import models
from django.urls import reverse

from corpus.models import Collection, page_title
from rex.limits import LONGEST_NAME
from rex.site.models import Job


class Run(models.Model):
    """One identification or evaluation, as its job's kind says."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    method = models.CharField(max_length=40)
    results = models.JSONField(default=list)  # a `Progress` to a round, or a `Result` to a share


class Case(models.Model):
    """Known and questioned signatures, and the verdicts of its latest job."""

    title = models.CharField(max_length=LONGEST_NAME)
    created = models.DateTimeField(auto_now_add=True)
    method = models.CharField(max_length=40, default="fusion")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="case")

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.pk])


class Exhibit(models.Model):
    """One signature of a case: a file, or a box on one of its pages."""

    class Role(models.TextChoices):
        KNOWN = "known"
        QUESTIONED = "questioned"

    case = models.ForeignKey(Case, models.CASCADE, related_name="exhibits")
    role = models.CharField(max_length=10, choices=Role)
    name = models.TextField()
    digest = models.CharField(max_length=64)  # SHA-256 of its file, which is kept unchanged
    pages = models.IntegerField(default=0)  # 0 for pen data
    page = models.IntegerField(default=1)
    box = models.JSONField(default=list)  # empty for the whole page
    problem = models.TextField()  # why it cannot be used as it is
    verdict = models.JSONField(null=True)  # a `Verdict` as a dict, or why it was `refused`

    class Meta:
        ordering = ("pk",)

    @property
    def title(self) -> str:
        return page_title(self.name, self.page, self.pages) + ", boxed" * bool(self.box)


class SignatureEvaluation(models.Model):
    """The files are not kept, only the figures."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="signature_evaluation")
    source = models.BinaryField()  # a path, in the system's own bytes; empty for an upload
    staging = models.UUIDField()
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="+")
    methods = models.JSONField(default=list)
    studies = models.BooleanField(default=False)
    results = models.JSONField(default=list)  # one to a method
    skipped = models.JSONField(default=list)  # sentences about files that were not used

    def get_absolute_url(self) -> str:
        return reverse("signature-evaluation", args=[self.pk])
