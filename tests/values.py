"""Strategies for property tests."""

from hypothesis import strategies as st

KEYS = st.sampled_from(
    ["id", "@id", "items", "canvases", "images", "body", "service", "label", "value", "en"]
)
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
