import gzip
import tracemalloc

import pytest

from pca_workbench.notes import Refusal
from pca_workbench.reading import Limits, ReadOptions, read_table
from tests.reading import files
from tests.reading.files import csv, rows, xlsx

WORKBOOK = xlsx({"data": rows(written=float)})
PARQUET = files.parquet(files.known_columns())
NOT_TABLES = {
    "empty": (b"", "empty"),
    "blank": (b"\n \n,,\n", "empty"),
    "pdf": (b"%PDF-1.7\n1 0 obj", "PDF"),
    "png": (b"\x89PNG\r\n\x1a\n", "image"),
    "cut gzip": (gzip.compress(csv(rows()), mtime=0)[:-40], "cut off"),
    "packed twice": (gzip.compress(files.zipped({"a.csv": csv(rows())})), "packed twice"),
    "empty zip": (files.zipped({}), "empty"),
    "document": (files.zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "document"),
    "html": (b"<html><table><tr><td>1", "web page"),
    "cut json": (b'[{"a": 1, "b": 2}, {"a"', "cut off"),
    "json without records": (b'{"a": 1, "b": 2}', "no list of records"),
    "saved analysis": (b'{\n "format": "pca-workbench-analysis",', "saved analysis.*data file"),
    "cut spss": (b"$FL2@(#) IBM SPSS", "SPSS file is damaged"),
    "sparse arff": (b"@relation r\n@attribute a real\n@data\n{0 1}\n", "sparse"),
    "binary": (bytes(range(256)) * 20, "not (readable )?text"),
    "cut workbook": (WORKBOOK[:2000], "cut off"),
    "cut parquet": (PARQUET[:-100], "cut off"),
    "header alone": (b"a,b,c\n", "no rows"),
    "header with digits alone": (b"athlete,100m,jump\n", "no rows"),
    "rows in one cell": (b'"a,b,c"\n"1.5,2.5,3"\n"4,5.5,6"\n', "whole row in one cell"),
    "endless line": (b"1 " * 6_000_000, "limit of 100,000 columns"),
    "far too wide": ((b"1," * 500_000 + b"\n") * 2, "500,001 columns"),
    "words": (b"a\nx\nz\n", "no column of numbers"),
    "sheet of words": (xlsx({"about": [["a"], ["x"], ["y"]]}), "“about” has no column of num"),
}


@pytest.mark.parametrize("kind", NOT_TABLES)
def test_what_is_no_table_gets_a_sentence(kind):
    file, words = NOT_TABLES[kind]
    with pytest.raises(Refusal, match=words):
        read_table(file)


def test_a_missing_file_is_refused_without_its_path(tmp_path):
    with pytest.raises(Refusal, match="could not be opened") as refusal:
        read_table(tmp_path / "gone.csv")
    assert str(tmp_path) not in str(refusal.value)


@pytest.mark.parametrize(
    "option",
    [
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"separator": "::"},
        {"decimal": "x"},
        {"header_row": 99},
        {"header_row": -1},
    ],
)
def test_a_wrong_option_is_named(option):
    with pytest.raises(Refusal, match=str(*option.values())):
        read_table(csv(rows()), ReadOptions(**option))


@pytest.mark.parametrize("file", [csv(rows()), WORKBOOK, PARQUET], ids=["csv", "xlsx", "parquet"])
@pytest.mark.parametrize(
    ("limits", "words"),
    [
        (Limits(max_cells=100), "MAX_CELLS"),
        (Limits(max_columns=4), "MAX_COLUMNS"),
        (Limits(memory_bytes=1000), "not enough free memory now"),
    ],
)
def test_each_limit_is_named(file, limits, words):
    with pytest.raises(Refusal, match=words):
        read_table(file, limits=limits)


def test_a_table_at_the_limits_is_read():
    assert read_table(csv(rows()), limits=Limits(max_cells=150, max_columns=5)).n_rows == 30


def test_too_many_cells_are_refused_before_their_memory_is_taken():
    file = b"a,b,c,d\n" + b"1,2,3,5\n" * 2_000_000
    tracemalloc.start()
    with pytest.raises(Refusal, match="2,000,000 rows by 4 columns"):
        read_table(file, limits=Limits(max_cells=1_000_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 32_000_000  # half of the matrix


def test_unpacked_size():
    workbook = files.zipped({"xl/workbook.xml": " " * 3_000_000})
    parquet = files.parquet({"a": ["x" * 3_000_000], "b": [1]})
    text = b"1,2\n" * 800_000
    for file in (workbook, parquet, gzip.compress(text), files.zipped({"a.csv": text})):
        with pytest.raises(Refusal, match="MAX_UNPACKED_MB"):
            read_table(file, limits=Limits(max_unpacked_mb=2))


def test_limits_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("PCA_WORKBENCH_MAX_FILE_MB", "1")
    with pytest.raises(Refusal, match="limit of 1 MB"):
        read_table(b"1,2\n" * 300_000)
    monkeypatch.setenv("PCA_WORKBENCH_MAX_CELLS", "many")
    with pytest.raises(Refusal, match="PCA_WORKBENCH_MAX_CELLS is set to “many”"):
        Limits.from_environment()


@pytest.mark.parametrize("file", [csv(rows()), WORKBOOK], ids=["csv", "xlsx"])
def test_the_memory_budget_holds_outside_the_dashboard(file, monkeypatch):
    monkeypatch.setenv("PCA_WORKBENCH_MEMORY_MB", "10")
    with pytest.raises(Refusal, match="not enough free memory"):
        read_table(file)
