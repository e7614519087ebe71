"""Options that several commands take."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.importing.start import import_source
from corpus.models import Import

IMPORT_OPTIONS = ("collection", "labels", "leaves", "zones", "dpi")


def add_import_options(parser: ArgumentParser) -> None:
    parser.add_argument("--collection", metavar="NAME", help="by default, the folder's name")
    parser.add_argument(
        "--labels", type=Path, metavar="TABLE", help="CSV or XLSX: file, writer and any metadata"
    )
    parser.add_argument("--leaves", default="", help="of a IIIF manifest, such as 1-20,33r-35v")
    parser.add_argument("--zones", default="", help="of ALTO or PAGE files to measure, or all")
    add_dpi_option(parser)


def start_import(source: str, options: dict[str, Any]) -> Import:
    """Start to import a path or an address, with the parsed `IMPORT_OPTIONS`."""
    zones = [zone.strip() for zone in options["zones"].split(",") if zone.strip()]
    return import_source(
        source,
        name=options["collection"],
        labels=options["labels"],
        leaves=options["leaves"],
        zones=zones,
        dpi=options["dpi"],
    )


def add_dpi_option(parser: ArgumentParser) -> None:
    parser.add_argument("--dpi", type=float, help="the scans' resolution, whatever the files say")
