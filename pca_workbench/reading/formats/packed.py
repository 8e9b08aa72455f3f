"""Compressed files and zip archives, unpacked in memory."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

from pca_workbench.notes import Refusal
from pca_workbench.reading.file_types import Source, library_errors, open_source
from pca_workbench.reading.limits import MEGABYTE, Limits

COMPRESSIONS: dict[str, Any] = {"gzip": gzip, "bz2": bz2, "lzma": lzma}
_DAMAGED = "This file is damaged or cut off; save or download it again, or save it as CSV."


def decompressed(source: Source, kind: str, limits: Limits) -> bytes:
    with library_errors(_DAMAGED), open_source(source) as file:
        return _content(COMPRESSIONS[kind].open(file), limits)


@contextmanager
def open_archive(source: Source) -> Iterator[zipfile.ZipFile]:
    with library_errors(_DAMAGED), open_source(source) as file, zipfile.ZipFile(file) as archive:
        yield archive


def member_names(archive: zipfile.ZipFile) -> list[str]:
    """The files that someone put in, largest first: the data outweighs its description."""
    if "[Content_Types].xml" in archive.namelist():
        raise Refusal("This file is a document, not a workbook; copy its table and paste it.")
    members = [
        member
        for member in sorted(archive.infolist(), key=lambda member: -member.file_size)
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    if not members:
        raise Refusal("This zip archive is empty; check that the export finished.")
    return [member.filename for member in members]


def member(source: Source, name: str, limits: Limits) -> bytes:
    with open_archive(source) as archive:
        if archive.getinfo(name).flag_bits & 1:
            raise Refusal("This zip archive has a password; unpack it and open the table inside.")
        limits.check_unpacked(archive.getinfo(name).file_size)
        return _content(archive.open(name), limits)


def _content(stream: IO[bytes], limits: Limits) -> bytes:
    content = io.BytesIO()
    with stream:
        while piece := stream.read(MEGABYTE):
            content.write(piece)
            limits.check_unpacked(content.tell())
    return content.getvalue()
