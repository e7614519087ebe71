"""The ways in which a question states a range of numbers, such as "before 1500" or "1480s"."""

import math
import re
from collections.abc import Callable

from corpus.catalogue.query import Range

_NUMBER = r"(-?\d+(?:\.\d+)?)°?"

# Each pattern is paired with a function that gives the range's ends. That takes the step between
# neighbouring values (1 for years, so that "before 1500" ends at 1499) and the matched numbers.
_PHRASES: list[tuple[str, Callable[..., Range]]] = [
    (
        rf"(?:between |from )?{_NUMBER} ?(?:&|to|-|–) ?{_NUMBER}",
        lambda step, first, second: (min(first, second), max(second, first)),
    ),
    (
        r"(\d\d?)(?:st|nd|rd|th)[- ]?(?:century|c\b\.?)",
        lambda step, century: (100 * century - 99, 100 * century),
    ),
    (r"(\d\d00)s", lambda step, year: (year, year + 99)),
    (r"(\d{3}0)s", lambda step, year: (year, year + 9)),
    (
        rf"(?:before|under|below|less than|<) ?{_NUMBER}",
        lambda step, limit: (-math.inf, limit - step),
    ),
    (
        rf"(?:after|over|above|more than|>) ?{_NUMBER}",
        lambda step, limit: (limit + step, math.inf),
    ),
    (rf"(?:until|up to|at most) {_NUMBER}", lambda step, limit: (-math.inf, limit)),
    (rf"(?:since|from|at least) {_NUMBER}", lambda step, limit: (limit, math.inf)),
    (r"(?:in )?(\d{3,4})", lambda step, year: (year, year)),
]

# They are tried in this order, and none matches within a longer word or number.
RANGE_PATTERNS = [
    (re.compile(rf"(?<![\w.]){pattern}(?![\w.])"), ends_of) for pattern, ends_of in _PHRASES
]
