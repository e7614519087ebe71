"""A slider's update in the lab, against the instrument alone on the same sample."""

from functools import partial

import django
from threadpoolctl import threadpool_limits

from benchmarks.running import seconds
from rex.lab.shapes import shape_named
from rex.readings import profile_of
from rex.site.cli import configure

REPEATS = 51


def main() -> None:
    configure()
    django.setup()
    from corpus.classes.lab import run_experiment

    with threadpool_limits(1):
        for shape in ("writing", "circles", "strokes"):
            alone = seconds(partial(profile_of, shape_named(shape).points), REPEATS)
            update = seconds(
                partial(run_experiment, {"shape": shape, "rotate": "20"}, None), REPEATS
            )
            print(f"{shape}: {1000 * update:.1f} ms, x{update / alone:.2f} the instrument")


if __name__ == "__main__":
    main()
