import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.components.outside import outside_scores
from pca_workbench.analysis.preparation.filters import (
    Condition,
    filter_notes,
    filter_words,
    parsed,
    rows_outside,
)
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from pca_workbench.reading import ReadOptions, read_table
from tests.tables import measurements, table_of

ROWS = 120
FRAME = pd.DataFrame(
    {
        "when": pd.date_range("2021-01-01 06:00", periods=ROWS, freq="37h"),
        "region": ["Asia", "Europe", "Africa", None, "<5 m"] * 24,
        "batch": [1, 2, 3] * 40,
        "a>=b (x=1)": np.where(np.arange(ROWS) % 7, np.arange(ROWS) % 11 / 10, np.nan),
        **measurements(ROWS, 4),
    }
)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("filters") / "table.csv"
    FRAME.to_csv(path, index=False)
    return read_table(path, ReadOptions())


@pytest.mark.parametrize(
    ("where", "query"),
    [
        (["batch=2"], "batch == 2"),
        (["Batch == 2.0"], "batch == 2"),
        (["region=Asia", "region=europe"], "region in ['Asia', 'Europe']"),
        (["region=Asia", "batch!=1", "region=Europe"], "region in ['Asia', 'Europe'] & batch != 1"),
        (["region!=Asia"], "region != 'Asia'"),
        (["region="], "region.isna()"),
        (["region!=", "batch<3"], "region.notna() & batch < 3"),
        (["region=<5 m"], "region == '<5 m'"),
        (["a>=b (x=1)>=0.3", '"a>=b (x=1)" < 0.8'], "0.3 <= odd < 0.8"),
        (["a>=b (x=1)=0.3"], "odd == 0.3"),
        (["a>=b (x=1)<=0.3"], "odd <= 0.3"),
        (["a>=b (x=1)>0.3"], "odd > 0.3"),
        (["when>2021-03"], "when >= '2021-04-01'"),
        (["when=March 2021"], "when.dt.month == 3"),
        (["when>=2021-01-04", "when<=2021-01-13"], "'2021-01-04' <= when < '2021-01-14'"),
    ],
)
def test_the_rows_are_those_that_pandas_keeps(table, where, query):
    kept = FRAME.assign(odd=FRAME["a>=b (x=1)"]).query(query).index
    assert np.setdiff1d(np.arange(ROWS), rows_outside(table, tuple(where))).tolist() == list(kept)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("batch", "write COLUMN=VALUE"),
        ("bacth=1", "no column named bacth"),
        ("__import__('os').getcwd()>0", "no column named"),
        ("batch=1+1", "is not one"),
        ("batch>nan", "is not one"),
        ("batch>", "no value"),
        ("region>Asia", "has no order"),
        ("region=Eurpe", "its values are <5 m, Africa, Asia and Europe"),
        ("when>soon", "write it as 2024-03-31"),
        ("batch>3", "leaves no rows"),
        ("when<2021-01-03", "leaves 2 rows, and a PCA needs at least 3"),
    ],
)
def test_a_filter_that_cannot_apply_says_why(table, text, words):
    with pytest.raises(Refusal, match=words):
        rows_outside(table, (text,))


@pytest.mark.parametrize("column", ["x", "x<", "x=", "x!", '"x"', "x=y"])
@pytest.mark.parametrize("value", ["y", "=y", "y=1", " y", "'y'", '"', ">=65"])
def test_any_name_and_value_survive_being_written_down(column, value):
    table = table_of(dict.fromkeys(["x", "x<", "x=", "x!", '"x"', "x=y"], (1.0, 2)))
    for operator in ("=", "!=", "<", ">="):
        condition = Condition(column, operator, value)
        assert parsed(table, str(condition)) == condition


def test_the_words_and_notes(table):
    where = ("region=Asia", "when>2021-02", "region=Europe", "batch<=3", "batch>=2", "region!=Mu")
    assert filter_words(table, where) == (
        "region Asia or Europe and not Mu; when after 2021-02; batch from 2 to 3"
    )
    left_out, idle = filter_notes(table, where)
    assert "Asia" not in left_out.without_cells and left_out.fix.changes == {"where": ()}
    assert idle.warning and "region!=Mu" in idle.text


def test_rows_outside_are_placed_on_axes_that_they_did_not_shape():
    columns = measurements(ROWS, 4) | {"side": ["in", "out"] * 60}
    values = np.column_stack(list(columns.values())[:4])
    result = analyze(table_of(columns), Settings(where=("side=in",), excluded=(1,), flipped=(1,)))
    scaler = StandardScaler().fit(values[::2])
    pca = PCA(2).fit(scaler.transform(values[::2]))
    expected = pca.transform(scaler.transform(values)) * [1, -1]
    rows, scores = outside_scores(result, [0, 1], most=1000)
    assert rows.tolist() == list(range(3, ROWS, 2))
    np.testing.assert_allclose(result.scores([0, 1]), expected[::2])
    np.testing.assert_allclose(scores, expected[rows])
    assert len(outside_scores(result, [0, 1], most=10)[0]) == 10
    assert len(project(reference(result), table_of(columns)).rows) == ROWS


@pytest.mark.parametrize("convention", ["sklearn", "spss"])
def test_a_copy_of_a_fitted_row_falls_on_it_under_a_rotation_with_categories(convention):
    columns = {name: np.tile(values, 2) for name, values in measurements(60, 6, 3).items()}
    columns["v0"][[5, 65]] = np.nan
    columns |= {"side": ["in"] * 60 + ["out"] * 60, "kind": list("abc") * 40}
    settings = Settings(where=("side=in",), rotation="promax", components=3, convention=convention)
    settings = settings.changed(roles={"kind": "feature"}, flipped=(0,), rotated_flipped=(1,))
    result = analyze(table_of(columns), settings)
    np.testing.assert_allclose(outside_scores(result, [1, 3], 100)[1], result.scores([1, 3]))
