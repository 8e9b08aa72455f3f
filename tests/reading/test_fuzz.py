"""Seeded damage to files of every format yields only sound tables or clear refusals."""

import gzip
import io
import json
import os
import random

import numpy as np
import pandas as pd
import pytest

from pca_workbench.notes import Refusal
from pca_workbench.reading import SEPARATORS, ReadOptions, join_annotations, read_table
from tests.reading import files
from tests.reading.files import assert_same, csv, rows

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "50"))
CELLS = [
    *("", "", " ", "NA", "-", "---", "a", "b c", "Total", "kg", "é", "北京", "\0", "#", "sep=;"),
    *(
        "0",
        "1",
        "2",
        "007",
        "2020",
        "1.5",
        "1,5",
        "1,234",
        "1.234",
        "1e308",
        "-inf",
        "5%",
        "9" * 20,
    ),
    *('"', '"a', '"a,\nb"', "2024-01-31", "Note: x"),
]
SPLICES = [b"\n", b"\r", b'"', b",", b";", b"\t", b" ", b"\0", b"\xff", b"\xef\xbb\xbf", b"\n\n"]


def scribbled(chance):
    width = chance.randint(1, 6)
    return [
        chance.choices(CELLS, k=width if chance.random() < 0.8 else chance.randint(0, 8))
        for _ in range(chance.choice([1, 2, 3, 5, 9, 40]))
    ]


def edited(chance):
    cells = rows(chance.choice([1, 3, 40]))
    for _ in range(chance.randint(1, 6)):
        row = chance.choice(cells)
        row[chance.randrange(len(row))] = chance.choice(CELLS)
    return cells


def damaged(file, chance):
    file = bytearray(file)
    for _ in range(chance.choice([0, 1, 1, 5])):
        at = chance.randint(0, len(file))
        splice = chance.choice([*SPLICES, chance.randbytes(1), b""])
        file[at : at + chance.choice([0, 1, 1, 1, 50])] = splice
    return bytes(file)


def text_file(chance):
    cells = chance.choice([scribbled, edited])(chance)
    end = chance.choice(["\n", "\n", "\r\n", "\r"])
    encoding = chance.choice(["utf-8", "utf-8", "utf-16", "gbk"])
    return damaged(csv(cells, chance.choice(list(SEPARATORS)), end, encoding), chance)


def binary_file(chance):
    cells = chance.choice([scribbled, edited])(chance)
    match chance.randrange(4):
        case 0:
            return damaged(files.xlsx({"data": cells}), chance)
        case 1:
            return damaged(files.xls(cells), chance)
        case 2:
            return damaged(files.ods(cells), chance)
    return damaged(files.parquet(files.known_columns(chance.choice([0, 1, 20]))), chance)


def other_file(chance):
    cells = chance.choice([scribbled, edited])(chance)
    frame = pd.DataFrame(files.known_columns(chance.choice([1, 20])))
    match chance.randrange(5):
        case 0:
            return damaged(gzip.compress(csv(cells), mtime=0), chance)
        case 1:
            return damaged(files.zipped({"a.csv": csv(cells), "b.csv": csv(rows(3))}), chance)
        case 2:
            records = [{str(key): cell for key, cell in enumerate(row)} for row in cells]
            return damaged(json.dumps(records).encode(), chance)
        case 3:
            header = "".join(f"@attribute {name} real\n" for name in files.NAMES)
            return damaged(f"@relation r\n{header}@data\n".encode() + csv(cells), chance)
    stata = io.BytesIO()
    frame.astype({"kind": "category"}).to_stata(stata, time_stamp=pd.Timestamp("2020"))
    return damaged(stata.getvalue(), chance)


def check(file, chance):
    """Whether the file gave a table."""
    options = ReadOptions(
        header_row=chance.choice([None, None, None, None, 0, 2]), transpose=chance.random() < 0.25
    )
    try:
        table = read_table(file, options)
    except Refusal as refusal:
        assert str(refusal).endswith(".") and ";" in str(refusal)
        return False
    assert sorted(table.columns) == sorted({*table.number_columns, *table.text})
    assert table.numbers.shape == (table.n_rows, len(table.number_columns))
    assert table.n_rows and table.numbers.flags.f_contiguous
    assert not np.isinf(table.numbers).any()
    assert all(len(column.cells()) == table.n_rows for column in table.text.values())
    assert all(0 <= row < table.n_rows for row in table.set_aside)
    assert_same(read_table(file, table.assumed), table)
    if chance.random() < 0.2:
        try:
            assert join_annotations(table, file).n_rows == table.n_rows
        except Refusal as refusal:
            assert str(refusal).endswith(".")
    return True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("make", "chunked"),
    [(text_file, False), (text_file, True), (binary_file, False), (other_file, False)],
)
def test_only_tables_or_refusals(make, chunked, request):
    if chunked:
        request.getfixturevalue("small_chunks")
    tables = 0
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        try:
            tables += check(make(chance), chance)
        except BaseException as error:
            error.add_note(f"seed {seed}")
            raise
    assert ROUNDS / 5 < tables < ROUNDS
