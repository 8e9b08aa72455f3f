"""Bytes to text."""

import io
from typing import TextIO

from pca_workbench.notes import Refusal
from pca_workbench.reading.file_types import Source, open_source

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("gb18030", "big5hkscs", "cp932", "cp949"),
)


def detect_encoding(sample: bytes) -> str:
    import chardet

    encoding = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise Refusal("This file is not text or a known format; save the table as CSV or xlsx.")
    return encoding


def open_text(source: Source, encoding: str) -> TextIO:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise Refusal(f"“{encoding}” is not an encoding; pick one such as utf-8.") from None
    return io.TextIOWrapper(open_source(source), encoding, errors="replace")
