"""A synthetic collection to try Rex on."""

from collections.abc import Iterator
from pathlib import Path

from corpus.importing.sources import Source

NAME = "Synthetic demo"
WRITERS = 16
PAGES = 3  # to a writer
DPI = 240


def draw(into: Path) -> Iterator[Source]:
    from rex.parallel import in_parallel
    from rex.synthetic import draw_page, random_style

    def page(number: int) -> tuple[Source, str]:
        writer, sheet = divmod(number, PAGES)
        style, name = random_style(writer), f"synthetic-{writer + 1:02}-{sheet + 1}.png"
        draw_page(style, 44, 7, number + 1).save(into / name, dpi=(DPI, DPI), compress_level=1)
        script = "joined" if style.joined else "unjoined"
        return Source(name, into / name), f"{name},synthetic {writer + 1:02},{script}\n"

    into.mkdir(parents=True)
    rows = "file,writer,script\n"
    for source, row in in_parallel(page, range(WRITERS * PAGES)):
        rows += row
        yield source
    (into / "labels.csv").write_text(rows)
    yield Source("labels.csv", into / "labels.csv")
