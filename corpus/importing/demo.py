"""Draw a synthetic collection to try Rex on."""

from collections.abc import Iterator
from pathlib import Path

from corpus.importing.sources import Source

COLLECTION_NAME = "Synthetic demo"
WRITER_COUNT = 16
PAGES_PER_WRITER = 3
DPI = 240


def draw(folder: Path) -> Iterator[Source]:
    """Draw the pages into a new folder. Yield each of them, and then their table of labels."""
    from rex.parallel import in_parallel
    from rex.synthetic import draw_page, random_style

    def draw_numbered_page(number: int) -> tuple[Source, str]:
        """Return the page and its row of the table."""
        writer, sheet = divmod(number, PAGES_PER_WRITER)
        style = random_style(writer)
        name = f"synthetic-{writer + 1:02}-{sheet + 1}.png"
        image = draw_page(style, columns=44, lines=7, seed=number + 1)
        image.save(folder / name, dpi=(DPI, DPI), compress_level=1)
        script = "joined" if style.joined else "unjoined"
        return Source(name, folder / name), f"{name},synthetic {writer + 1:02},{script}\n"

    folder.mkdir(parents=True)
    table = "file,writer,script\n"
    for source, row in in_parallel(draw_numbered_page, range(WRITER_COUNT * PAGES_PER_WRITER)):
        table += row
        yield source
    (folder / "labels.csv").write_text(table)
    yield Source("labels.csv", folder / "labels.csv")
