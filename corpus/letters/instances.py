"""Find a letter form that was boxed on one page on other pages, by template matching."""

from collections.abc import Callable, Iterable

from corpus.pictures.sheet import Sheet
from rex.boxes import Box
from rex.errors import InputError
from rex.parallel import in_parallel
from rex.writers.retrieval.template_matching import Edges, crop_template, match_template

type Instance = tuple[float, Box]  # the score of a match, and its box


def find_instances[Place](
    sheet: Sheet,
    box: Box,
    places: Iterable[Place],
    open_sheet: Callable[[Place], Sheet],
    max_instances: int,
) -> list[tuple[Place, list[Instance]]]:
    """Find the best instances of the form in `box` on the page of each place.

    A place is anything that `open_sheet` can open, such as a document. A page without
    handwriting has no instances.
    """
    try:
        template = crop_template(_edges(sheet), box)
    except InputError as cause:
        reason = str(cause).rstrip(".").lower()
        raise InputError(f"The form cannot be looked for: {reason}.") from cause

    def search_page(place: Place) -> tuple[Place, list[Instance]]:
        try:
            return place, match_template(template, _edges(open_sheet(place)), max_instances)
        except InputError:
            return place, []

    return list(in_parallel(search_page, places))


def _edges(sheet: Sheet) -> Edges:
    """Collect the contours of a sheet's ink, in pixels of the whole page."""
    ink = sheet.ink()
    points = sheet.on_page(ink.in_pixels(ink.contours.points))
    return Edges(points, ink.contours.spans, sheet.size_of_writing(), sheet.size())
