"""From an entry to a measured document. It runs in any thread, and does not touch the database."""

from django.db.models import QuerySet

from corpus.documents import measurements, originals
from corpus.iiif.library import Library
from corpus.importing import iam
from corpus.importing.recording import Outcome
from corpus.importing.staging import Staging
from corpus.models import Document, Entry, Import, as_stored, from_stored
from rex.errors import InputError
from rex.ink.decode import Page, count_pages, read_page
from rex.layouts import read_layout
from rex.preparation import Preparation, rectangle
from rex.site.data.storage import sha256_of


class Reader:
    def __init__(self, task: Import, earlier: QuerySet[Document]) -> None:
        self.task, self.library, self.staging = task, Library(), Staging(task.staging)
        self.present = set(earlier.values_list("digest", "page"))
        self.fetched = dict(earlier.exclude(canvas="").values_list("canvas", "digest"))

    def read(self, entry: Entry) -> Outcome:
        outcome = Outcome(entry)
        try:
            if entry.leaf and entry.leaf["canvas"] in self.fetched:
                entry.pages, entry.digest = 1, self.fetched[entry.leaf["canvas"]]
                return outcome
            if entry.leaf:
                self.staging.make_folder()
                self.library.fetch_image(entry.leaf, path := self.staging.folder / str(entry.pk))
                entry.path = as_stored(path)
            if entry.page == 1:
                entry.pages, entry.digest = (
                    count_pages(entry.source),
                    sha256_of(entry.source),
                )
            present = (entry.digest, entry.page) in self.present
            if present and not entry.layout:
                return outcome
            page = read_page(entry.source, entry.page)
            self._add_layout(outcome, page)
            if not present:
                document = self._document(outcome, page)
                outcome.measured = document, measurements.measure(document, page)
        except InputError as cause:
            entry.cause = str(cause)
            return outcome
        originals.keep(entry.source, entry.digest)
        return outcome

    def _add_layout(self, outcome: Outcome, page: Page) -> None:
        if not (entry := outcome.entry).layout:
            return
        try:
            layout = read_layout(from_stored(entry.layout))
            if entry.pages > 1 or not layout.fits(page.image.size):
                raise InputError("it is of another page, or of one with other proportions")
            outcome.layout = layout
        except InputError as cause:
            outcome.remark = f"the layout file of {entry.name}: {cause}"

    def _document(self, outcome: Outcome, page: Page) -> Document:
        entry, layout, task = outcome.entry, outcome.layout, self.task
        form = iam.is_whole_form(page.image.size) and entry.form_region
        preparation = Preparation(
            include=(rectangle(form),) if form else (),
            lines=layout.lines if layout else (),
            zones=layout.zones_among(task.zones) if layout else (),
        )
        return Document(
            collection_id=task.collection_id,
            task=task,
            file=entry.name,
            page=entry.page,
            pages=entry.pages,
            digest=entry.digest,
            preparation=preparation.as_json(),
            transcription=layout.transcription if layout else "",
            canvas=entry.leaf["canvas"] if entry.leaf else "",
            given_dpi=task.dpi,
        )
