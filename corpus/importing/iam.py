"""Recognize the IAM Handwriting Database, in the form in which it is distributed.

A form has a printed prompt, the handwriting and a signature. The database's lists and XML files
say who wrote each form and where its handwriting lies.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from defusedxml import ElementTree

from corpus.importing.sources import Source
from corpus.labels.label import Label
from rex.boxes import Box

# A form is named like a01-000u. A line of it is a01-000u-00, and a word is a01-000u-00-00.
IAM_NAME = re.compile(r"(?P<form>[a-z]\d\d-\d{3}[a-z]?)(?P<part>-\d\d(?:-\d\d)?)?")
LIST_FILES = ("forms.txt", "lines.txt")
MIN_LIST_COLUMNS = 8  # A shorter row of such a list describes neither a form nor a line.
FORM_WIDTH = 2479  # px
FORM_HEIGHT = 3542  # px
MAX_ASPECT_ERROR = 0.01  # The proportions of a whole form differ from those by less than this.
MARGIN = 15  # px that are kept around the handwriting
# This is measured when no boxes are known. The prompt above the writing is then dropped as print.
ABOVE_SIGNATURE: Box = (0, 0, 1, 0.782)


class Distribution:
    """What `forms.txt`, `lines.txt` and the XML files among some sources say about the forms."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.writer_by_form: dict[str, str] = {}
        # A box is the x, y, width and height of some handwriting, in pixels.
        self.boxes_by_form: dict[str, list[list[int]]] = defaultdict(list)
        self.scanned_forms: set[str] = set()  # those whose whole image is among the sources
        for source in sources:
            form, part = _parse_name(source)
            # Other projects have files of these names too, and those are just passed over.
            with suppress(OSError, ValueError, LookupError, ElementTree.ParseError):
                if posixpath.basename(source.name).lower() in LIST_FILES:
                    self._read_list(source)
                elif form and source.suffix == ".xml":
                    self._read_xml(source, form)
                elif form and not part:
                    self.scanned_forms.add(form)

    def labels(self, source: Source) -> list[Label]:
        """Label a scan with its writer, if that is known, and a line or word with its form too."""
        form, part = _parse_name(source)
        if not self.writer_by_form.get(form):
            return []
        fields = {"writer": self.writer_by_form[form]}
        if part:
            fields["form"] = form
        return [Label(source.name, fields, firm=False)]

    def is_cut_from_another(self, source: Source) -> bool:
        """Tell whether this is a line or a word of a form that is here too, and so adds nothing."""
        form, part = _parse_name(source)
        return bool(part) and form in self.writer_by_form and form in self.scanned_forms

    def region(self, source: Source) -> Box | None:
        """Give the box of a form's handwriting in shares of the page, or None for other scans."""
        form, part = _parse_name(source)
        if part or form not in self.writer_by_form:
            return None
        boxes = np.array([box for box in self.boxes_by_form[form] if _is_on_form(*box)])
        if not len(boxes):
            return ABOVE_SIGNATURE
        top_left = boxes[:, :2].min(axis=0) - MARGIN
        bottom_right = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) + MARGIN
        shares = np.array([top_left, bottom_right]) / (FORM_WIDTH, FORM_HEIGHT)
        return tuple(shares.clip(0, 1).ravel().tolist())

    def _read_list(self, source: Source) -> None:
        """Read the writer from each row about a form, and the box from each row about a line."""
        with source.path.open(encoding="latin-1") as rows:
            for cells in map(str.split, rows):
                if len(cells) < MIN_LIST_COLUMNS:
                    continue
                name = IAM_NAME.fullmatch(cells[0])
                if not name:
                    continue
                if name["part"]:
                    self.boxes_by_form[name["form"]].append([int(cell) for cell in cells[4:8]])
                else:
                    self.writer_by_form[name["form"]] = cells[1]

    def _read_xml(self, source: Source, form: str) -> None:
        root = ElementTree.parse(source.path).getroot()
        self.writer_by_form[form] = root.attrib["writer-id"]
        for component in root.iterfind("handwritten-part//cmp"):
            box = [int(component.attrib[key]) for key in ("x", "y", "width", "height")]
            self.boxes_by_form[form].append(box)


def is_whole_form(size: tuple[int, int]) -> bool:
    """Tell whether an image of this width and height has the proportions of a form.

    People keep cropped copies under the same names, and the boxes do not fit those.
    """
    width, height = size
    relative_aspect = width * FORM_HEIGHT / (height * FORM_WIDTH)
    return abs(relative_aspect - 1) < MAX_ASPECT_ERROR


def _is_on_form(x: int, y: int, width: int, height: int) -> bool:
    return 0 <= x < FORM_WIDTH and 0 <= y < FORM_HEIGHT and min(width, height) >= 0


def _parse_name(source: Source) -> tuple[str, str]:
    """Split a file's name into the form and the line or word. Either is empty if it has none."""
    stem = posixpath.splitext(posixpath.basename(source.name))[0]
    name = IAM_NAME.fullmatch(stem)
    if not name:
        return "", ""
    return name["form"], name["part"] or ""
