import pytest


@pytest.fixture
def collection(imported, box_of_hands):
    """Three pages by each of W, X, Y and a stranger. Only w0, x0 and y0 are labelled."""
    return imported(box_of_hands).collection
