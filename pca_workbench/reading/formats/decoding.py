"""A text file as chunks of UTF-8 that end where a row ends."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from pca_workbench.notes import Refusal
from pca_workbench.reading.file_types import Source, open_source

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("gb18030", "big5hkscs", "cp932", "cp949"),
)
_SCAN_BYTES = 1 << 18  # small enough to stay in the processor's cache
_TELLING_BYTES = 20_000
_NUMBERS = re.compile(rb"(?<![\x80-\xff])[0-9.,;]+")
_LONGEST_CELL_LINES = 200


@dataclass(frozen=True)
class Survey:
    lines: int
    longest_line: int  # in bytes, rounded down to whole blocks
    telling: bytes  # the part of the file that shows its encoding


def survey(source: Source) -> Survey:
    """One quick pass, so that the size is known before any memory is taken."""
    lines, telling, unended = 0, b"", False
    longest = run = 0
    with open_source(source) as file:
        start = file.read(4096)
        file.seek(0)
        while block := file.read(_SCAN_BYTES):
            if len(telling) < _TELLING_BYTES and not block.isascii():
                # Digits would drown the few letters that tell code pages apart.
                block += file.readline(_SCAN_BYTES)
                telling += b"".join(line for line in block.splitlines(True) if not line.isascii())
            ends = count_byte(block, "\n") or count_byte(block, "\r")
            lines, run = lines + ends, 0 if ends else run + len(block)
            longest = max(longest, run)
            unended = block[-1] not in b"\r\n"
    is_wide = start.count(0) > len(start) / 10
    return Survey(
        lines + unended, longest, start if is_wide else _NUMBERS.sub(b" ", telling[:_SCAN_BYTES])
    )


def detect_encoding(telling: bytes) -> str:
    import chardet

    encoding = chardet.detect(telling, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise Refusal(
            "This file is not text, a workbook or Parquet; save the table as CSV or xlsx."
        )
    return encoding


def count_byte(chunk: bytes, byte: str) -> int:
    """Like `bytes.count`, but faster, and other threads run meanwhile."""
    if byte.encode() not in chunk:
        return 0
    codes = np.frombuffer(chunk, dtype=np.uint8)
    return sum(
        int(np.count_nonzero(codes[start : start + _SCAN_BYTES] == ord(byte)))
        for start in range(0, len(codes), _SCAN_BYTES)
    )


def chunks(source: Source, encoding: str, size: int) -> Iterator[bytes]:
    """Whole rows, about `size` bytes at a time. Lines end in LF or CR LF."""
    held = b""
    for index, piece in enumerate(_whole_lines(source, encoding, size)):
        piece = held + _with_line_feeds(piece if index else piece.removeprefix(codecs.BOM_UTF8))
        end = _last_row_end(piece)
        held = piece[end:]
        if end:
            yield piece[:end]
    if held:
        yield held


def _whole_lines(source: Source, encoding: str, size: int) -> Iterator[bytes]:
    """Pieces of UTF-8 that end at a line end."""
    is_utf8 = _codec(encoding).name.startswith("utf-8")
    decoder = _codec(encoding).incrementaldecoder("replace")
    held: list[bytes] = []
    with open_source(source) as file:
        while piece := file.read(_to_line_feed(file, size)):
            if not is_utf8:
                piece = decoder.decode(piece).encode(errors="replace")
            end = (piece.rfind(b"\n") + 1) or (piece.rfind(b"\r", 0, -1) + 1)
            if end:
                yield b"".join([*held, piece[:end]])
                held.clear()
            if end < len(piece):
                held.append(piece[end:])
    if rest := b"".join([*held, decoder.decode(b"", final=True).encode()]):
        yield rest + b"\n"


def _to_line_feed(file: BinaryIO, size: int) -> int:
    """How much to read to end on a line feed, which spares copying a piece to cut it."""
    start = file.tell()
    file.seek(start + size)
    ahead = len(file.readline(size))
    file.seek(start)
    return size + ahead


def _codec(encoding: str) -> codecs.CodecInfo:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding)
    except (LookupError, ValueError):
        raise Refusal(f"“{encoding}” is not an encoding; pick one such as utf-8.") from None


def _with_line_feeds(piece: bytes) -> bytes:
    if b"\r" not in piece:
        return piece
    codes = np.frombuffer(piece, dtype=np.uint8)
    if codes[-1] != 13 and (codes[np.flatnonzero(codes == 13) + 1] == 10).all():
        return piece
    return piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _last_row_end(piece: bytes) -> int:
    """Where the last line outside quotes ends. A quote left open for long is an inch mark."""
    quotes, end = count_byte(piece, '"'), len(piece)
    for _ in range(_LONGEST_CELL_LINES):
        if quotes % 2 == 0:
            return end
        start = piece.rfind(b"\n", 0, end - 1) + 1
        quotes -= piece.count(b'"', start, end)
        end = start
    return len(piece)
