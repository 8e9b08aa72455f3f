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
    cell_errors,
    example_rows,
    feature_errors,
    lost_shares,
    rebuild,
    storage,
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


def test_storage_counts_axes_means_and_divisors():
    fit = fit_table(example_table("wine"), Settings())
    assert storage(fit, 2).reduced == 178 * 2 + 13 * 2 + 13 + 13
    assert storage(fit, 2).original == 178 * 13
    assert storage(fit, 13).saved < 0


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
