"""The second stage of an import: read an entry's page, and measure it."""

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
    """Reads the entries of one import, and does not measure the `earlier` documents again."""

    def __init__(self, task: Import, earlier: QuerySet[Document]) -> None:
        self.task = task
        self.library = Library()
        self.staging = Staging(task.staging)
        self.present_pages = set(earlier.values_list("digest", "page"))
        self.digest_by_canvas = dict(earlier.exclude(canvas="").values_list("canvas", "digest"))

    def read(self, entry: Entry) -> Outcome:
        """Measure an entry's page and keep its file, or note in the entry why it cannot be used.

        This may run in any thread, and does not touch the database.
        """
        outcome = Outcome(entry)
        if entry.leaf and entry.leaf["canvas"] in self.digest_by_canvas:
            entry.pages = 1
            entry.digest = self.digest_by_canvas[entry.leaf["canvas"]]
            return outcome
        try:
            if entry.leaf:
                self._download(entry, entry.leaf)
            if entry.page == 1:  # The further pages of a file get these from its first.
                page_count = count_pages(entry.source)
                entry.digest = sha256_of(entry.source)
                entry.pages = page_count
            is_present = (entry.digest, entry.page) in self.present_pages
            if is_present and not entry.layout:
                return outcome
            page = read_page(entry.source, entry.page)
            if entry.layout:
                self._add_layout(outcome, page)
            if not is_present:
                document = self._new_document(outcome, page)
                outcome.measured = document, measurements.measure(document, page)
        except InputError as error:
            entry.cause = str(error)
            return outcome
        originals.keep(entry.source, entry.digest)
        return outcome

    def _download(self, entry: Entry, leaf: dict[str, str]) -> None:
        self.staging.make_folder()
        path = self.staging.folder / str(entry.pk)
        self.library.fetch_image(leaf, path)
        entry.path = as_stored(path)

    def _add_layout(self, outcome: Outcome, page: Page) -> None:
        """Add the entry's layout to the outcome, or a complaint if it cannot be used."""
        entry = outcome.entry
        try:
            layout = read_layout(from_stored(entry.layout))
            if entry.pages > 1 or not layout.fits(page.image.size):
                raise InputError("it is of another page, or of one with other proportions")
            outcome.layout = layout
        except InputError as error:
            outcome.complaint = f"the layout file of {entry.name}: {error}"

    def _new_document(self, outcome: Outcome, page: Page) -> Document:
        entry = outcome.entry
        layout = outcome.layout
        form_region = entry.form_region if iam.is_whole_form(page.image.size) else None
        preparation = Preparation(
            include=(rectangle(form_region),) if form_region else (),
            lines=layout.lines if layout else (),
            zones=layout.zones_among(self.task.zones) if layout else (),
        )
        return Document(
            collection_id=self.task.collection_id,
            task=self.task,
            file=entry.name,
            page=entry.page,
            pages=entry.pages,
            digest=entry.digest,
            preparation=preparation.as_json(),
            transcription=layout.transcription if layout else "",
            canvas=entry.leaf["canvas"] if entry.leaf else "",
            given_dpi=self.task.dpi,
        )
