import numpy as np
import pandas as pd
import pytest

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from pca_workbench.reading import ReadOptions, read_table

FEATURES = ["price", "volume", "staff"]
DIFFERENCE = Settings(change="difference", components=2)


def panel(**keys):
    """Random walks for every combination of the keys, in shuffled order."""
    frame = pd.MultiIndex.from_product(keys.values(), names=list(keys)).to_frame(index=False)
    frame[FEATURES] = 100 + np.random.default_rng(0).normal(size=(len(frame), 3)).cumsum(axis=0)
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.fixture
def read(tmp_path):
    def read(frame):
        frame.to_csv(tmp_path / "table.csv", index=False, date_format="%d/%m/%Y")
        return read_table(tmp_path / "table.csv", ReadOptions())

    return read


def days(count):
    return pd.date_range("2022-01-05", periods=count)


def codes(result):
    return {note.code for note in result.notes}


@pytest.mark.parametrize("change", ["difference", "percent"])
@pytest.mark.parametrize(
    "keys",
    [
        {"date": days(40)},
        {"shop": list("ABCD"), "date": days(20)},
        {"country": ["Peru", "Chad", "Laos"], "year": range(1990, 2020, 2)},
        {"region": ["N", "S"], "product": list("xyz"), "date": days(15)},
    ],
)
def test_changes_are_those_of_pandas_in_date_order_within_each_entity(read, keys, change):
    frame, (*entity, time) = panel(**keys), keys
    series = frame.sort_values(time)
    series = series.groupby(entity)[FEATURES] if entity else series[FEATURES]
    expected = series.diff() if change == "difference" else 100 * series.pct_change()
    expected = expected.dropna().sort_index()
    fit = analyze(read(frame), Settings(change=change)).fit
    assert fit.rows.tolist() == expected.index.tolist()
    np.testing.assert_allclose(fit.values, expected, atol=1e-9)


def test_a_filter_or_an_exclusion_picks_among_the_changes(read):
    table = read(panel(country=list("ABCDEF"), year=range(2000, 2010)))
    whole = analyze(table, DIFFERENCE).fit
    for settings in ({"where": ("year=2007",)}, {"exclude": whole.rows[:4].tolist()}):
        fit = analyze(table, DIFFERENCE.changed(**settings)).fit
        assert 6 <= fit.n_rows < whole.n_rows
        np.testing.assert_allclose(fit.values, whole.values[np.isin(whole.rows, fit.rows)])


def test_new_rows_become_changes_too_even_two_of_one_entity(read):
    frame = panel(shop=list("ABCD"), date=days(20))
    result = analyze(read(frame), DIFFERENCE)
    last = frame[frame["shop"] == "B"].sort_values("date", ascending=False)[:2]
    found = project(reference(result), read(last))
    assert found.rows.tolist() == [0]
    np.testing.assert_allclose(
        found.scores, result.scores([0, 1])[result.fit.rows == last.index[0]]
    )
    with pytest.raises(Refusal, match="no row has an earlier one for the same shop"):
        project(reference(result), read(last[:1]))
    with pytest.raises(Refusal, match="needs date too"):
        project(reference(result), read(last.drop(columns="date")))


def test_what_is_doubtful_is_said(read):
    frame = panel(date=[*days(30), *pd.date_range("2023-01-15", periods=30)])
    assert "changes-in-file-order" in codes(analyze(read(frame[FEATURES]), DIFFERENCE))
    frame.loc[frame["date"] == days(1)[0], "price"] = 0
    result = analyze(read(frame), Settings(change="percent"))
    assert {"uneven-dates", "changes-from-zero"} <= codes(result)
    assert result.fit.selection.gaps == 1


def test_several_rows_for_each_date_and_nothing_to_tell_them_apart_are_refused(read):
    frame = panel(shop=list("ABCD"), date=days(20)).drop(columns="shop")
    with pytest.raises(Refusal, match="one row for each date"):
        analyze(read(frame), DIFFERENCE)


def test_the_notes_count_only_rows_inside_the_filter(read):
    frame = panel(shop=list("ABCD"), date=days(20))
    frame.loc[(frame["shop"] == "D") & (frame["date"] == days(20)[5]), "price"] = 0
    table = read(frame)
    whole, some = (
        {note.code: note.text for note in analyze(table, Settings(change="percent", where=w)).notes}
        for w in ((), ("shop=A", "shop=B"))
    )
    assert "4 rows with no earlier one" in whole["changes"] and "changes-from-zero" in whole
    assert "2 rows with no earlier one" in some["changes"] and "changes-from-zero" not in some
