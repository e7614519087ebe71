"""Options that several commands take."""

from argparse import ArgumentParser
from pathlib import Path


def add_import_options(parser: ArgumentParser) -> None:
    parser.add_argument("--collection", metavar="NAME", help="by default, the folder's name")
    parser.add_argument(
        "--labels", type=Path, metavar="TABLE", help="CSV or XLSX: file, writer and any metadata"
    )
    add_dpi_option(parser)


def add_dpi_option(parser: ArgumentParser) -> None:
    parser.add_argument("--dpi", type=float, help="the scans' resolution, whatever the files say")
