"""Small synthetic pages."""

from dataclasses import replace
from functools import cache

import numpy as np

import rex
from rex.synthetic import Style, draw_page, random_style


@cache
def _cached_page(seed, columns, lines, style):
    return draw_page(style, columns, lines, seed)


def page(seed=1, columns=30, lines=4, **style):
    """Return a page as a PIL image that the caller may change. `style` has fields of `Style`."""
    return _cached_page(seed, columns, lines, Style(**{"size": 20} | style)).copy()


def save_pages(folder, *names):
    """Save a different page under each name, leaning ever further right. Return the folder."""
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        page(number + 1, slant=-20 + 10 * number % 60).save(folder / name)
    return folder


def by_writer(writer, sheet, lines=4, **changes):
    """Return a page in one of the demo's synthetic hands."""
    return draw_page(replace(random_style(writer), **changes), 40, lines, 1 + 50 * writer + sheet)


@cache
def handprints(writers, sheets, lines=4):
    """Return the handprints of synthetic pages, with each writer's sheets in a row."""
    return [
        rex.embed(np.array(by_writer(writer, sheet, lines)), published=True)
        for writer in range(writers)
        for sheet in range(sheets)
    ]
