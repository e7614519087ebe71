"""Collections, their documents, and the imports that bring documents in."""

import os
import uuid
from pathlib import Path

from django.db import models
from django.urls import reverse

from rex.boxes import WHOLE_PAGE, Box
from rex.limits import LONGEST_NAME
from rex.site.models import Job


class Collection(models.Model):
    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    revision = models.UUIDField(default=uuid.uuid4)  # new whenever a document changes

    def get_absolute_url(self) -> str:
        return reverse("browse", args=[self.pk])

    @property
    def derived_folder(self) -> str:
        """In storage, for what is made from its documents together."""
        return f"derived/collections/{self.pk}"

    def touch(self) -> None:
        self.revision = uuid.uuid4()
        Collection.objects.filter(pk=self.pk).update(revision=self.revision)


class Import(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="imports")
    job = models.OneToOneField(Job, models.CASCADE, related_name="task")
    source = models.BinaryField()  # a path, in the system's own bytes; empty for an upload
    folder = models.TextField()  # the name of the folder that was imported, if it was one
    staging = models.UUIDField()  # names its folder of uploaded and unpacked files
    labels_name = models.TextField()  # of the table that was given, if any
    dpi = models.FloatField(null=True)
    demo = models.BooleanField(default=False)
    listed = models.BooleanField(default=False)
    passed_over = models.IntegerField(default=0)  # notes and other files that are no scans
    relabelled = models.IntegerField(default=0)  # documents that were there before
    unmatched = models.JSONField(default=list)  # sentences about labels that were not used

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def has_remarks(self) -> bool:
        """Whether anything happened but that every page was added."""
        plain = self.job.state == Job.State.DONE and self.job.total and not self.unmatched
        return not plain or self.entries.exclude(state=Entry.State.ADDED).exists()


class Entry(models.Model):
    """One page of an import. A file's further pages are entered when its first has been read."""

    class State(models.TextChoices):
        WAITING = "waiting"
        ADDED = "added"
        PRESENT = "present"
        SKIPPED = "skipped"

    task = models.ForeignKey(Import, models.CASCADE, related_name="entries")
    name = models.TextField()
    path = models.BinaryField()
    page = models.IntegerField(default=1)
    pages = models.IntegerField(default=0)  # 0 until they are counted
    digest = models.CharField(max_length=64)
    form_region = models.JSONField(null=True)  # the handwritten part, if this is a whole IAM form
    labels = models.JSONField(default=list)  # each a `Label`, as a dict
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    cause = models.TextField()
    attempts = models.IntegerField(default=0)  # alone, after a crash

    class Meta:
        indexes = (models.Index(fields=["task", "state"]),)

    @property
    def source(self) -> Path:
        return Path(os.fsdecode(bytes(self.path)))

    @property
    def title(self) -> str:
        return page_title(self.name, self.page, self.pages)


class Document(models.Model):
    """One page, with its labels and what was measured on it."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents")
    task = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")
    file = models.TextField()  # relative to the imported folder, and unique in the collection
    page = models.IntegerField(default=1)
    pages = models.IntegerField(default=1)
    digest = models.CharField(max_length=64, db_index=True)  # SHA-256 of the original
    writer = models.CharField(max_length=LONGEST_NAME, blank=True)
    metadata = models.JSONField(default=dict)
    region = models.JSONField(default=list)  # the part that is measured; empty for all
    given_dpi = models.FloatField(null=True)

    # All below is derived from the original, by this version of the pipeline.
    pipeline = models.IntegerField(db_index=True)
    values = models.JSONField(default=dict)  # by descriptor: value, uncertainty, reason
    profile = models.BinaryField()  # 180 little-endian float32
    sample = models.JSONField(default=list)
    skew = models.FloatField(null=True)
    dpi = models.FloatField(null=True)

    class Meta:
        indexes = (models.Index(fields=["collection", "file"]),)

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    @property
    def title(self) -> str:
        return page_title(self.file, self.page, self.pages)

    @property
    def sheet_key(self) -> str | int:
        return sheet_key(self.metadata.get("form", ""), self.metadata.get("page", ""), self.pk)

    @property
    def box(self) -> Box:
        return tuple(self.region) or WHOLE_PAGE


class StoredHandprint(models.Model):
    """Apart from its document's row, which every page reads."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField()
    angles = models.BinaryField()  # the published features, as float32, once they are asked for
    concavity = models.BinaryField()


class Suggestion(models.Model):
    """A model's label. It never becomes a document's writer unless a person accepts it."""

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        CORRECTED = "corrected"
        REJECTED = "rejected"
        REPLACED = "replaced"  # by a later run's

    document = models.ForeignKey(Document, models.CASCADE, related_name="suggestions")
    job = models.ForeignKey(Job, models.CASCADE, related_name="suggestions")
    writer = models.CharField(max_length=LONGEST_NAME)  # the likeliest of the known ones
    confidence = models.FloatField()
    stranger = models.FloatField()  # the chance that it is none of them
    none_of_these = models.BooleanField()
    runners_up = models.JSONField(default=list)
    informative = models.FloatField()
    state = models.CharField(max_length=9, choices=State, default=State.OPEN)

    @property
    def guess(self) -> tuple[str, float]:
        """What the model says, and its confidence in that."""
        if self.none_of_these:
            return "(none of these)", self.stranger
        return self.writer, self.confidence


def sheet_key(form: str, page: str, pk: int) -> str | int:
    """Lines that share a label `form` or `page` were cut from one page. Others stand alone."""
    return form or page or pk


def page_title(file: str, page: int, pages: int) -> str:
    return f"{file}, page {page}" if pages > 1 else file
