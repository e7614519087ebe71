"""Small synthetic pages."""

from functools import cache

from rex.synthetic import Style, draw_page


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
