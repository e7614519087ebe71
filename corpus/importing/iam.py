"""The IAM Handwriting Database, as it is distributed: writers, and where a form's writing is."""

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

NAME = re.compile(r"([a-z]\d\d-\d{3}[a-z]?)(-\d\d(?:-\d\d)?)?")  # a form, and its line or word
FORM_SIZE = (2479, 3542)  # px
MARGIN = 15  # px around the handwriting's own box
ABOVE_SIGNATURE: Box = (0, 0, 1, 0.782)  # The prompt above the writing is then dropped as print.


class Distribution:
    """Whatever `forms.txt`, `lines.txt` and the XML files among some sources say."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.writers: dict[str, str] = {}
        self.boxes: dict[str, list[list[int]]] = defaultdict(list)  # x, y, width, height
        self.whole: set[str] = set()
        for source in sources:
            form, part = _form_of(source)
            # Other projects have files of these names too, and those are just passed over.
            with suppress(OSError, ValueError, LookupError, ElementTree.ParseError):
                if posixpath.basename(source.name).lower() in ("forms.txt", "lines.txt"):
                    self._read_list(source)
                elif form and source.suffix == ".xml":
                    self._read_xml(source, form)
                elif form and not part:
                    self.whole.add(form)

    def labels(self, source: Source) -> list[Label]:
        form, part = _form_of(source)
        if not self.writers.get(form):
            return []
        fields = {"writer": self.writers[form]} | ({"form": form} if part else {})
        return [Label(source.name, fields, firm=False)]

    def is_cut_from_another(self, source: Source) -> bool:
        """Lines and words add nothing to the form that they were cut from."""
        form, part = _form_of(source)
        return bool(part) and form in self.writers and form in self.whole

    def region(self, source: Source) -> Box | None:
        form, part = _form_of(source)
        if part or form not in self.writers:
            return None
        boxes = np.array([own for own in self.boxes[form] if _is_on_form(*own)])
        if not len(boxes):
            return ABOVE_SIGNATURE
        corners = np.r_[boxes[:, :2].min(0) - MARGIN, (boxes[:, :2] + boxes[:, 2:]).max(0) + MARGIN]
        return tuple((corners / (FORM_SIZE * 2)).clip(0, 1).tolist())

    def _read_list(self, source: Source) -> None:
        with source.path.open(encoding="latin-1") as lines:
            for cells in map(str.split, lines):
                if len(cells) >= 8 and (name := NAME.fullmatch(cells[0])):
                    if name[2]:
                        self.boxes[name[1]].append([int(cell) for cell in cells[4:8]])
                    else:
                        self.writers[name[1]] = cells[1]

    def _read_xml(self, source: Source, form: str) -> None:
        root = ElementTree.parse(source.path).getroot()
        self.writers[form] = root.attrib["writer-id"]
        for piece in root.iterfind("handwritten-part//cmp"):
            self.boxes[form].append(
                [int(piece.attrib[key]) for key in ("x", "y", "width", "height")]
            )


def is_whole_form(size: tuple[int, int]) -> bool:
    """People keep cropped copies under the same names, and the boxes do not fit those."""
    return abs(size[0] * FORM_SIZE[1] / (size[1] * FORM_SIZE[0]) - 1) < 0.01


def _is_on_form(x: int, y: int, width: int, height: int) -> bool:
    return 0 <= x < FORM_SIZE[0] and 0 <= y < FORM_SIZE[1] and min(width, height) >= 0


def _form_of(source: Source) -> tuple[str, str]:
    name = NAME.fullmatch(posixpath.splitext(posixpath.basename(source.name))[0])
    return (name[1], name[2] or "") if name else ("", "")
