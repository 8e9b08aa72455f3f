import io

import numpy as np
import pandas as pd
import pytest

from pca_workbench.reading import read_table
from pca_workbench.reading.formats import delimited
from tests.reading.files import strays

ROWS, WIDTH = 30, 2_100


@pytest.fixture(scope="module")
def frame():
    values = np.random.default_rng(0).normal(size=(ROWS, WIDTH)).round(3)
    values[[3, 20, 29], [0, 700, WIDTH - 1]] = np.nan
    frame = pd.DataFrame(values).add_prefix("gene")
    frame.insert(0, "sample", [f'lot "{i}"' for i in range(ROWS)])
    return frame.assign(site=["hill", None, "shore"] * 10)


@pytest.fixture(autouse=True)
def several_chunks(monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 150_000)


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"na_rep": "NA", "lineterminator": "\r\n"},
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "quoting": 1},
        {"decimal": ","},
    ],
)
def test_a_very_wide_file_reads_as_written(frame, style):
    table = read_table(frame.to_csv(index=False, **style).encode())
    np.testing.assert_array_equal(table.numbers, frame.iloc[:, 1:-1])
    assert table.text["sample"].cells().tolist() == frame["sample"].tolist()
    assert table.text["site"].cells()[:3].tolist() == ["hill", None, "shore"]


def test_odd_rows_and_cells_in_a_very_wide_file(frame):
    odd = frame.astype({"gene5": object})
    odd.loc[17, "gene5"], odd.loc[24, "sample"] = "oops", "a, b"
    lines = odd.to_csv(index=False).splitlines(keepends=True)
    table = read_table("".join([*lines[:15], "\n", *lines[15:]]).encode())
    expected = pd.read_csv(io.StringIO("".join(lines)), na_values=["oops"])
    np.testing.assert_allclose(table.numbers, expected.iloc[:, 1:-1])
    assert table.text["sample"].cells()[24] == "a, b"
    assert strays(table) == {"gene5": {17: "oops"}}


@pytest.mark.parametrize("quoting", [0, 1])
def test_thousands_of_text_columns_among_numbers(frame, quoting):
    words = np.random.default_rng(1).choice(["AA", "AG", "NA", " GG", "GG", ""], (ROWS, WIDTH))
    mixed = pd.DataFrame(words).add_prefix("marker")
    mixed.insert(900, "gene1", frame["gene1"])
    mixed.insert(0, "gene0", frame["gene0"])
    table = read_table(mixed.to_csv(index=False, quoting=quoting).encode())
    np.testing.assert_array_equal(table.numbers, frame[["gene0", "gene1"]])
    read = np.column_stack([column.cells() for column in table.text.values()])
    np.testing.assert_array_equal(read, np.where(words == "", None, np.char.strip(words)))
