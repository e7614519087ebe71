"""The most that Rex accepts. Past these it refuses at once; `docs/importing.md` lists them."""

from rex.errors import InputError

MAX_PIXELS = 400_000_000  # in one page: a map sheet at 600 dpi
MAX_BYTES = 4 << 30  # in one file
MAX_PAGES = 5_000  # in one PDF or TIFF
MAX_FILES = 200_000  # in one import
MAX_ARCHIVE_BYTES = 100 << 30  # in one archive or upload, unpacked
MAX_EXPANSION = 2_000  # times an archive's packed size. Only blank bitmaps and ZIP bombs come near.
MAX_TABLE_BYTES = 100 << 20  # in one table of labels
MAX_COLUMNS = 200  # of metadata
MAX_NAME_LENGTH = 200  # characters in the name of a collection, a writer or a column
MAX_VALUE_LENGTH = 10_000  # characters in one cell of metadata
MAX_FILES_PER_REQUEST = 200  # Each is an open file, and macOS allows a process 256.
MAX_REQUEST_BYTES = 20 << 30  # in one HTTP request
MAX_PHOTO_BYTES = 40 << 20  # in one photo from a student
MAX_PHOTO_REQUEST_BYTES = 2 * MAX_PHOTO_BYTES  # in one request from someone who is not logged in
MIN_DPI = 10
MAX_DPI = 20_000

TOO_MANY_FILES = f"Send at most {MAX_FILES_PER_REQUEST} files to a request."


def check_dpi(dpi: float | None) -> None:
    """Raise `InputError` if a resolution, in dots per inch, is given and is out of range."""
    if dpi is not None and not MIN_DPI <= dpi <= MAX_DPI:
        raise InputError(f"The resolution must be from {MIN_DPI:,} to {MAX_DPI:,} dpi.")
