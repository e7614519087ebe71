"""Collections, their documents, and the imports that bring documents in."""

import os
import secrets
import uuid
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from rex.boxes import WHOLE_PAGE, Box
from rex.limits import MAX_NAME_LENGTH
from rex.site.models import Job, Shared

if TYPE_CHECKING:
    from rex.preparation import Preparation

STALE = 0  # The `pipeline` of a document that has been changed and must be measured again.
HALVES = ("left", "right")  # The names of the two parts of a split opening.
MAX_IDS_PER_CHANGE = 2000  # A change to more documents is logged as a change to all of them.
MAX_CHANGES_KEPT = 2000  # The change log then covers about ten minutes of an import.


def new_token() -> str:
    """Make the secret part of an activity's link."""
    return secrets.token_urlsafe(12)


class Collection(Shared):
    """A named set of documents, which its owner can share or publish."""

    JOB_LOOKUP = "subject"

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    public = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    revision = models.UUIDField(default=uuid.uuid4)  # new whenever a document changes

    class Meta:
        constraints = (
            models.UniqueConstraint("name", Coalesce("owner", 0), name="one_name_to_an_owner"),
        )

    def get_absolute_url(self) -> str:
        return reverse("browse", args=[self.pk])

    @property
    def derived_folder(self) -> str:
        """The folder in the storage for files that are derived from the whole collection."""
        return f"derived/collections/{self.pk}"

    @property
    def latest_edit(self) -> Edit | None:
        """The only edit that can be undone at present."""
        return self.edits.defer("before").last()

    def lock(self) -> None:
        """Keep everyone else from changing its documents until the transaction ends."""
        Collection.objects.filter(pk=self.pk).update(revision=models.F("revision"))

    def touch(self, documents: Iterable[int] | None = None) -> None:
        """Give the collection a new revision, log which documents changed, and lock it.

        Call this in each transaction that adds, changes or deletes documents. Without their ids,
        every process reads the whole collection again.
        """
        self.revision = uuid.uuid4()
        ids = None if documents is None else sorted(documents)
        still_exists = Collection.objects.filter(pk=self.pk).update(revision=self.revision)
        if not still_exists:
            return
        if ids is not None and len(ids) > MAX_IDS_PER_CHANGE:
            ids = None
        change = self.changes.create(revision=self.revision, documents=ids)
        self.changes.filter(pk__lt=change.pk - MAX_CHANGES_KEPT).delete()


class Change(models.Model):
    """An entry in a collection's change log: a revision, and the documents that changed in it.

    A process that holds an earlier revision in memory reads only those documents again.
    """

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="changes")
    revision = models.UUIDField(db_index=True)
    documents = models.JSONField(null=True)  # their ids, or null if any may have changed


class Import(models.Model):
    """One import into a collection: its source, its options and its outcome."""

    ROOT = "collection"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="imports")
    job = models.OneToOneField(Job, models.CASCADE, related_name="task")
    source = models.BinaryField()  # a path, in the system's own bytes; empty for an upload
    folder = models.TextField()  # the name of the folder that was imported, if it was one
    staging = models.UUIDField()  # names its folder of uploaded and unpacked files
    labels_name = models.TextField()  # the name of the table of labels, if there is one
    address = models.TextField(default="")  # the URL of a IIIF manifest or collection
    leaves = models.TextField(default="")  # the manifest's leaves to import, as they were typed
    zones = models.JSONField(default=list)  # layout zones to measure; empty for the main text
    dpi = models.FloatField(null=True)
    demo = models.BooleanField(default=False)
    listed = models.BooleanField(default=False)  # whether its entries have been made
    passed_over = models.IntegerField(default=0)  # notes and other files that are no scans
    relabelled = models.IntegerField(default=0)  # documents that were there before
    unmatched = models.JSONField(default=list)  # sentences about labels that were not used

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def has_remarks(self) -> bool:
        """Whether there is more to report than that every page was added."""
        if self.job.state != Job.State.DONE or not self.job.total or self.unmatched:
            return True
        return self.entries.exclude(state=Entry.State.ADDED).exists()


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
    layout = models.BinaryField(default=b"")  # the path of its ALTO or PAGE file, if it has one
    leaf = models.JSONField(null=True)  # where to fetch it from, if it is a library's
    labels = models.JSONField(default=list)  # each a `Label`, as a dict
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    cause = models.TextField()
    attempts = models.IntegerField(default=0)  # to read this page by itself, after a crash

    class Meta:
        indexes = (models.Index(fields=["task", "state"]),)

    @property
    def source(self) -> Path:
        return from_stored(self.path)

    @property
    def title(self) -> str:
        return page_title(self.name, self.page, self.pages)


