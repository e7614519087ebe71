"""Turn a question in words into the parameters of an ordinary query.

The parser works by rules. What it does not understand is reported, and never guessed.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from corpus.catalogue.catalogue import Catalogue
from corpus.catalogue.query import UNLIMITED, Range
from corpus.catalogue.word_index import folded
from corpus.documents.measurements import values_of
from corpus.models import Document
from corpus.search.query_ranges import RANGE_PATTERNS
from corpus.search.query_terms import (
    COMPARATIVES,
    DEGREES,
    DESCRIPTOR_NAMES,
    NEGATIONS,
    SENSES,
    STOP_WORDS,
    Sense,
    is_query_term,
    tokens,
)
from rex.descriptors import DESCRIPTORS

MAX_QUESTION_LENGTH = 500  # characters
MAX_PHRASE_WORDS = 8
MIN_SEARCHED_LETTERS = 3  # A shorter word would be found within too many others.
MAX_NON_YEAR = 99  # A number up to this is not taken for a year unless the date is named.
# "Rounder than this page" means rounder by this share of the step between two of the scale's words.
MARGIN_SHARE = 0.25
MIN_MARGIN = 0.01  # in the descriptor's unit, since limits are written with two decimals


@dataclass
class ParsedQuestion:
    """The parameters that a question asks for, and its words that were not understood."""

    parameters: dict[str, str] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)


class _Quantity(NamedTuple):
    """A descriptor or a numeric label: the words that name it, and the keys of its limits."""

    phrase: str
    low_key: str
    high_key: str


def parse_question(
    question: str, catalogue: Catalogue, document: Document | None = None
) -> ParsedQuestion:
    """Parse a question such as "very round, before 1500". "This page" refers to `document`."""
    parser = _Parser(catalogue, document)
    text = question[:MAX_QUESTION_LENGTH].replace("−", "-")
    for quotation in re.findall('["“„]([^"“”]+)["”“]', text):
        parser.add_search_words(quotation)
    for clause in _clauses(text):
        parser.read_clause(clause)
    return ParsedQuestion(parser.parameters, parser.unknown)


def _clauses(text: str) -> list[str]:
    """Split a question into clauses, in lower case and without its quotations."""
    text = folded(re.sub('["“„][^"“”]*["”“]', ",", text))
    # This "and" joins the ends of a range, and not two clauses.
    text = re.sub(r"(between \S+) and ", r"\1 & ", text)
    text = re.sub(r"n['’]t\b|\b(anything|all|everything) but\b", " not", text)
    # "Left-handed" and "right margin" become one word each, so that they are not read as a slant.
    text = re.sub(r"\b(left|right)[- ](handed|handers?|hand|margins?)\b", r"\1_\2", text)
    clauses = re.split(r"[,;?!]|\.\s|\.$|\band\b|\bbut\b", text)
    return [" ".join(clause.split()) for clause in clauses]


class _Parser:
    """Collect the parameters and the unknown words of one question, a clause at a time."""

    def __init__(self, catalogue: Catalogue, document: Document | None) -> None:
        self.catalogue = catalogue
        self.document = document
        self.parameters: dict[str, str] = {}
        self.unknown: list[str] = []

    def add_search_words(self, words: str) -> None:
        """Require these words in a document's name, labels or transcription."""
        self.parameters["q"] = f"{self.parameters.get('q', '')} {words}".strip()

    def read_clause(self, clause: str) -> None:
        # Filters only narrow a search, so neither side of an "or" can be applied.
        if re.search(r"\b(or|nor)\b", clause):
            self.unknown += clause.split()
            return
        like_this = re.search(r"(like|similar to) (this|it)\b", clause)
        if self.document and like_this:
            self.parameters["document"] = str(self.document.pk)
            clause = clause.replace(like_this[0], "")
        elif re.search(r"\b(like|similar to) \S*\d", clause):
            # This names another page, which the person should open and ask from.
            self.unknown += clause.split()
            return
        if not self._read_label(clause):
            remainder = self._read_ranges(clause)
            self._read_words(remainder.replace("-", " ").split())

    def _read_words(self, words: list[str]) -> None:
        """Read the longest known phrase at each position, or else a single word."""
        padded = f" {' '.join(words)} "
        mentioned = {name for phrase, name in DESCRIPTOR_NAMES.items() if f" {phrase} " in padded}
        while words:
            negated = words[0] in NEGATIONS and len(words) > 1
            phrase_words = words[1:] if negated else words
            if length := self._read_phrase(phrase_words, mentioned, negated):
                words = phrase_words[length:]
            elif negated:
                self.unknown += words
                return
            else:
                self._read_single_word(words[0], mentioned)
                words = words[1:]

    def _read_ranges(self, clause: str) -> str:
        """Apply the numeric ranges in a clause, and return the clause without them."""
        quantity = self._quantity_in(clause)
        if quantity is None or not NEGATIONS.isdisjoint(clause.split()):
            return clause
        is_implied_date = not quantity.phrase
        counts_years = is_implied_date or re.search("date|year|age", quantity.phrase)
        step = 1 if counts_years else 0
        for pattern, ends_of in RANGE_PATTERNS:
            match = pattern.search(clause)
            if not match:
                continue
            numbers = [float(number) for number in match.groups()]
            is_century = "c" in match[0]
            if is_implied_date and min(numbers) <= MAX_NON_YEAR and not is_century:
                continue
            low, high = ends_of(step, *numbers)
            is_left_slant = quantity.phrase == "slant" and re.search(r"\bleft\b", clause)
            if is_left_slant and "-" not in match[0]:
                low, high = -high, -low
            self._narrow(quantity.low_key, quantity.high_key, (low, high))
            clause = clause.replace(match[0], " ")
            if quantity.phrase:
                clause = clause.replace(quantity.phrase, " ", 1)
        return clause

    def _quantity_in(self, clause: str) -> _Quantity | None:
        """Find what a range in the clause refers to: the longest name in it, or else the date."""
        numeric_labels = [
            name for name, column in self.catalogue.labels.items() if column.numbers is not None
        ]
        quantities = [
            _Quantity(phrase, f"min.{name}", f"max.{name}")
            for phrase, name in DESCRIPTOR_NAMES.items()
        ]
        quantities += [
            _Quantity(folded(name), f"from.{name}", f"to.{name}") for name in numeric_labels
        ]
        mentioned = [
            quantity
            for quantity in quantities
            if re.search(rf"\b{re.escape(quantity.phrase)}\b", clause)
        ]
        if mentioned:
            return max(mentioned, key=lambda quantity: len(quantity.phrase))
        for name in numeric_labels:
            if re.search("date|year", name):
                return _Quantity("", f"from.{name}", f"to.{name}")
        return None

    def _read_phrase(self, words: list[str], mentioned: set[str], negated: bool) -> int:
        """Apply the longest phrase that begins the words. Return its length, or 0 for none.

        A phrase with several senses, such as "wide", takes that of a `mentioned` descriptor.
        """
        # "Most" is no degree where it is part of a known phrase, as in "most cramped".
        begins_known_phrase = tokens(" ".join(words[:2])) in SENSES
        degree = 0 if begins_known_phrase else DEGREES.get(words[0], 0)
        start = 1 if degree else 0
        for length in range(min(len(words), MAX_PHRASE_WORDS), 0, -1):
            phrase = tokens(" ".join(words[start:length]))
            is_comparative = len(phrase) == 1 and phrase[0] in COMPARATIVES
            if is_comparative:
                phrase = (COMPARATIVES[phrase[0]],)
            senses = _senses_of(phrase)
            senses = [sense for sense in senses if sense.descriptor in mentioned] or senses
            if len(senses) == 1:
                sense = senses[0]
                if words[0] in ("most", "least"):
                    sense = replace(sense, is_superlative=True)
                if is_comparative and not degree:
                    degree = 1
                return length if self._apply_sense(sense, degree, negated) else 0
            if not negated and self._read_label(" ".join(words[:length])):
                return length
        return 0

    def _apply_sense(self, sense: Sense, degree: int, negated: bool) -> bool:
        """Filter and rank by a sense, and return whether that was possible.

        `degree` is 1 for "more", -1 for "less" and 0 for neither.
        """
        name = sense.descriptor
        if name == "size" and not (self.catalogue.values[name] > 0).any():
            return False  # No document has a resolution, and so none has a size.
        ends = self._range_of(sense, degree, negated)
        if ends is None:
            return False
        self._narrow(f"min.{name}", f"max.{name}", ends)
        if sense.side and (sense.is_superlative or "by" not in self.parameters):
            direction = sense.side * (degree or 1)
            if negated:
                direction = -direction
            self.parameters["by"] = name
            self.parameters["order"] = "desc" if direction > 0 else "asc"
        return True

    def _range_of(self, sense: Sense, degree: int, negated: bool) -> Range | None:
        """Find the values that a sense asks for, or None if they are not one range."""
        if degree and self.document and not sense.is_superlative:
            return None if negated else self._range_relative_to(self.document, sense, degree)
        if degree or sense.is_superlative:  # This only ranks.
            return UNLIMITED if sense.side and not negated else None
        if not negated:
            return sense.low, sense.high
        if sense.side > 0:
            return -math.inf, sense.low
        if sense.side < 0:
            return sense.high, math.inf
        return None

    def _range_relative_to(self, document: Document, sense: Sense, degree: int) -> Range | None:
        """Find the values that have more or less of a quality than the document has."""
        value = values_of(document)[sense.descriptor].value
        if value is None:
            return None
        bounds = DESCRIPTORS[sense.descriptor].bounds
        margin = MARGIN_SHARE * (bounds[-1] - bounds[0]) / (len(bounds) - 1)
        if not sense.side:  # "More upright" is nearer to the middle, and "less" is two ranges.
            middle = (sense.low + sense.high) / 2
            radius = max(abs(value - middle) - margin, margin)
            return (middle - radius, middle + radius) if degree > 0 else None
        direction = sense.side * degree
        distances = direction * (self.catalogue.ordered(sense.descriptor) - value)
        headroom = distances.max(initial=0)
        if headroom > 0:  # Near the end of the collection's values, a full margin would leave none.
            margin = min(margin, max(headroom / 2, MIN_MARGIN))
        return (value + margin, math.inf) if direction > 0 else (-math.inf, value - margin)

    def _read_label(self, phrase: str) -> bool:
        """Filter by a label if the phrase is a whole value of exactly one, and return whether."""
        if not phrase or phrase in STOP_WORDS or tokens(phrase) in SENSES:
            return False
        filters = list(self._label_filters(phrase))
        if len(filters) != 1:
            return False
        key, value = filters[0]
        if key in self.parameters:
            return False
        self.parameters[key] = value
        return True

    def _label_filters(self, phrase: str) -> Iterator[tuple[str, str]]:
        """Yield each filter that the phrase could mean, as a key and a value.

        The label's name may come before its value, and has to if the label is numeric.
        """
        for name, column in self.catalogue.labels.items():
            for spelling in {phrase, phrase.removeprefix(f"{folded(name)} ")}:
                value = column.by_folded.get(spelling)
                follows_name = spelling != phrase
                if value and (follows_name or column.numbers is None):
                    yield f"is.{name}", value

    def _read_single_word(self, word: str, mentioned: set[str]) -> None:
        """Skip a word that adds nothing, search for one that a document has, or report it."""
        token = tokens(word)[0]
        repeats_slant = token == "leans" and self.parameters.get("by") == "slant"
        names_descriptor = any(
            token in phrase.split()
            for phrase, name in DESCRIPTOR_NAMES.items()
            if name in mentioned
        )
        if token in STOP_WORDS or repeats_slant or names_descriptor:
            return
        is_searchable = (
            len(word) >= MIN_SEARCHED_LETTERS and not word.isdecimal() and not is_query_term(token)
        )
        if is_searchable and self.catalogue.contains(word).any():
            self.add_search_words(word)
        else:
            self.unknown.append(word.replace("_", " "))

    def _narrow(self, low_key: str, high_key: str, ends: Range) -> None:
        """Set the finite ends of a range, unless tighter ones are set already."""
        low, high = ends
        for key, end, tighter_of in ((low_key, low, max), (high_key, high, min)):
            if math.isfinite(end):
                limit = tighter_of(end, float(self.parameters.get(key, end)))
                self.parameters[key] = f"{round(limit, 2):.15g}"


def _senses_of(phrase: tuple[str, ...]) -> list[Sense]:
    """Look a phrase up. "To" and "the" may occur within it, as in "leans to the left"."""
    skipped = ("to", "the")
    if phrase and phrase[-1] in skipped:
        return []
    return SENSES.get(tuple(token for token in phrase if token not in skipped), [])
