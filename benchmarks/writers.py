"""Embedding against RootSIFT + VLAD, identifying against importing, and a query among 100,000."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

import rex
from benchmarks import rootsift
from benchmarks.running import run_rex, seconds
from rex.synthetic import draw_page, random_style
from rex.writers.handprint import RECORD
from rex.writers.vocabulary import LENGTH

WRITERS, LINES = 100, 22
MANY = 100_000


def embedding() -> list[rex.Handprint]:
    """From a decoded page to its vector, on one core. Rex's time includes finding the ink."""
    pages = [np.array(draw_page(random_style(hand), 60, 14, hand)) for hand in range(20)]
    centres, handprints = rootsift.codebook(pages[:3]), [rex.embed(page) for page in pages]
    peer = seconds(lambda: [rootsift.embed(page, centres) for page in pages], 1) / len(pages)
    own = seconds(lambda: [rex.embed(page) for page in pages], 3) / len(pages)
    print(
        f"embedding: {1000 * own:.0f} ms a page, {peer / own:.1f} times as fast as RootSIFT + VLAD"
    )
    return handprints


def query(handprints: list[rex.Handprint]) -> None:
    def varied() -> Iterator[rex.Handprint]:
        random = np.random.default_rng(0)
        for number in range(MANY):
            record = np.frombuffer(handprints[number % len(handprints)].data, RECORD).copy()
            record["vector"] = record["vector"] // 2 + random.integers(-20, 21, LENGTH, np.int8)
            record["landmarks"] += random.random(record["landmarks"].shape, np.float32) * 3
            yield rex.Handprint(record.tobytes())

    hands = rex.Hands(varied())
    print(f"placing {MANY:,} documents, once: {seconds(lambda: hands.places, 1):.1f} s")
    bare = seconds(lambda: hands.places @ hands.places[5], 21)
    for name, asked in (("a document", 5), ("an upload", handprints[0])):
        own = seconds(partial(hands.similar, asked, 24), 21)
        print(f"query by {name}: {1000 * own:.1f} ms, x{own / bare:.2f} a matrix-vector product")


def identification(scratch: Path) -> None:
    (lines := scratch / "lines").mkdir()
    rows = "file,writer\n"
    for number in range(WRITERS * LINES):
        writer, line = divmod(number, LINES)
        draw_page(random_style(writer), 60, 1, number).save(lines / f"{number}.png")
        rows += f"{number}.png,{writer}\n" * (line < 3)
    (lines / "labels.csv").write_text(rows)
    importing = run_rex(scratch / "data", "import", lines).seconds
    for verb in ("identify", "hands", "similar"):
        took = run_rex(scratch / "data", verb, "lines").seconds
        print(f"rex {verb}: {took:.1f} s, x{took / importing:.2f} the import")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        query(embedding())
        identification(Path(folder))
