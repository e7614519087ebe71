"""One letter form, boxed on a page, found again on other pages."""

from collections.abc import Callable, Iterable

from corpus.pictures.sheet import Sheet
from rex.boxes import Box
from rex.errors import InputError
from rex.parallel import in_parallel
from rex.writers.retrieval.template_matching import Edges, crop_template, match_template


def instances[Place](
    sheet: Sheet, box: Box, places: Iterable[Place], open_one: Callable[[Place], Sheet], most: int
) -> list[tuple[Place, list[tuple[float, Box]]]]:
    """On each place's page, at most so many. A page without handwriting has none."""
    try:
        form = crop_template(_edges(sheet), box)
    except InputError as cause:
        raise InputError(
            f"The form cannot be looked for: {str(cause).rstrip('.').lower()}."
        ) from cause

    def look(place: Place) -> tuple[Place, list[tuple[float, Box]]]:
        try:
            return place, match_template(form, _edges(open_one(place)), most)
        except InputError:
            return place, []

    return list(in_parallel(look, places))


def _edges(sheet: Sheet) -> Edges:
    contours = (ink := sheet.ink()).contours
    points = sheet.on_page(ink.in_pixels(contours.points))
    return Edges(points, contours.spans, sheet.size_of_writing(), sheet.size())
