import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import RobustScaler, StandardScaler

from pca_workbench.analysis.components.alignment import pointing_like
from pca_workbench.analysis.data.examples import EXAMPLES, example_table
from pca_workbench.analysis.result import Result, analyze
from pca_workbench.analysis.settings import Settings, Share
from pca_workbench.notes import Refusal
from tests.tables import matrix_of, measurements, table_of


def codes(result):
    return {note.code for note in result.notes}


def test_wine():
    result = analyze(example_table("wine"), Settings())
    assert result.eigenvalues[:3] == pytest.approx([4.73243698, 2.51108093, 1.45424187])
    assert (result.k, round(result.kept_share, 4)) == (6, 0.8510)
    first = [3.31675081, 1.44346263, -0.16573904, -0.21563119, 0.69304284, 0.22388013]
    assert result.scores(result.kept)[0] == pytest.approx(first)
    assert result.axis_title(0) == "PC1 (36.2%)"
    assert result.notes == ()


@pytest.mark.parametrize(
    ("key", "width"),
    [("wine", 13), ("iris", 4), ("digits", 61), ("breast_cancer", 30), ("diabetes", 10)],
)
def test_examples_fit_their_measurements_and_not_their_target(key, width):
    fit = analyze(example_table(key), EXAMPLES[key].settings).fit
    assert len(fit.features) == width
    assert EXAMPLES[key].target not in fit.features


def snv(x):
    return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, ddof=1, keepdims=True)


@pytest.mark.parametrize(
    ("settings", "prepare"),
    [
        (Settings(), StandardScaler().fit_transform),
        (Settings(scale="center"), lambda x: x),
        (Settings(scale="robust"), RobustScaler().fit_transform),
        (Settings(scale="pareto"), lambda x: x / np.sqrt(x.std(axis=0, ddof=1))),
        (Settings(scale="center", log=True), np.log10),
        (Settings(scale="center", snv=True), snv),
    ],
)
@pytest.mark.parametrize("shape", [(60, 5), (12, 40)])
def test_each_preparation_matches_scikit_learn(settings, prepare, shape):
    columns = measurements(*shape)
    result, prepared = analyze(table_of(columns), settings), prepare(matrix_of(columns))
    expected = PCA(3, svd_solver="full").fit_transform(prepared)
    assert result.scores(range(3)) == pytest.approx(expected, abs=1e-8)
    correlations = np.corrcoef(prepared.T, expected.T)[: shape[1], shape[1] :]
    assert result.correlations(range(3)) == pytest.approx(correlations, abs=1e-8)


def test_preparation_can_be_undone():
    columns = measurements()
    columns["v0"] = np.round(columns["v0"] - columns["v0"].min())
    result = analyze(table_of(columns), Settings(log=True, snv=True))
    assert "log-offset" in codes(result)
    fit = result.fit
    assert fit.model.recipe.undo(fit.values, fit.raw()) == pytest.approx(matrix_of(columns))


def test_a_column_with_negative_values_is_not_logged_and_is_named():
    columns = measurements() | {"change": np.linspace(-1, 1, 60) ** 3}
    result = analyze(table_of(columns), Settings(log=True))
    assert result.fit.values[:, -1] == pytest.approx(columns["change"])
    assert "change" in next(note.text for note in result.notes if note.code == "log-skipped")


def test_a_constant_column_is_left_out_and_named():
    result = analyze(table_of(measurements() | {"dose": np.full(60, 0.1)}), Settings())
    assert "dose" not in result.fit.features
    assert "dose" in next(note.text for note in result.notes if note.code == "constant-column")


def test_a_column_that_exclusion_makes_constant_is_left_out():
    columns = measurements() | {"spike": np.where(np.arange(60) == 7, 2.5, 0.1)}
    assert "spike" not in analyze(table_of(columns), Settings(excluded=(7,))).fit.features


def test_wide_tables_offer_one_component_fewer_than_rows_and_say_why():
    result = analyze(table_of(measurements(8, 30)), Settings(components=Share(1.0)))
    assert result.k == result.fit.rank == 7
    assert "fewer-components" in codes(result)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"a": [1.5, 2.5, 4.0], "b": ["x", "y", "z"]}, "two number columns"),
        ({"a": [1.0] * 3, "b": [0.1] * 3}, "two number columns"),
        ({"a": [1.5], "b": [2.5]}, "two rows"),
    ],
)
def test_too_little_data_gets_a_sentence(columns, words):
    with pytest.raises(Refusal, match=words):
        analyze(table_of(columns), Settings())


def test_every_row_left_out_has_its_reason():
    columns = measurements()
    for values in columns.values():
        values[3] = np.nan
    columns["v1"][5] = np.nan
    table = table_of(columns, set_aside={59: "totals"})
    result = analyze(table, Settings(missing="drop", excluded=(0,)))
    left_out = {why: rows.tolist() for why, rows in result.fit.selection.left_out.items()}
    assert sorted(left_out.values()) == [[0], [3], [5], [59]]
    assert result.basis.startswith("56 of 60 rows (1 excluded)")
    assert {"empty-rows", "incomplete-rows", "excluded-rows"} <= codes(result)


def test_a_refit_can_keep_its_axes_pointing_the_same_way():
    table = table_of(measurements())
    before, settings = analyze(table, Settings(flipped=(1,))), Settings(excluded=(0,))
    fit = analyze(table, settings).fit
    after = Result(fit, pointing_like(Result(fit, settings), before))
    assert after.scores([0, 1]) == pytest.approx(before.scores([0, 1])[1:], abs=0.3)


def test_rows_are_found_by_label():
    names = ["Niger", "Nigeria", *(f"land {i}" for i in range(58))]
    fit = analyze(table_of({"name": names} | measurements()), Settings()).fit
    assert [fit.find(text).tolist() for text in ("niger", "NIG", "zz")] == [[0], [0, 1], []]
    unlabelled = analyze(table_of(measurements()), Settings(excluded=(0,))).fit
    assert unlabelled.labels(unlabelled.find("row 5")) == ["Row 5"]


def test_columns_that_are_no_measurements_are_named():
    others = {"id": np.arange(60), "year": [2020, 2021] * 30, "kind": ["a", "b"] * 30}
    result = analyze(table_of(others | measurements()), Settings())
    said = " ".join(note.text for note in result.notes if note.code == "not-a-measurement")
    assert ("id (" in said, "year (" in said, "kind" in said) == (True, True, False)
