"""The most that Rex accepts. Past these it refuses at once; `docs/importing.md` lists them."""

from rex.errors import InputError

MAX_PIXELS = 400_000_000  # to a page: a map sheet at 600 dpi
MAX_BYTES = 4 << 30  # to a file
MAX_PAGES = 5_000  # to a PDF or TIFF
MAX_FILES = 200_000  # to an import
MAX_ARCHIVE_BYTES = 100 << 30  # to an archive or an upload, unpacked
MAX_EXPANSION = 2_000  # times its packed size. Only blank bitmaps and ZIP bombs come near.
MAX_TABLE_BYTES = 100 << 20  # to a table of labels
MAX_COLUMNS = 200  # of metadata
MAX_NAME_LENGTH = 200  # characters in the name of a collection, a writer or a column
MAX_VALUE_LENGTH = 10_000  # characters in one cell of metadata
MAX_FILES_TO_A_REQUEST = 200  # Each is an open file, and macOS allows a process 256.
MAX_REQUEST_BYTES = 20 << 30
MAX_PHOTO_BYTES = 40 << 20  # from a student
DPI_RANGE = (10, 20_000)

TOO_MANY_FILES = f"Send at most {MAX_FILES_TO_A_REQUEST} files to a request."


def check_dpi(dpi: float | None) -> None:
    if dpi is not None and not DPI_RANGE[0] <= dpi <= DPI_RANGE[1]:
        raise InputError("The resolution must be from {:,} to {:,} dpi.".format(*DPI_RANGE))
