from hypothesis import given
from hypothesis import strategies as st

from corpus.iiif.sizes import WANTED, image_address

SIDES = st.integers(500, 30_000)
LIMITS = st.fixed_dictionaries(
    {}, optional={"maxWidth": SIDES, "maxHeight": SIDES, "maxArea": st.integers(10**6, 10**8)}
)


@given(SIDES, SIDES, LIMITS, st.booleans())
def test_the_size_asked_for_is_the_largest_that_is_wanted_and_allowed(width, height, limits, third):
    info = {"type": "ImageService3"} | limits if third else {"profile": ["level1", limits]}
    size = image_address("s", info | {"width": width, "height": height}).split("/")[2]
    across = width if size == ("max" if third else "full") else int(size.removesuffix(","))

    def fits(across):
        down = across * height / width
        return (
            across <= min(width, WANTED, limits.get("maxWidth", width))
            and down <= min(WANTED, limits.get("maxHeight", limits.get("maxWidth", height)))
            and across * down <= limits.get("maxArea", width * height)
        )

    assert (fits(across), fits(across + 2)) == (True, False)
