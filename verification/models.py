"""The stored rows of runs on collections, of cases, and of evaluations of signature methods."""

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

Snapshot = dict[str, Any]  # An exhibit as it stood when it was examined, by SNAPSHOT_FIELDS.
SNAPSHOT_FIELDS = ("role", "title", "digest", "pages", "page", "box")

WRITE_ONCE_MESSAGE = "what a case has recorded is never changed"


class Run(models.Model):
    """One identification, evaluation or validation on a collection. Its job's kind says which."""

    ROOT = "collection"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    method = models.CharField(max_length=40)
    results = models.JSONField(default=list)  # one for each round, share of labels, or method
    revision = models.UUIDField(null=True)  # the collection's, when the run was started


class Kind(models.TextChoices):
    # What an exhibit holds, and so which examiner reads it.
    HANDWRITING = "handwriting"
    SIGNATURE = "signature"


class Case(Shared):
    """A forensic question, with its exhibits, its examinations and its log.

    Its files lie apart from every collection's, and nothing outside the case reads them.
    """

    JOB_LOOKUP = "examination__case"

    title = models.CharField(max_length=MAX_NAME_LENGTH)  # Pages and the log call it the reference.
    question = models.TextField(blank=True)
    notes = models.TextField(blank=True)
    conclusion = models.TextField(blank=True)  # written by a person, and never by Rex
    created = models.DateTimeField(default=timezone.now)
    key = models.UUIDField(default=uuid.uuid4)  # names its folder

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.pk])

    @property
    def folder(self) -> str:
        return f"cases/{self.key.hex}"

    def path_of(self, digest: str) -> Path:
        """Return a local path to the file of this case that has the SHA-256 `digest`."""
        return storage.local_path(f"{self.folder}/{digest}")


class Exhibit(models.Model):
    """A known or questioned sample: a file, or a box on one of its pages.

    Handwriting without a box stands for all the pages of its file.
    """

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
    box = models.JSONField(default=list, blank=True)  # shares of the page; empty for all of it
    dpi = models.FloatField(null=True, blank=True)  # as the examiner gives it, for the chart
    problem = models.TextField(blank=True)  # why it cannot be used as it is

    class Meta:
        ordering = ("pk",)

    @property
    def title(self) -> str:
        if self.kind == Kind.HANDWRITING and self.pages > 1 and not self.box:
            return f"{self.name}, {self.pages} pages"
        title = page_title(self.name, self.page, self.pages)
        return f"{title}, boxed" if self.box else title

    @property
    def snapshot(self) -> Snapshot:
        """A copy of all that a result rests on, which lasts whatever becomes of the exhibit."""
        return {name: getattr(self, name) for name in SNAPSHOT_FIELDS}


class WriteOnceQuerySet(models.QuerySet[Any]):
    def update(self, **changes: Any) -> NoReturn:
        raise TypeError(WRITE_ONCE_MESSAGE)


class WriteOnceModel(models.Model):
    """A row that cannot be changed once it is saved. It is deleted only with its case."""

    objects = WriteOnceQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError(WRITE_ONCE_MESSAGE)
        super().save(**options)


class Examination(models.Model):
    """One run of a method on a case's exhibits of one kind, as they stood at that time."""

    ROOT = "case"

    case = models.ForeignKey(Case, models.CASCADE, related_name="examinations")
    job = models.OneToOneField(
        Job, models.SET_NULL, null=True, blank=True, related_name="examination"
    )
    kind = models.CharField(max_length=11, choices=Kind)
    method = models.CharField(max_length=40)
    created = models.DateTimeField(default=timezone.now)
    by = models.TextField()  # who started it
    exhibits = models.JSONField()  # a Snapshot of each
    population = models.BigIntegerField(null=True, blank=True)  # the id of a collection
    writer = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # to leave out of that
    # Its report shows the case's present chart, until `frozen_charts` keeps a copy of it here.
    chart = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ("pk",)

    def exhibits_in_role(self, role: str) -> list[Snapshot]:
        return [exhibit for exhibit in self.exhibits if exhibit["role"] == role]


class Result(WriteOnceModel):
    """What an examination found for one questioned exhibit."""

    ROOT = "examination"

    examination = models.ForeignKey(Examination, models.CASCADE, related_name="results")
    number = models.IntegerField()  # among its examination's questioned exhibits, from 0
    figures = models.JSONField()  # the finding and all that it rests on, or why it was `refused`
    why = models.JSONField(blank=True)  # the explanation that its page and its report draw

    class Meta:
        ordering = ("number",)
        unique_together = ("examination", "number")

    def get_absolute_url(self) -> str:
        return reverse("result", args=[self.pk])

    @property
    def exhibit(self) -> Snapshot:
        return self.examination.exhibits_in_role("questioned")[self.number]


class LogEntry(WriteOnceModel):
    """One thing that was done to a case. `cases/log.py` writes the entries and checks them."""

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
    row = models.CharField(max_length=MAX_NAME_LENGTH)  # the name of its row in the chart
    page = models.IntegerField(default=1)
    box = models.JSONField()  # shares of the page
    arrows = models.JSONField(default=list, blank=True)  # tail and tip, as shares of the crop
    remark = models.TextField(blank=True)

    class Meta:
        ordering = ("pk",)


class SignatureEvaluation(models.Model):
    """A test of signature methods on a labelled set. Its figures are kept, and not its files."""

    ROOT = "job"

    job = models.OneToOneField(Job, models.CASCADE, related_name="signature_evaluation")
    source = models.BinaryField()  # a path, in the system's own bytes; empty for an upload
    staging = models.UUIDField()  # names the folder that holds an upload
    collection = models.ForeignKey(Collection, models.SET_NULL, null=True, related_name="+")
    methods = models.JSONField(default=list)
    studies = models.BooleanField(default=False)  # whether to vary the known signatures too
    results = models.JSONField(default=list)  # one for each method
    skipped = models.JSONField(default=list)  # sentences about files that were not used

    def get_absolute_url(self) -> str:
        return reverse("signature-evaluation", args=[self.pk])
