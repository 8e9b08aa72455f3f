"""analysis.json: the settings, the view and the fitted model, without any row."""

import codecs
import hashlib
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from pydantic_core import from_json

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.new_rows import Reference, reference
from pca_workbench.analysis.source import Source
from pca_workbench.exports import format_1
from pca_workbench.exports.json_tree import Fault, json_pieces, revived
from pca_workbench.exports.saved_checks import check
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal, shortened
from pca_workbench.reading import Limits, Table

FORMAT = "pca-workbench-analysis"
VERSION = 2
FOREIGN = "This is not a saved analysis; use the analysis.json that PCA Workbench wrote."
PARTS_A_COLUMN = 12  # names and lists, of which no analysis has more
BYTES_A_BYTE, BYTES_A_VALUE, BYTES_A_PART = 3, 48, 100  # of memory, while JSON is parsed


@dataclass(frozen=True)
class Data:
    """What the analysis was fitted on."""

    name: str
    fingerprint: str
    annotations: str | None = None  # the name of the file that was joined to it
    example: str | None = None  # its key, where the data is built in
    descriptions: tuple[str, ...] = ()  # its group, label and supplementary columns


@dataclass(frozen=True, eq=False)
class Saved:
    format: str
    version: int  # of the file; an older one has been upgraded
    data: Data
    view: View
    reference: Reference

    def was_fitted_on(self, table: Table) -> bool:
        inputs = self.reference.model.inputs
        present = set(inputs) <= set(table.columns)
        return present and fingerprint(table, inputs) == self.data.fingerprint


def fingerprint(table: Table, inputs: tuple[str, ...]) -> str:
    """Changes with any cell of these columns, and with the order of the rows."""
    digest = hashlib.sha256()
    for name in inputs:
        if text := table.text.get(name):
            digest.update("\0".join(text.levels).encode(errors="replace"))
            digest.update(text.codes.astype("<i4").data)
        else:
            cells = table.number(name)
            digest.update(np.where(np.isnan(cells), np.nan, cells).astype("<f8", copy=False).data)
    return digest.hexdigest()


def write_analysis(result: Result, view: View, source: Source, stream: BinaryIO) -> None:
    fit = result.fit
    data = Data(
        source.name,
        fingerprint(fit.table, fit.inputs),
        source.annotations.name if source.annotations else None,
        source.data if isinstance(source.data, str) else None,
        (*fit.columns("label"), *fit.columns("group"), *fit.columns("supplementary")),
    )
    unsearched = replace(view, find="")  # a search holds a row's label
    for piece in json_pieces(Saved(FORMAT, VERSION, data, unsearched, reference(result))):
        stream.write(piece.encode(errors="replace"))
    stream.write(b"\n")


def is_analysis(path: Path) -> bool:
    """Whether a file says that it is a saved analysis, and not a table."""
    with path.open("rb") as file:
        head = file.read(200).removeprefix(codecs.BOM_UTF8)
    return head.lstrip().startswith(b"{") and f'"{FORMAT}"'.encode() in head


def memory_to_open(path: Path) -> int:
    """In bytes. Refuses, without parsing it, a file that is too large to be an analysis."""
    limits, size = Limits.from_environment(), path.stat().st_size
    limits.check_file(size)
    values = parts = 0
    with path.open("rb") as file:
        for block in iter(partial(file.read, 1 << 20), b""):
            values += block.count(b",")
            parts += block.count(b'"') // 2 + block.count(b"[") + block.count(b"{")
            if parts > PARTS_A_COLUMN * max(limits.max_columns, Limits.max_columns):
                raise _unreadable(path, "it holds more names and lists than any analysis")
    return BYTES_A_BYTE * size + BYTES_A_VALUE * values + BYTES_A_PART * parts


def load_analysis(path: Path) -> Saved:
    Limits.from_environment().check_memory(memory_to_open(path))
    try:
        document = _in_this_format(_parsed(path))
        saved = revived(Saved, document)
        check(saved.reference, saved.view)
    except Fault as fault:
        raise _damaged(str(fault).removeprefix("reference.")) from None
    if saved.version == 1:
        return replace(saved, reference=format_1.read_as_then(saved.reference))
    return saved


def _parsed(path: Path) -> Any:
    try:
        return from_json(path.read_bytes().removeprefix(codecs.BOM_UTF8), cache_strings=False)
    except ValueError as error:
        raise _unreadable(path, str(error)) from None


def _in_this_format(document: Any) -> dict[str, Any]:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refusal(FOREIGN)
    if type(version := document.get("version")) is not int or version < 1:
        raise Fault("should be a whole number above 0", "version")
    if version > VERSION:
        raise Refusal(
            f"The analysis was saved by a newer PCA Workbench (format version "
            f"{shortened(str(version))}, and this one reads up to {VERSION}); upgrade to open it."
        )
    return format_1.upgraded(document) if version == 1 else document


def _unreadable(path: Path, detail: str) -> Refusal:
    return _damaged(detail) if is_analysis(path) else Refusal(FOREIGN)


def _damaged(detail: str) -> Refusal:
    return Refusal(f"The saved analysis is damaged ({shortened(detail, 160)}); save it again.")
