"""A file or pasted bytes, and what kind of content it is."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from pca_workbench.notes import Refusal

Source = Path | bytes
Format = Literal["text", "workbook", "parquet"]

_AS_CSV = "export the table as CSV or Excel"
_UNPACK = "unpack it and open the table inside"
_NOT_TABLES = (
    (rb"%PDF", "a PDF", "export the table from its source as CSV or Excel, or paste it"),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|....ftyp",
        "an image or video",
        "use the CSV or Excel file that holds the numbers",
    ),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "compressed", _UNPACK),
    (rb"\$FL[23]@", "an SPSS file", _AS_CSV),
    (rb"<stata_dta>", "a Stata file", _AS_CSV),
    (rb"SQLite format", "a database", _AS_CSV),
    (rb"\x89HDF|MATLAB \d\.\d MAT|\x93NUMPY|ARROW1|RD[XA]\d\n", "a binary data file", _AS_CSV),
    (rb"\{\\rtf", "a word-processor document", "copy the table and paste it"),
    (
        rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table|head|meta)",
        "a web page or XML",
        "open it in a spreadsheet program and save it as CSV or xlsx",
    ),
    (rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[', "JSON", _AS_CSV),
)


def open_source(source: Source) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


@contextmanager
def library_errors(sentence: str) -> Iterator[None]:
    """Refuse a file on which a format's library fails, in whichever way it does."""
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except BaseException as error:
        # A panic in a Rust library is no `Exception`.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise Refusal(sentence) from error


def size_of(source: Source) -> int:
    return source.stat().st_size if isinstance(source, Path) else len(source)


def format_of(source: Source) -> Format:
    with open_source(source) as file:
        start = file.read(512)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if start.startswith(b"PAR1") and not start[4:5].isalnum() and start[4:5] not in b",;\t| _":
        return "parquet"
    for signature, kind, advice in _NOT_TABLES:
        if re.match(signature, start, re.DOTALL):
            raise Refusal(f"This file is {kind}, not a table that can be read; {advice}.")
    return "text"
