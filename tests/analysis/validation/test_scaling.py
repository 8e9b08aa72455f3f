import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.scaling import scalings
from tests.tables import table_of


def test_both_planes_match_scikit_learn():
    both, data = scalings(analyze(example_table("wine"), Settings())), load_wine().data
    for plane, values in (
        (both.standardised, StandardScaler().fit_transform(data)),
        (both.unscaled, data),
    ):
        pca = PCA(2, svd_solver="full")
        np.testing.assert_allclose(abs(plane.scores), abs(pca.fit_transform(values)), atol=1e-7)
        np.testing.assert_allclose(plane.ratios, pca.explained_variance_ratio_)
    np.testing.assert_allclose(both.variance_shares, data.var(axis=0) / data.var(axis=0).sum())


@pytest.mark.parametrize("convention", ["sklearn", "prcomp", "spss"])
def test_the_axes_point_as_the_analysis_does(convention):
    result = analyze(example_table("wine"), Settings(flipped=(0,), convention=convention))
    both = scalings(result)
    np.testing.assert_allclose(both.standardised.scores, result.scores([0, 1]), atol=1e-9)
    np.testing.assert_allclose(both.standardised.weights, result.weights([0, 1]), atol=1e-9)
    assert ((both.unscaled.scores * both.standardised.scores).sum(axis=0) > 0).all()


def test_one_component_gives_one_axis():
    both = scalings(analyze(table_of({"a": [1.5, 2, 4], "b": [3, 4, 8.0]}), Settings()))
    assert both.standardised.scores.shape == both.unscaled.scores.shape == (3, 1)
    assert both.agreement == pytest.approx(1)
