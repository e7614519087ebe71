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
from rex.writers.embedding.codebook import EMBEDDING_LENGTH
from rex.writers.embedding.handprint import RECORD

WRITERS = 100
LINES = 22  # to a writer
LABELLED_LINES = 3  # of those
DOCUMENTS = 100_000  # that a query searches


def time_embedding() -> list[rex.Handprint]:
    """Time a decoded page to its embedding, on one core. Rex's time includes finding the ink."""
    pages = [np.array(draw_page(random_style(writer), 60, 14, writer)) for writer in range(20)]
    centres = rootsift.codebook(pages[:3])
    handprints = [rex.embed(page) for page in pages]
    peer_seconds = seconds(lambda: [rootsift.embed(page, centres) for page in pages], 1)
    rex_seconds = seconds(lambda: [rex.embed(page) for page in pages], 3)
    print(
        f"embedding: {1000 * rex_seconds / len(pages):.0f} ms a page, "
        f"{peer_seconds / rex_seconds:.1f} times as fast as RootSIFT + VLAD"
    )
    return handprints


def perturbed(handprints: list[rex.Handprint]) -> Iterator[rex.Handprint]:
    """Yield `DOCUMENTS` noisy copies of a few handprints."""
    random = np.random.default_rng(0)
    for number in range(DOCUMENTS):
        record = np.frombuffer(handprints[number % len(handprints)].data, RECORD).copy()
        record["vector"] = record["vector"] // 2 + random.integers(
            -20, 21, EMBEDDING_LENGTH, np.int8
        )
        record["landmarks"] += random.random(record["landmarks"].shape, np.float32) * 3
        yield rex.Handprint(record.tobytes())


def time_queries(handprints: list[rex.Handprint]) -> None:
    hands = rex.Hands(perturbed(handprints))
    print(f"placing {DOCUMENTS:,} documents, once: {seconds(lambda: hands.embeddings, 1):.1f} s")
    product_seconds = seconds(lambda: hands.embeddings @ hands.embeddings[5], 21)
    for name, query in (("a document", 5), ("an upload", handprints[0])):
        query_seconds = seconds(partial(hands.similar, query, 24), 21)
        print(
            f"query by {name}: {1000 * query_seconds:.1f} ms, "
            f"x{query_seconds / product_seconds:.2f} a matrix-vector product"
        )


def time_commands(scratch: Path) -> None:
    folder = scratch / "lines"
    folder.mkdir()
    labels = "file,writer\n"
    for number in range(WRITERS * LINES):
        writer, line = divmod(number, LINES)
        draw_page(random_style(writer), 60, 1, number).save(folder / f"{number}.png")
        if line < LABELLED_LINES:
            labels += f"{number}.png,{writer}\n"
    (folder / "labels.csv").write_text(labels)
    import_seconds = run_rex(scratch / "data", "import", folder).seconds
    for verb in ("identify", "hands", "similar"):
        verb_seconds = run_rex(scratch / "data", verb, "lines").seconds
        print(f"rex {verb}: {verb_seconds:.1f} s, x{verb_seconds / import_seconds:.2f} the import")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with threadpool_limits(1), tempfile.TemporaryDirectory() as scratch_folder:
        time_queries(time_embedding())
        time_commands(Path(scratch_folder))
