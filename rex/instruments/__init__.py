"""Instruments turn ink into distributions, which are kept apart for each patch of the page.

Lengths are in sizes (see `rex.ink.scale`), or in the units of the contours' standard frame, of
which a size has `rex.ink.find.UNITS_PER_SIZE`.
"""
