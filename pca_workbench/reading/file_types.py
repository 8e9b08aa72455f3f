"""A file or pasted bytes, and what kind of content it is."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from pca_workbench.notes import Refusal

Source = Path | bytes
Format = Literal[
    "text", "workbook", "parquet", "zip", "gzip", "bz2", "lzma",
    "sav", "por", "dta", "sas7bdat", "xport", "arff", "json",
]  # fmt: skip

_START_BYTES = 1 << 16  # an ARFF file may open with pages of comments
_TEXT_START = rb"(?:\xef\xbb\xbf)?\s*"
_SIGNATURES: dict[Format, bytes] = {
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[^\w,;\t| ]",
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY",
    "lzma": rb"\xfd7zXZ",
    "sav": rb"\$FL[23]@",
    "por": rb"(?s).{40}ASCII SPSS PORT FILE",
    "dta": rb"<stata_dta>|[h-s][\x01\x02]\x01",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "arff": _TEXT_START + rb"(?:%[^\n]*+\s*+)*+(?i:@relation)\s",
    "json": _TEXT_START + rb'(?:\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[',
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_AS_CSV = "export the table as CSV or Excel"
_UNPACK = "unpack it and open the table inside"
_NOT_TABLES = (
    (rb"%PDF", "a PDF", "export the table from its source as CSV or Excel, or paste it"),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|....ftyp",
        "an image or video",
        "use the CSV or Excel file that holds the numbers",
    ),
    (rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]", "an archive", _UNPACK),
    (rb"SQLite format", "a database", _AS_CSV),
    (rb"\x89HDF|MATLAB \d\.\d MAT|\x93NUMPY|ARROW1|RD[XA]\d\n", "a binary data file", _AS_CSV),
    (rb"\{\\rtf", "a word-processor document", "copy the table and paste it"),
    (
        rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table|head|meta)",
        "a web page or XML",
        "open it in a spreadsheet program and save it as CSV or xlsx",
    ),
    (
        _TEXT_START + rb'\{\s*"format"\s*:\s*"pca-workbench-analysis"',
        "a saved analysis",
        "choose the data file that it was made from (on the command line, this one goes after "
        "--settings)",
    ),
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
        start = file.read(_START_BYTES)
    for signature, kind, advice in _NOT_TABLES:
        if re.match(signature, start, re.DOTALL):
            raise Refusal(f"This file is {kind}, not a table that can be read; {advice}.")
    return next((kind for kind, mark in _SIGNATURES.items() if re.match(mark, start)), "text")


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not _WORKBOOK_PARTS.isdisjoint(map(str.lower, archive.namelist()))
