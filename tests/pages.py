"""Small synthetic pages."""

from dataclasses import replace
from functools import cache

import numpy as np

import rex
from rex.synthetic import Style, draw_page, random_style


@cache
def _drawn(seed, columns, lines, style):
    return draw_page(style, columns, lines, seed)


def page(seed=1, columns=30, lines=4, **style):
    return _drawn(seed, columns, lines, Style(**{"size": 20} | style)).copy()


def save_pages(folder, *names):
    """A different page under each name, leaning ever further right."""
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        page(number + 1, slant=-20 + 10 * number % 60).save(folder / name)
    return folder


def by_writer(writer, sheet, lines=4, **changes):
    """A page in one of the demo's synthetic hands."""
    return draw_page(replace(random_style(writer), **changes), 40, lines, 1 + 50 * writer + sheet)


@cache
def handprints(writers, sheets, lines=4):
    """Writer by writer."""
    pages = (
        by_writer(writer, sheet, lines) for writer in range(writers) for sheet in range(sheets)
    )
    return [rex.embed(np.array(own), published=True) for own in pages]
