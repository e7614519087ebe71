import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skimage import measure

from rex.ink.components import find_components
from rex.ink.contours import trace
from rex.ink.threshold import Marks


@given(arrays(bool, st.tuples(st.integers(1, 20), st.integers(1, 20)), fill=st.nothing()))
def test_components_and_contours_agree_with_scikit_image(ink):
    mask = np.pad(ink, 1).astype(np.uint8)
    cells = np.full((6, 6), 128, np.uint8)
    marks = Marks(255 - 255 * mask, mask, cells, cells, cells, 0)
    components = find_components(marks)
    regions = measure.regionprops(measure.label(mask))
    boxes = zip(components.top, components.left, components.bottom, components.right, strict=True)
    assert list(boxes) == [region.bbox for region in regions]
    assert components.area.tolist() == [region.area for region in regions]
    curves = trace(marks, components, np.ones(len(components), bool)).spans
    assert len(curves) == sum(2 - region.euler_number for region in regions)
