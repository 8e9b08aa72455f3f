"""A text file, measured in one quick pass and then cut into chunks that end where a row ends."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_workbench.cancelling import checkpoint
from pca_workbench.reading.file_types import Source, open_source
from pca_workbench.reading.formats.decoding import open_text

_SCAN_BYTES = 1 << 18  # small enough to stay in the processor's cache
_TELLING_BYTES = 20_000
_LONGEST_CELL_LINES = 200
_TOP_BYTES = 4096  # blank lines up here are kept, since the header row is counted past them
_BLANK_LINES = re.compile(rb"\n[\0\r,;|\t ]*\n(?:[\0\r,;|\t \n]*\n)?")
_PROBES = 8


@dataclass(frozen=True)
class Survey:
    lines: int  # a run of blank ones may count as one
    longest_line: int  # in bytes, rounded down to whole blocks
    telling: bytes  # the header and the lines that are not plain ASCII, which show the encoding
    has_lone_returns: bool  # some lines end in CR alone


def survey(source: Source) -> Survey:
    """One quick pass, so that the size is known before any memory is taken."""
    lines = longest = run = 0
    telling, unended, lone_returns = b"", False, False
    with open_source(source) as file:
        header = file.readline(_TOP_BYTES)
        file.seek(0)
        while block := file.read(_SCAN_BYTES):
            if len(telling) < _TELLING_BYTES and not _is_plain(block):
                block += file.readline(_SCAN_BYTES)
                telling += b"".join(line for line in block.splitlines(True) if not _is_plain(line))
            block += file.read(block.endswith(b"\r"))
            lone_returns = lone_returns or _has_lone_return(block)
            block = _without_blank_runs(block, 0 if lines else _TOP_BYTES)
            ends = count_byte(block, "\n") or count_byte(block, "\r")
            lines, run = lines + ends, 0 if ends else run + len(block)
            longest = max(longest, run)
            unended = block[-1] not in b"\r\n"
    telling = header + telling if telling and _is_plain(header) else telling
    return Survey(lines + unended, longest, telling[:_TELLING_BYTES], lone_returns)


def _is_plain(text: bytes) -> bool:
    return text.isascii() and b"\0" not in text


def _has_lone_return(block: bytes) -> bool:
    if b"\r" not in block:
        return False
    codes = np.frombuffer(block, dtype=np.uint8)
    return block.endswith(b"\r") or bool(((codes[:-1] == 13) & (codes[1:] != 10)).any())


def count_byte(chunk: bytes, byte: str) -> int:
    """Like `bytes.count`, but faster, and other threads run meanwhile."""
    if byte.encode() not in chunk:
        return 0
    codes = np.frombuffer(chunk, dtype=np.uint8)
    return sum(
        int(np.count_nonzero(codes[start : start + _SCAN_BYTES] == ord(byte)))
        for start in range(0, len(codes), _SCAN_BYTES)
    )


def chunks(source: Source, encoding: str, found: Survey, sizes: Iterator[int]) -> Iterator[bytes]:
    """Whole rows in UTF-8, about so many characters at a time. Lines end in LF or CR LF."""
    is_ready = encoding in ("utf-8", "utf-8-sig") and not found.has_lone_returns
    pieces = _as_stored(source, sizes) if is_ready else _decoded(source, encoding, sizes)
    held = b""
    for index, piece in enumerate(pieces):
        checkpoint()
        piece = piece if index else piece.removeprefix(codecs.BOM_UTF8)
        piece += b"" if piece.endswith(b"\n") else b"\n"
        piece = held + _without_blank_runs(piece, 0 if index else _TOP_BYTES)
        end = _last_row_end(piece)
        held = piece[end:]
        if end:
            yield piece[:end]
    if held:
        yield held


def _decoded(source: Source, encoding: str, sizes: Iterator[int]) -> Iterator[bytes]:
    with open_text(source, encoding) as file:
        while text := file.read(next(sizes)) + file.readline():
            yield text.encode(errors="replace")


def _as_stored(source: Source, sizes: Iterator[int]) -> Iterator[bytes]:
    """Each piece is read up to a line's end, which spares copying it."""
    with open_source(source) as file:
        for size in sizes:
            start = file.tell()
            file.seek(start + size)
            size += len(file.readline())
            file.seek(start)
            if not (piece := file.read(size)):
                return
            yield piece


def _without_blank_runs(piece: bytes, start: int) -> bytes:
    """Where blank lines are much of the piece, one stands for each run of them."""
    step = (len(piece) - start) // _PROBES
    for probe in range(start, len(piece), step) if step > 0 else ():
        if (end := piece.find(b"\n", probe)) >= 0 and _BLANK_LINES.match(piece, end):
            blank = b"\r\n" if piece[end - 1] == ord("\r") else b"\n"
            return piece[:start] + _BLANK_LINES.sub(b"\n" + blank, piece[start:])
    return piece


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
