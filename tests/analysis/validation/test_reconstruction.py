import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.diagnostics.images import pixel_grid
from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.reconstruction import (
    Storage,
    cell_errors,
    example_rows,
    feature_errors,
    lost_shares,
    rebuild,
    rebuild_features,
    storage,
    verdict,
)
from tests.tables import matrix_of, measurements, table_of


def test_errors_match_scikit_learns_round_trip():
    fit, data = fit_table(example_table("wine"), Settings()), load_wine().data
    scaler = StandardScaler()
    scaled = scaler.fit_transform(data)
    pca = PCA(3).fit(scaled)
    back = pca.inverse_transform(pca.transform(scaled))
    expected = scaler.inverse_transform(back)

    np.testing.assert_allclose(rebuild(fit, 3, np.array([4, 99])).rebuilt, expected[[4, 99]])
    assert lost_shares(fit)[3] == pytest.approx(((scaled - back) ** 2).sum() / (scaled**2).sum())
    assert cell_errors(fit)[3] == pytest.approx(np.sqrt(((scaled - back) ** 2).mean()))
    np.testing.assert_allclose(feature_errors(fit, 3)[0], np.sqrt(((data - expected) ** 2).mean(0)))


def test_every_component_undoes_logarithms_and_snv_and_skips_gaps():
    columns = measurements()
    columns["v1"][7] = np.nan
    fit = fit_table(table_of(columns), Settings(log=True, snv=True, scale="robust"))
    rows, known = rebuild(fit, fit.rank, np.arange(60)), ~np.isnan(matrix_of(columns))
    np.testing.assert_allclose(rows.rebuilt[known], matrix_of(columns)[known])
    assert np.isnan(rows.original[7, 1]) and np.isfinite(rows.rebuilt[7, 1])
    np.testing.assert_allclose(feature_errors(fit, fit.rank)[0], 0, atol=1e-9)


@pytest.mark.parametrize("standardise", [True, False])
def test_storage_is_what_scikit_learn_needs_to_rebuild_the_table(standardise):
    data, scaler = load_wine().data, StandardScaler(with_std=standardise)
    pca = PCA(2)
    scores = pca.fit_transform(scaler.fit_transform(data))
    kept = [scores, pca.components_, scaler.mean_, *([scaler.scale_] if standardise else [])]
    fit = fit_table(example_table("wine"), Settings(scale="standard" if standardise else "center"))
    assert storage(fit, 2) == Storage(data.size, sum(part.size for part in kept))
    assert "saves no storage" in verdict(fit, 13)


def test_only_the_analysed_features_are_compared_and_a_value_is_rebuilt_as_a_share():
    columns = measurements(width=6) | {"kind": ["a", "b", None, "b"] * 15}
    fit = fit_table(table_of(columns), Settings(most_variable=3, roles=(("kind", "feature"),)))
    rows = rebuild_features(fit, fit.rank, np.arange(4))
    numbers = np.column_stack([columns[name][:4] for name in fit.features[:3]])
    expected = np.hstack([numbers, [[1, 0], [0, 1], [np.nan, np.nan], [0, 1]]])
    np.testing.assert_array_equal(rows.original, expected)
    np.testing.assert_allclose(rows.rebuilt[[0, 1, 3]], expected[[0, 1, 3]], atol=1e-9)


def test_pictures_get_their_constant_pixels_back():
    fit, digits = fit_table(example_table("digits"), Settings(scale="center")), load_digits()
    positions = example_rows(fit, "digit", 10)
    assert digits.target[positions].tolist() == list(range(10))
    rows, pca = rebuild(fit, 12, positions), PCA(12, svd_solver="full").fit(digits.data)
    expected = pca.inverse_transform(pca.transform(digits.data[positions])).reshape(10, 8, 8)
    np.testing.assert_array_equal(pixel_grid(fit).pictures(rows.original), digits.images[positions])
    np.testing.assert_allclose(pixel_grid(fit).pictures(rows.rebuilt), expected, atol=1e-8)


def test_only_a_square_number_of_pixels_makes_pictures():
    def grid(columns):
        return pixel_grid(fit_table(table_of(columns), Settings()))

    framed = {"corner": np.full(60, 255.0)} | measurements(width=8)
    assert grid(framed).pictures(np.zeros((1, 8)))[0, 0].tolist() == [255, 0, 0]
    assert grid(framed).patterns(np.ones((1, 8)))[0, 0].tolist() == [0, 1, 1]
    assert grid(measurements(width=9) | {"version": np.ones(60)}).side == 3
    assert grid(measurements(width=10)) is None
