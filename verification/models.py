import uuid
from pathlib import Path
from typing import Any, NoReturn

from django.db import models
from django.urls import reverse
from django.utils import timezone

from corpus.models import Collection, page_title
from rex.limits import MAX_NAME_LENGTH
from rex.site.data import storage
from rex.site.models import Job, Shared

Snapshot = dict[str, Any]  # of an exhibit

UNCHANGING = "what a case has recorded is never changed"


class Run(models.Model):
    """One identification, evaluation or validation, as its job's kind says."""

    ROOT = "collection"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    method = models.CharField(max_length=40)
    results = models.JSONField(default=list)  # one to a round, a share of labels, or a method
    revision = models.UUIDField(null=True)  # of its collection, when it was started


class Kind(models.TextChoices):
    HANDWRITING = "handwriting"
    SIGNATURE = "signature"


class Case(Shared):
    """Its files lie apart from every collection's, and nothing outside the case reads them."""

    JOB_LOOKUP = "examination__case"

    title = models.CharField(max_length=MAX_NAME_LENGTH)  # its reference
    question = models.TextField(blank=True)
    notes = models.TextField(blank=True)
    conclusion = models.TextField(blank=True)  # the examiner's own
    created = models.DateTimeField(default=timezone.now)
    key = models.UUIDField(default=uuid.uuid4)  # names its folder

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.pk])

    @property
    def folder(self) -> str:
        return f"cases/{self.key.hex}"

    def path_of(self, digest: str) -> Path:
        return storage.local_path(f"{self.folder}/{digest}")


class Exhibit(models.Model):
    """A file, or a box on one of its pages. Unboxed handwriting is all of its file's pages."""

    ROOT = "case"

    class Role(models.TextChoices):
        KNOWN = "known"
        QUESTIONED = "questioned"

    case = models.ForeignKey(Case, models.CASCADE, related_name="exhibits")
    kind = models.CharField(max_length=11, choices=Kind, default=Kind.SIGNATURE)
    role = models.CharField(max_length=10, choices=Role)
    name = models.TextField()
    digest = models.CharField(max_length=64)  # SHA-256 of its file, which is kept unchanged
    pages = models.IntegerField(default=0)  # 0 for pen data
    page = models.IntegerField(default=1)
    box = models.JSONField(default=list, blank=True)  # empty for the whole page
    dpi = models.FloatField(null=True, blank=True)  # as the examiner gives it, for the chart
    problem = models.TextField(blank=True)  # why it cannot be used as it is

    class Meta:
        ordering = ("pk",)

    @property
    def title(self) -> str:
        if self.kind == Kind.HANDWRITING and self.pages > 1 and not self.box:
            return f"{self.name}, {self.pages} pages"
        return page_title(self.name, self.page, self.pages) + ", boxed" * bool(self.box)

    @property
    def snapshot(self) -> Snapshot:
        """All that a result rests on, whatever becomes of the exhibit."""
        return {
            key: getattr(self, key) for key in ("role", "title", "digest", "pages", "page", "box")
        }


class Unchanging(models.QuerySet[Any]):
    def update(self, **changes: Any) -> NoReturn:
        raise TypeError(UNCHANGING)


class Recorded(models.Model):
    """Written once. It goes only with its case."""

    objects = Unchanging.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError(UNCHANGING)
        super().save(**options)


class Examination(models.Model):
    """One run of a method on a case's exhibits of one kind, as they stood."""

    ROOT = "case"

    case = models.ForeignKey(Case, models.CASCADE, related_name="examinations")
    job = models.OneToOneField(
        Job, models.SET_NULL, null=True, blank=True, related_name="examination"
    )
    kind = models.CharField(max_length=11, choices=Kind)
    method = models.CharField(max_length=40)
    created = models.DateTimeField(default=timezone.now)
    by = models.TextField()
    exhibits = models.JSONField()  # snapshots
    population = models.BigIntegerField(null=True, blank=True)  # the id of a collection
    writer = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # to leave out of it
    # Its report shows the case's present chart, until `frozen_charts` keeps a copy of it here.
    chart = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ("pk",)

    def in_role(self, role: str) -> list[dict[str, Any]]:
        return [own for own in self.exhibits if own["role"] == role]


class Result(Recorded):
    ROOT = "examination"

    examination = models.ForeignKey(Examination, models.CASCADE, related_name="results")
    number = models.IntegerField()  # among its examination's questioned exhibits, from 0
    figures = models.JSONField()  # the finding and all that it rests on, or why it was `refused`
    why = models.JSONField(blank=True)  # what its page draws

    class Meta:
        ordering = ("number",)
        unique_together = ("examination", "number")

    def get_absolute_url(self) -> str:
        return reverse("result", args=[self.pk])

    @property
    def exhibit(self) -> dict[str, Any]:
        return self.examination.in_role("questioned")[self.number]


class LogEntry(Recorded):
    case = models.ForeignKey(Case, models.CASCADE, related_name="log")
    at = models.DateTimeField()
    who = models.TextField()
    what = models.TextField()
    seal = models.CharField(max_length=64)  # SHA-256 of this entry and the seal before it

    class Meta:
        ordering = ("pk",)


class Crop(models.Model):
    """A letter or a word in the comparison chart."""

    ROOT = "exhibit"

    exhibit = models.ForeignKey(Exhibit, models.CASCADE, related_name="crops")
    row = models.CharField(max_length=MAX_NAME_LENGTH)
    page = models.IntegerField(default=1)
    box = models.JSONField()
    arrows = models.JSONField(default=list, blank=True)  # tail and tip, as shares of the crop
    remark = models.TextField(blank=True)

    class Meta:
        ordering = ("pk",)


class SignatureEvaluation(models.Model):
    """The files are not kept, only the figures."""

    ROOT = "job"

    job = models.OneToOneField(Job, models.CASCADE, related_name="signature_evaluation")
    source = models.BinaryField()  # a path, in the system's own bytes; empty for an upload
    staging = models.UUIDField()
    collection = models.ForeignKey(Collection, models.SET_NULL, null=True, related_name="+")
    methods = models.JSONField(default=list)
    studies = models.BooleanField(default=False)
    results = models.JSONField(default=list)  # one to a method
    skipped = models.JSONField(default=list)  # sentences about files that were not used

    def get_absolute_url(self) -> str:
        return reverse("signature-evaluation", args=[self.pk])
