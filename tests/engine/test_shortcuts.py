"""What large tables are spared, a shift or float64 products, costs none of the promised digits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_engine import PCA, shortcuts
from pca_engine.centred import Centred
from tests.engine.reference import (
    assert_exact,
    centred,
    correlated,
    normal,
    svd_variances,
    with_singular_values,
)


@pytest.fixture
def counted_as_large(monkeypatch):
    monkeypatch.setattr(shortcuts, "_LEAST_FLOAT32_CELLS", 0)
    monkeypatch.setattr(shortcuts, "_affordable_steps", lambda *_: 60)


def factors(noise, rank=5):
    return normal(400, rank) @ normal(rank, 360, 1) + noise * normal(400, 360, 2) + 20


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("k", [None, 12])
@pytest.mark.parametrize("decades", [1, 2.9, 7])
def test_a_mild_offset_leaves_small_eigenvalues_exact(decades, k, scale):
    X = with_singular_values(20_000, 20, np.logspace(0, -decades, 18))
    X += 70 * X.std(axis=0)
    pca, expected = PCA(k, scale=scale).fit(X), svd_variances(X, scale)
    assert pca.rank_ == (k or 18)
    assert_allclose(pca.explained_variance_[:18], expected[: k or 18], rtol=1e-7)
    assert pca.noise_variance_ == pytest.approx(expected[k:].mean() if k else 0, 1e-6, 0)


@pytest.mark.usefixtures("counted_as_large")
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("noise", [0.1, 1, 30])
def test_a_search_in_float32_ends_at_float64_axes(noise, order):
    X = np.asarray(factors(noise), order=order)
    pca, table = PCA(8, scale=True).fit(X), centred(X, scale=True)
    assert pca.svd_solver_ == "arpack"
    assert_allclose(pca.explained_variance_, svd_variances(X, scale=True)[:8], rtol=1e-11)
    squares = pca.singular_values_[:, None] ** 2
    residuals = pca.components_ @ table.T @ table / squares - pca.components_
    assert np.linalg.norm(residuals, axis=1).max() < 2e-9


@pytest.mark.usefixtures("counted_as_large")
@pytest.mark.parametrize(
    ("noise", "ran"), [(0, "arpack"), (3e-3, "arpack"), (1e-6, "covariance_eigh")]
)
def test_components_far_below_the_first(noise, ran):
    X = factors(noise)
    pca = PCA(8).fit(X)
    assert (pca.svd_solver_, pca.rank_) == (ran, 8 if noise else 5)
    assert_exact(pca, X)
    assert pca.noise_variance_ == pytest.approx(svd_variances(X)[8:].mean(), 1e-6, 1e-20)


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e60, 0), (1, 1e14)])
def test_power_steps_give_the_same_on_a_large_table(noise, unit, offset, monkeypatch):
    X, pca = unit * factors(noise) + offset, PCA(8, svd_solver="randomized", iterated_power=4)
    variances, rank = pca.fit(X).explained_variance_, pca.rank_
    monkeypatch.setattr(shortcuts, "_LEAST_FLOAT32_CELLS", 0)
    assert_allclose(pca.fit(X).explained_variance_, variances, rtol=1e-6)
    assert pca.rank_ == rank


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(20_000, 70), (20, 70_000)])
def test_columns_measured_in_several_tiles(shape, order):
    X = np.asarray(correlated(*shape) + 1e6, order=order)
    pca = PCA(2, scale=True, svd_solver="arpack").fit(X)
    assert_allclose(pca.mean_, X.mean(axis=0), rtol=1e-13)
    assert_allclose(pca.scale_, X.std(axis=0), rtol=1e-10)


@pytest.mark.parametrize(("offset", "refined"), [(0, 1), (90, 141)])
def test_many_faint_eigenvalues_are_refined_only_if_a_test_finds_them_off(
    offset, refined, monkeypatch
):
    X = with_singular_values(3000, 150, np.r_[np.ones(9), np.geomspace(5e-4, 1e-4, 140)])
    X += offset * X.std(axis=0)
    counts, measure = [], Centred.scatter_within
    monkeypatch.setattr(
        Centred,
        "scatter_within",
        lambda data, axes: counts.append(len(axes)) or measure(data, axes),
    )
    pca = PCA().fit(X)
    assert (counts[0], pca.rank_) == (refined, 149)
    assert_allclose(pca.explained_variance_[:149], svd_variances(X)[:149], rtol=1e-7)
