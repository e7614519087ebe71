import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.iiif.sizes import PREFERRED_SIDE, image_address

SIDES = st.integers(500, 30_000)
LIMITS = st.fixed_dictionaries(
    {}, optional={"maxWidth": SIDES, "maxHeight": SIDES, "maxArea": st.integers(10**6, 10**8)}
)


@given(SIDES, SIDES, LIMITS, st.booleans())
def test_the_size_asked_for_is_the_largest_that_is_wanted_and_allowed(
    width, height, limits, is_version_3
):
    info = {"type": "ImageService3", **limits} if is_version_3 else {"profile": ["level1", limits]}
    size = image_address("s", info | {"width": width, "height": height}).split("/")[2]
    full_size = "max" if is_version_3 else "full"
    asked_width = width if size == full_size else int(size.removesuffix(","))

    def fits(new_width):
        new_height = new_width * height / width
        return (
            new_width <= min(width, PREFERRED_SIDE, limits.get("maxWidth", width))
            and new_height
            <= min(PREFERRED_SIDE, limits.get("maxHeight", limits.get("maxWidth", height)))
            and new_width * new_height <= limits.get("maxArea", width * height)
        )

    assert fits(asked_width)
    assert not fits(asked_width + 2)


VERSION_3 = {"@context": "http://iiif.io/api/image/3/context.json", "width": 6000, "height": 8000}
SIZES = [{"width": 750, "height": 1000}, {"width": 3000, "height": 4000}]


@pytest.mark.parametrize(
    ("info", "size"),
    [
        (VERSION_3 | {"profile": "level1"}, "2400,"),
        (VERSION_3 | {"profile": "level1", "maxWidth": 2000}, "1500,"),
        (VERSION_3 | {"profile": "level2", "maxArea": 3_000_000}, "1500,"),
        (VERSION_3 | {"profile": "level0", "sizes": SIZES}, "3000,4000"),
        (VERSION_3 | {"profile": "level0"}, "max"),
        ({"width": 900, "height": 1200, "profile": ["level2.json"]}, "full"),
        ({"width": 6000, "height": 8000, "profile": ["level1.json", {"maxWidth": 1000}]}, "750,"),
    ],
)
def test_a_service_is_asked_for_a_size_that_it_offers(info, size):
    assert image_address("s", info) == f"s/full/{size}/0/default.jpg"
