"""From a question in words to ordinary filters. What is not understood is named, never guessed."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from corpus.catalogue.catalogue import Catalogue
from corpus.catalogue.word_index import folded
from corpus.documents.measurements import values_of
from corpus.models import Document
from corpus.search.query_terms import COMPARATIVES, NAMES, SENSES, Sense, tokens
from rex.descriptors import DESCRIPTORS

MAX_QUESTION_LENGTH = 500
LONGEST_PHRASE = 8  # words
MARGIN = 0.25  # of a descriptor's step from one word to the next, by which "more" is more
FILLERS = set(
    "a an the with that which is are it its of in from by at to for me show find all any "  # noqa: SIM905
    "page pages document documents hand hands writing handwriting script written dated does do "
    "quite rather fairly somewhat first spaced spacing set than this one degree degrees".split()
)
DENIALS = {"not", "no", "non", "without", "except", "never", "neither", "hardly", "excluding"}
DEGREES = {"more": 1, "further": 1, "most": 1, "less": -1, "least": -1}
_NUMBER = r"(-?\d+(?:\.\d+)?)°?"
_LIMITS = (  # Each gives the two ends of a range from its numbers, and the step between values.
    (rf"(?:between |from )?{_NUMBER} ?(?:&|to|-|–) ?{_NUMBER}", lambda step, *ends: sorted(ends)),
    (
        r"(\d\d?)(?:st|nd|rd|th)[- ]?(?:century|c\b\.?)",
        lambda step, own: (100 * own - 99, 100 * own),
    ),
    (r"(\d\d00)s", lambda step, own: (own, own + 99)),
    (r"(\d{3}0)s", lambda step, own: (own, own + 9)),
    (rf"(?:before|under|below|less than|<) ?{_NUMBER}", lambda step, own: (-math.inf, own - step)),
    (rf"(?:after|over|above|more than|>) ?{_NUMBER}", lambda step, own: (own + step, math.inf)),
    (rf"(?:until|up to|at most) {_NUMBER}", lambda step, own: (-math.inf, own)),
    (rf"(?:since|from|at least) {_NUMBER}", lambda step, own: (own, math.inf)),
    (r"(?:in )?(\d{3,4})", lambda step, own: (own, own)),
)


@dataclass
class Understood:
    parameters: dict[str, str] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)


def understand(question: str, catalogue: Catalogue, document: Document | None = None) -> Understood:
    """`document` is "this page"."""
    reader = _Reader(catalogue, document)
    text = question[:MAX_QUESTION_LENGTH].replace("−", "-")
    for quoted in re.findall('["“„]([^"“”]+)["”“]', text):
        reader.find(quoted)
    text = re.sub(r"(between \S+) and ", r"\1 & ", folded(re.sub('["“„][^"“”]*["”“]', ",", text)))
    text = re.sub(r"n['’]t\b|\b(anything|all|everything) but\b", " not", text)
    text = re.sub(r"\b(left|right)[- ](handed|handers?|hand|margins?)\b", r"\1_\2", text)
    for clause in re.split(r"[,;?!]|\.\s|\.$|\band\b|\bbut\b", text):
        reader.read(" ".join(clause.split()))
    return reader.found


class _Reader:
    def __init__(self, catalogue: Catalogue, document: Document | None) -> None:
        self.catalogue, self.document, self.found = catalogue, document, Understood()

    def find(self, words: str) -> None:
        self.found.parameters["q"] = f"{self.found.parameters.get('q', '')} {words}".strip()

    def read(self, clause: str) -> None:
        if re.search(r"\b(or|nor)\b", clause):  # Filters only narrow, so neither side can stand.
            self.found.unknown += clause.split()
            return
        if self.document and (like := re.search(r"(like|similar to) (this|it)\b", clause)):
            self.found.parameters["document"] = str(self.document.pk)
            clause = clause.replace(like[0], "")
        elif re.search(r"\b(like|similar to) \S*\d", clause):  # Names a page: open that instead.
            self.found.unknown += clause.split()
            return
        words = self._limits(clause).replace("-", " ").split() if not self._label(clause) else []
        named = {name for phrase, name in NAMES.items() if f" {phrase} " in f" {' '.join(words)} "}
        while words:
            denied = words[0] in DENIALS and len(words) > 1
            if taken := self._phrase(words[denied:], named, denied):
                words = words[denied + taken :]
            elif denied:
                self.found.unknown += words
                return
            else:
                self._lone(words.pop(0), named)

    def _limits(self, clause: str) -> str:
        """A range belongs to the descriptor or the label that is named, or else to the date."""
        numeric = [name for name, own in self.catalogue.labels.items() if own.numbers is not None]
        dates = [name for name in numeric if re.search("date|year", name)]
        subjects = [(own, f"min.{name}", f"max.{name}") for own, name in NAMES.items()]
        subjects += [(folded(name), f"from.{name}", f"to.{name}") for name in numeric]
        named = [own for own in subjects if re.search(rf"\b{re.escape(own[0])}\b", clause)]
        named = named or [("", f"from.{name}", f"to.{name}") for name in dates[:1]]
        for pattern, ends in _LIMITS if named and not DENIALS & {*clause.split()} else ():
            if found := re.search(rf"(?<![\w.]){pattern}(?![\w.])", clause):
                word, *keys = max(named, key=lambda own: len(own[0]))
                if word or min(map(float, found.groups())) > 99 or "c" in found[0]:
                    step = not word or bool(re.search("date|year|age", word))
                    span = ends(step, *map(float, found.groups()))
                    if word == "slant" and re.search(r"\bleft\b", clause) and "-" not in found[0]:
                        span = (-span[1], -span[0])
                    self._set(keys, span)
                    clause = clause.replace(found[0], " ").replace(word, " " * bool(word), 1)
        return clause

    def _phrase(self, words: list[str], named: set[str], denied: bool) -> int:
        """How many of the first words were understood."""
        degree = DEGREES.get(words[0], 0) if tokens(" ".join(words[:2])) not in SENSES else 0
        for length in range(min(len(words), LONGEST_PHRASE), 0, -1):
            phrase = tokens(" ".join(words[bool(degree) : length]))
            if comparative := len(phrase) == 1 and phrase[0] in COMPARATIVES:
                phrase = (COMPARATIVES[phrase[0]],)
            senses = (
                SENSES.get(tuple(own for own in phrase if own not in ("to", "the")), [])
                if phrase[-1:] not in (("to",), ("the",))
                else []
            )
            senses = [own for own in senses if own.descriptor in named] or senses
            if len(senses) == 1:
                sense = (
                    replace(senses[0], ranks=True) if words[0] in ("most", "least") else senses[0]
                )
                return length * self._apply(sense, degree or comparative, denied)
            if not denied and self._label(" ".join(words[:length])):
                return length
        return 0

    def _apply(self, sense: Sense, degree: int, denied: bool) -> bool:
        name, parameters = sense.descriptor, self.found.parameters
        if name == "size" and not (self.catalogue.values[name] > 0).any():
            return False
        ends: tuple[float, float] | None = sense.low, sense.high
        if degree and self.document and not sense.ranks:
            ends = None if denied else self._beyond(sense, degree, self.document)
        elif degree or sense.ranks:
            ends = (-math.inf, math.inf) if sense.side and not denied else None
        elif denied:
            ends = {1: (-math.inf, sense.low), -1: (sense.high, math.inf)}.get(sense.side)
        if ends is None:
            return False
        self._set([f"min.{name}", f"max.{name}"], ends)
        if sense.side and (sense.ranks or "by" not in parameters):
            upward = sense.side * (degree or 1) * (-1 if denied else 1) > 0
            parameters |= {"by": name, "order": "desc" if upward else "asc"}
        return True

    def _beyond(self, sense: Sense, degree: int, document: Document) -> tuple[float, float] | None:
        if (value := values_of(document)[sense.descriptor].value) is None:
            return None
        bounds = DESCRIPTORS[sense.descriptor].bounds
        margin, middle = (
            MARGIN * (bounds[-1] - bounds[0]) / (len(bounds) - 1),
            (sense.low + sense.high) / 2,
        )
        if not sense.side:
            reach = max(abs(value - middle) - margin, margin)
            return (middle - reach, middle + reach) if degree > 0 else None
        way = 1 if sense.side * degree > 0 else -1
        if (room := (way * (self.catalogue.ordered(sense.descriptor) - value)).max(initial=0)) > 0:
            margin = min(margin, max(room / 2, 0.01))  # Near the end of a scale, less is left.
        return (value + margin, math.inf) if way > 0 else (-math.inf, value - margin)

    def _label(self, phrase: str) -> bool:
        """A whole value of one label, perhaps after the label's name."""
        found = list(self._values(phrase)) if phrase and phrase not in FILLERS else []
        if len(found) != 1 or tokens(phrase) in SENSES or found[0][0] in self.found.parameters:
            return False
        self.found.parameters |= dict(found)
        return True

    def _values(self, phrase: str) -> Iterator[tuple[str, str]]:
        for name, column in self.catalogue.labels.items():
            for value in {phrase, phrase.removeprefix(f"{folded(name)} ")}:
                if (text := column.by_folded.get(value)) and (
                    value != phrase or column.numbers is None
                ):
                    yield f"is.{name}", text

    def _lone(self, word: str, named: set[str]) -> None:
        """A word of no vocabulary is looked for in names and transcriptions, if any has it."""
        own = tokens(word)[0]
        if (
            own in FILLERS
            or (own == "leans" and self.found.parameters.get("by") == "slant")
            or any(own in phrase.split() for phrase, name in NAMES.items() if name in named)
        ):
            return
        spoken = any(own in phrase for phrase in SENSES) or own in {
            *COMPARATIVES,
            *DENIALS,
            *DEGREES,
            "like",
            "before",
            "after",
        }
        if (
            not spoken
            and len(word) > 2
            and not word.isdecimal()
            and self.catalogue.having(word).any()
        ):
            self.find(word)
        else:
            self.found.unknown.append(word.replace("_", " "))

    def _set(self, keys: list[str], ends: Sequence[float]) -> None:
        for key, end, tighter in zip(keys, ends, (max, min), strict=True):
            if math.isfinite(end):
                self.found.parameters[key] = (
                    f"{round(tighter(end, float(self.found.parameters.get(key, end))), 2):.15g}"
                )
