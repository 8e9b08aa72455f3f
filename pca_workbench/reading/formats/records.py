"""JSON: a list of records, one record a line, or an object of columns."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd

from pca_workbench.notes import Note, Refusal, remark, shortened
from pca_workbench.reading.file_types import Source, library_errors
from pca_workbench.reading.formats.decoding import open_text
from pca_workbench.reading.formats.frame import frame_columns
from pca_workbench.reading.formats.typed import TypedColumns
from pca_workbench.reading.guesses import KEYS_AS_ROWS
from pca_workbench.reading.table import ReadOptions

_NO_TABLE = "This JSON file holds no list of records; export the table as records, or as CSV."


def json_columns(source: Source, options: ReadOptions) -> TypedColumns:
    with library_errors("This JSON file is damaged or cut off; export it again, or as CSV."):
        with open_text(source, "utf-8-sig") as file:
            text = file.read().strip()
        content, end = json.JSONDecoder().raw_decode(text)
        if end < len(text):
            content = [json.loads(line) for line in text.split("\n") if line.strip()]
    with library_errors(_NO_TABLE):
        frame, notes = _frame(content, options)
    return frame_columns(frame, notes)


def _frame(content: Any, options: ReadOptions) -> tuple[pd.DataFrame, list[Note]]:
    if _are_records(content):
        return pd.json_normalize(content), []
    if not isinstance(content, dict):
        raise Refusal(_NO_TABLE)
    if lists := [key for key, value in content.items() if _are_records(value)]:
        key = max(lists, key=lambda key: len(content[key]))
        text = f"Read the records under “{shortened(key)}”, and left out the rest of the file."
        notes = [remark("json-records", text)] if len(content) > 1 else []
        return pd.json_normalize(content[key]), notes
    if {"columns", "data"} <= content.keys():
        return pd.DataFrame(content["data"], content.get("index"), content["columns"]), []
    frame, notes = pd.DataFrame(content), []
    if all(isinstance(value, dict) for value in content.values()):
        frame, notes = _either_way(content, frame, options)
    # JSON's keys are strings, also where they only count the rows.
    counts_rows = list(frame.index) == list(map(str, range(len(frame))))
    return frame.reset_index(drop=True) if counts_rows else frame, notes


def _either_way(
    content: dict[str, Any], by_column: pd.DataFrame, options: ReadOptions
) -> tuple[pd.DataFrame, list[Note]]:
    """An object of objects has its rows outside or inside. With no evidence, rows are more."""
    signs = (
        _shown_by_keys(by_column),
        _shown_by_types(content, by_column),
        _shown_by_scales(by_column),
    )
    shown = next((sign for sign in signs if sign is not None), None)
    guess, answer = KEYS_AS_ROWS, KEYS_AS_ROWS.answer(options)
    is_likely = len(content) > len(by_column) if shown is None else shown
    if is_likely if answer is None else answer:
        text = "Read each of the file's keys as a row, and the keys within it as the columns."
        by_row = pd.DataFrame.from_dict(content, orient="index")
        return by_row, [guess.taken(options, text, sure=shown is not None or _is_tall(by_row))]
    if answer is None and shown is None and not _is_tall(by_column):
        text = "Read each of the file's keys as a column, and the keys within it as the rows."
        return by_column, [guess.offered(options, text)]
    return by_column, []


def _is_tall(frame: pd.DataFrame) -> bool:
    return len(frame) >= 3 * frame.shape[1]


def _shown_by_keys(by_column: pd.DataFrame) -> bool | None:
    """pandas numbers its rows from 0, and writes their dates as long numbers."""

    def are_rows(keys: pd.Index) -> bool:
        is_dated = all(re.fullmatch(r"\d{12,}|\d{4}-\d\d-\d\d.*", key) for key in keys)
        return is_dated or list(keys) == list(map(str, range(len(keys))))

    outer, inner = are_rows(by_column.columns), are_rows(by_column.index)
    return outer if outer != inner else None


def _shown_by_types(content: dict[str, Any], by_column: pd.DataFrame) -> bool | None:
    """A column has a name, and values of one type."""
    kinds = {
        frozenset(isinstance(v, str) for v in cells.values() if v) for cells in content.values()
    }
    if all(map(str.isdecimal, by_column.index)) or frozenset({True}) in kinds:
        return False
    return True if frozenset({True, False}) in kinds else None


def _shown_by_scales(by_column: pd.DataFrame) -> bool | None:
    """Measurements of different things differ in size far more than the rows do."""
    sizes = by_column.iloc[:200, :200].select_dtypes("number").astype(float).abs()
    sizes = np.log10(sizes.where((sizes > 0) & np.isfinite(sizes)))
    outer, inner = sizes.mean(axis=0).std(), sizes.mean(axis=1).std()
    is_clear = max(outer, inner) > max(0.3, 4 * min(outer, inner))
    return bool(inner > outer) if is_clear else None


def _are_records(content: Any) -> bool:
    return isinstance(content, list) and set(map(type, content)) == {dict}