class Document(models.Model):
    """One page or a part of one, with its labels and what was measured on it."""

    ROOT = "collection"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents")
    task = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")
    file = models.TextField()  # relative to the imported folder, and unique in the collection
    page = models.IntegerField(default=1)
    pages = models.IntegerField(default=1)
    digest = models.CharField(max_length=64, db_index=True)  # SHA-256 of the original
    writer = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    metadata = models.JSONField(default=dict)
    preparation = models.JSONField(default=dict)  # a `Preparation`
    given_dpi = models.FloatField(null=True)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="units")
    part = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # its name within its page
    transcription = models.TextField(blank=True)
    canvas = models.TextField(blank=True)  # its id in a library's manifest
    # Proposed changes of hand that a person has dismissed: before this page, and before some of its
    # lines. A line is known by the middle of its box, as a share of the page's height.
    continues_hand = models.BooleanField(default=False)
    continuing_lines = models.JSONField(default=list)

    # The fields below are derived from the original. `pipeline` is the version that made them.
    pipeline = models.IntegerField(db_index=True)
    revision = models.BigIntegerField(default=0)  # a random number, new whenever it is measured
    size = models.JSONField(default=list)  # px of the page as it is read, before it is turned
    reduction = models.IntegerField(default=1)  # pixels of the file per pixel of `size`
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
        return page_title(self.file, self.page, self.pages, self.part)

    @property
    def prepared(self) -> Preparation:
        """How the page is turned, thresholded and masked before it is measured."""
        from rex.preparation import Preparation  # It loads OpenCV, which `--help` does not need.

        return Preparation.of(self.preparation)

    @property
    def sheet_key(self) -> Hashable:
        """A key that is equal for documents that were cut from one sheet of paper."""
        labels = self.metadata
        return sheet_key(labels.get("form", ""), labels.get("page", ""), (self.file, self.page))

    @property
    def is_page(self) -> bool:
        """Whether this is a page or half of an opening, and not a unit that was drawn on one."""
        return not self.parent_id or self.part in HALVES

    @property
    def box(self) -> Box:
        """The box on the turned page that holds all that is measured."""
        return self.prepared.bounds(self.size) if self.size else WHOLE_PAGE


class StoredHandprint(models.Model):
    """A document's handprint, kept out of the document's row because every view reads that."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField()
    angles = models.BinaryField()  # the published features, as float32, once they are asked for
    concavity = models.BinaryField()


class Discard(models.Model):
    """An original that is to be deleted unless a document still uses it.

    The row outlasts the deletion, so that an import of the same file knows to store it again.
    """

    digest = models.CharField(max_length=64, db_index=True)
    pending = models.BooleanField(default=True, db_index=True)  # until the deletion is done
    at = models.DateTimeField(auto_now_add=True)


class Suggestion(models.Model):
    """A model's label. It never becomes a document's writer unless a person accepts it."""

    ROOT = "document"

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        CORRECTED = "corrected"
        REJECTED = "rejected"
        REPLACED = "replaced"  # by a later run's

    document = models.ForeignKey(Document, models.CASCADE, related_name="suggestions")
    job = models.ForeignKey(Job, models.CASCADE, related_name="suggestions")
    writer = models.CharField(max_length=MAX_NAME_LENGTH)  # the likeliest of the known ones
    confidence = models.FloatField()
    stranger = models.FloatField()  # the chance that it is none of them
    none_of_these = models.BooleanField()
    runners_up = models.JSONField(default=list)
    informative = models.FloatField()
    state = models.CharField(max_length=9, choices=State, default=State.OPEN)
    answered = models.DateTimeField(null=True)  # by a person, in the review
    given_writer = models.CharField(max_length=MAX_NAME_LENGTH, default="")  # by that answer

    @property
    def guess(self) -> tuple[str, float]:
        """The writer that the model suggests, and its confidence in that."""
        if self.none_of_these:
            return "(none of these)", self.stranger
        return self.writer, self.confidence


class Edit(models.Model):
    """A change to some documents, with all that is needed to undo it."""

    ROOT = "collection"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="edits")
    what = models.TextField()
    before = models.JSONField(default=dict)  # by document and field: the old and the new value
    made = models.JSONField(default=list)  # the ids of the documents that the edit created

    class Meta:
        ordering = ("pk",)

    @property
    def documents(self) -> set[int]:
        """The ids of the documents that the edit changed or created."""
        return {*map(int, self.before), *self.made}


class ActivityQuerySet(models.QuerySet["Activity"]):
    def open(self) -> ActivityQuerySet:
        """Select the activities that have not expired and whose owner's account is active."""
        in_time = self.filter(open_until__gt=timezone.now())
        return in_time.exclude(collection__owner__is_active=False)


class Activity(models.Model):
    """A class that uploads its pages into a collection, or a quiz on one."""

    ROOT = "collection"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="activities")
    token = models.CharField(max_length=30, unique=True, default=new_token)  # in its link
    text = models.TextField(blank=True)  # for a class to copy
    questions = models.JSONField(default=list)  # of a quiz
    open_until = models.DateTimeField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    objects = ActivityQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("activity", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return bool(self.open_until and self.open_until > timezone.now())


class Answers(models.Model):
    """One person's answers to a whole quiz."""

    quiz = models.ForeignKey(Activity, models.CASCADE, related_name="answers")
    given = models.JSONField()  # to each question: whether they took it for one hand, or null


def sheet_key(form: str, page: str, scan: tuple[str, int]) -> Hashable:
    """Make a key that is equal for documents that were cut from one sheet of paper.

    Those are lines that share the label `form` or `page`, and the parts of one scan, which is
    given by its file and page number.
    """
    return form or page or scan


def as_stored(path: Path) -> bytes:
    """Encode a path for a database field.

    A path within the data folder is made relative to it, since each worker has its own.
    """
    if path.is_relative_to(settings.DATA_DIR):
        path = path.relative_to(settings.DATA_DIR)
    return os.fsencode(path)


def from_stored(path: bytes | memoryview) -> Path:
    """Decode a path that `as_stored` encoded."""
    return settings.DATA_DIR / os.fsdecode(bytes(path))


def page_title(file: str, page: int, pages: int, part: str = "") -> str:
    """Name a page or a part of one for people, as in "book.pdf, page 3, left"."""
    title = file
    if pages > 1:
        title += f", page {page}"
    if part:
        title += f", {part}"
    return title
