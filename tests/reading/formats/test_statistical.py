import numpy as np
import pandas as pd
import pyreadstat
import pytest

from pca_workbench.reading import ReadOptions, read_table
from tests.reading.files import assert_is_known_table, codes, known_columns, note, values

KNOWN = pd.DataFrame(known_columns())
AGREEMENT = {1: "Disagree", 2: "Neutral", 3: "Agree", 9: "Don't know"}
SCALE = {1: "cold", 2: "mild", 3: "hot"}


@pytest.fixture
def written(tmp_path):
    def write(kind, frame, **how):
        getattr(pyreadstat, f"write_{kind}")(frame, tmp_path / "upload", **how)
        return tmp_path / "upload"

    return write


def reversed_guess(file, code):
    return read_table(file, ReadOptions(**note(read_table(file), code).fix.changes))


@pytest.mark.parametrize(
    ("kind", "how"),
    [("sav", {}), ("sav", {"compress": True}), ("dta", {}), ("dta", {"version": 8}), ("xport", {})],
)
def test_each_program_gives_the_same_table(written, kind, how):
    table = read_table(written(kind, KNOWN, **how))
    assert_is_known_table(table)
    assert table.notes == ()


def test_a_portable_spss_file(written):
    table = read_table(written("por", KNOWN))
    np.testing.assert_allclose(table.numbers, values())


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_labels_name_groups_but_leave_scales_and_measurements_as_numbers(written, kind):
    cycle = [1, 2, 3] * 10
    frame = pd.DataFrame(dict.fromkeys(["arm", "q", "t1", "t2", "t3"], cycle))
    frame["age"] = range(30)
    frame.loc[0, "q"] = 9
    labels = dict.fromkeys(["t1", "t2", "t3"], SCALE)
    labels |= {"arm": {1: "0", 2: "10", 3: "100"}, "q": AGREEMENT, "age": {0: "newborn"}}
    file = written(kind, frame, variable_value_labels=labels)
    table = read_table(file)
    assert list(table.text["arm"].cells()) == ["0", "10", "100"] * 10
    assert table.number_columns == ("q", "t1", "t2", "t3", "age")
    np.testing.assert_array_equal(table.number("q")[:3], [np.nan, 2, 3])
    assert codes(table) == ["declared-missing", "value-labels", "rating-codes"]
    assert reversed_guess(file, "value-labels").number("arm").tolist() == cycle
    assert list(reversed_guess(file, "rating-codes").text["t1"].levels) == ["cold", "mild", "hot"]


def test_declared_missing_values_are_gaps(written):
    frame = KNOWN.copy()
    frame.loc[1, "height"], frame.loc[[2, 3], "score"] = 170.5, [7.5, 8]
    ranges = {"height": [170.5], "score": [{"lo": 7, "hi": 9}], "kind": ["blue"]}
    file = written("sav", frame, missing_ranges=ranges)
    table = read_table(file)
    assert np.argwhere(np.isnan(table.numbers)).tolist() == [[1, 0], [2, 2], [3, 2]]
    assert list(table.text["kind"].levels) == ["red", "green"]
    assert "13 values" in note(table, "declared-missing").text
    assert reversed_guess(file, "declared-missing").number("height")[1] == 170.5


def test_statas_lettered_missing_values_are_gaps(written):
    frame = pd.DataFrame({"x": [1.5, "a", 2.5, 4.0], "y": [1.0, 2.0, 5.0, 3.5]})
    labels = {"x": {"a": "refused"}}
    file = written("dta", frame, missing_user_values={"x": ["a"]}, variable_value_labels=labels)
    np.testing.assert_array_equal(read_table(file).number("x"), [1.5, np.nan, 2.5, 4])
