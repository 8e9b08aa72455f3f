"""JSON: a list of records, one record a line, or an object of columns."""

import json
from typing import Any

import pandas as pd

from pca_workbench.notes import Note, Refusal, remark, shortened
from pca_workbench.reading.file_types import Source, library_errors
from pca_workbench.reading.formats.decoding import open_text
from pca_workbench.reading.formats.frame import frame_columns
from pca_workbench.reading.formats.typed import TypedColumns

_NO_TABLE = "This JSON file holds no list of records; export the table as records, or as CSV."


def json_columns(source: Source) -> TypedColumns:
    with library_errors("This JSON file is damaged or cut off; export it again, or as CSV."):
        with open_text(source, "utf-8-sig") as file:
            text = file.read().strip()
        content, end = json.JSONDecoder().raw_decode(text)
        if end < len(text):
            content = [json.loads(line) for line in text.split("\n") if line.strip()]
    with library_errors(_NO_TABLE):
        frame, notes = _frame(content)
    return frame_columns(frame, notes)


def _frame(content: Any) -> tuple[pd.DataFrame, list[Note]]:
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
    frame = pd.DataFrame(content)
    if _holds_rows_by_key(content, frame):
        text = "Read each of the file's keys as a row, and the keys within it as the columns."
        frame, notes = (
            pd.DataFrame.from_dict(content, orient="index"),
            [remark("json-records", text)],
        )
    else:
        notes = []
    # JSON's keys are strings, also where they only count the rows.
    counts_rows = list(frame.index) == list(map(str, range(len(frame))))
    return frame.reset_index(drop=True) if counts_rows else frame, notes


def _holds_rows_by_key(content: dict[str, Any], by_column: pd.DataFrame) -> bool:
    """An object of objects can go either way. A column has one type and a name; rows are more."""
    if not all(isinstance(value, dict) for value in content.values()):
        return False
    kinds = {
        frozenset(isinstance(v, str) for v in cells.values() if v) for cells in content.values()
    }
    if all(map(str.isdecimal, by_column.index)) or frozenset({True}) in kinds:
        return False
    return frozenset({True, False}) in kinds or len(content) > len(by_column)


def _are_records(content: Any) -> bool:
    return isinstance(content, list) and set(map(type, content)) == {dict}
