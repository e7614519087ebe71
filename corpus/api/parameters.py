"""The parameters that several parts of the API share, and their place in its reference."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from corpus.catalogue.query import Query

MAX_ID = 2**62  # safely within the database's 64-bit integers
FILTERS = [
    OpenApiParameter("q", description="Words to find in file names and labels."),
    OpenApiParameter("min.slant", float, description="`min.` or `max.`, and any descriptor."),
    OpenApiParameter("is.writer", description="`is.` and any label; `(none)` finds the blanks."),
    OpenApiParameter("from.age", float, description="`from.` or `to.`, and a label of numbers."),
]


def parse_query(request: Request) -> Query:
    """Read the filters and the ranking from a request's address."""
    return Query.parse(request.query_params.dict())
