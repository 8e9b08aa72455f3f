import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.notes import Refusal
from pca_workbench.reading import ReadOptions, join_annotations, read_frame, read_table
from tests.reading.files import (
    MEASURED,
    assert_is_known_table,
    assert_same,
    known_columns,
    note,
    values,
)

KNOWN = pd.DataFrame(known_columns())


def through_parquet(frame):
    file = io.BytesIO()
    frame.to_parquet(file)
    return read_table(file.getvalue())


@pytest.mark.parametrize(
    "frame",
    [
        KNOWN,
        KNOWN.set_index("name"),
        KNOWN.astype(object),
        KNOWN.astype(str),
        KNOWN.convert_dtypes(),
        KNOWN.convert_dtypes(dtype_backend="pyarrow"),
        KNOWN.astype({"kind": "category", "score": pd.SparseDtype(float)}),
        pl.DataFrame(known_columns()),
        pl.LazyFrame(known_columns()).cast({"kind": pl.Categorical}),
    ],
)
def test_every_kind_of_frame_gives_the_same_table(frame):
    table = read_frame(frame)
    assert_is_known_table(table)
    assert table.notes == ()


def test_a_messy_frame_means_what_its_file_means():
    frame = KNOWN.astype({"height": object}).assign(
        share=[f"{n}%" for n in range(30)],
        ok=[True, False] * 15,
        day=pd.date_range("2024-01-01", periods=30),
        month=pd.period_range("2020-01", periods=30, freq="M"),
        code=[f"{n:03}" for n in range(30)],
    )
    frame.loc[4, "height"], frame.loc[7, "weight"], frame.loc[9, "kind"] = "broken", np.inf, None
    before = frame.copy()
    as_file = frame.assign(ok=["TRUE", "FALSE"] * 15).to_csv(index=False).encode()
    table = read_frame(frame)
    assert_same(table, read_table(as_file))
    assert table.notes == read_table(as_file).notes
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("read", [read_frame, through_parquet])
def test_an_index_of_numbers_labels_the_rows(read):
    shuffled = KNOWN[list(MEASURED)].sample(frac=1, random_state=1)
    table = read(shuffled)
    assert table.number_columns == MEASURED
    assert list(table.text["index"].cells()) == list(map(str, shuffled.index))
    assert suggested_roles(table)["index"].role == "label"


def test_a_stored_index_can_be_read_as_a_column():
    file = io.BytesIO()
    KNOWN[list(MEASURED)][::-2].set_axis(np.arange(15) ** 2).to_parquet(file)
    options = ReadOptions(**note(read_table(file.getvalue()), "pandas-index").fix.changes)
    assert read_table(file.getvalue(), options).number_columns == (*MEASURED, "column_4")


@pytest.mark.parametrize("read", [read_frame, through_parquet])
@pytest.mark.parametrize("zone", ["+05:30", "Europe/Paris"])
def test_times_show_as_on_the_local_clock(read, zone):
    times = pd.date_range("2024-01-31 09:15", periods=30, freq="h", tz=zone)
    column = read(KNOWN.assign(at=times)).text["at"]
    assert (column.cells()[0], column.is_date) == ("2024-01-31 09:15:00", True)


def test_no_row_of_a_frame_is_removed():
    frame = KNOWN.astype(object)
    frame.loc[3], frame.loc[12] = None, list(frame.columns)
    frame.loc[29] = ["Source: a survey of our own", None, None, None, None]
    table = read_frame(frame)
    assert table.n_rows == 30
    np.testing.assert_array_equal(table.numbers[13:29], values()[13:29])


def test_names_of_any_type_become_unique_text():
    frame = pd.DataFrame(values(), columns=[400.0, 400.5, 400.5])
    assert read_frame(frame).columns == ("400", "400.5", "400.5_2")
    frame.columns = pd.MultiIndex.from_tuples([("a", "x"), ("a", "y"), ("b", "")])
    assert read_frame(frame).columns == ("a x", "a y", "b")


def test_a_frame_can_be_turned_and_annotated_by_a_frame():
    turned = KNOWN.set_index("name")[list(MEASURED)].T
    table = read_frame(turned, ReadOptions(transpose=True))
    np.testing.assert_array_equal(table.numbers, values())
    joined = join_annotations(table, KNOWN.set_index("name")[["kind"]][::-1])
    assert list(joined.text["kind"].cells()) == list(KNOWN["kind"])


@pytest.mark.parametrize("wrong", [[1, 2], KNOWN[:0], pd.DataFrame(), pl.DataFrame({"a": [[1]]})])
def test_what_is_no_table_is_refused(wrong):
    with pytest.raises(Refusal):
        read_frame(wrong)


def test_a_declared_category_of_numbers_is_no_measurement():
    doses = [0, 2.5, 10] * 10
    for frame in (
        KNOWN.assign(dose=pd.Categorical(doses)),
        pl.DataFrame({"dose": [f"{dose:g}" for dose in doses]}).cast(pl.Categorical),
    ):
        assert list(read_frame(frame).text["dose"].levels) == ["0", "2.5", "10"]


@pytest.mark.parametrize("read", [read_frame, through_parquet])
def test_a_panel_keeps_its_years(read):
    index = pd.MultiIndex.from_product([[7, 12, 30], range(2000, 2010)], names=["firm", "Year"])
    table = read(KNOWN[list(MEASURED)].set_axis(index))
    assert list(table.text["firm"].levels) == ["7", "12", "30"]
    assert table.number("Year")[:2].tolist() == [2000, 2001]
    assert suggested_roles(table)["Year"].role != "feature"
