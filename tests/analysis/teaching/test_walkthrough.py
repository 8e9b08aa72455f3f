import numpy as np
import pytest
from sklearn.datasets import load_wine

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.teaching.walkthrough import typeset, walkthrough


def test_wines_covariance():
    walk = walkthrough(analyze(example_table("wine"), Settings()), 3)
    assert walk.covariance[0, :3].round(8).tolist() == [1.00564972, 0.09493026, 0.21273976]


@pytest.mark.parametrize("scale", ["standard", "center"])
@pytest.mark.parametrize(
    ("convention", "scaling_ddof", "covariance_ddof"),
    [("sklearn", 0, 1), ("prcomp", 1, 1), ("factominer", 0, 0), ("spss", 1, 1)],
)
def test_each_step_leads_to_the_next(scale, convention, scaling_ddof, covariance_ddof):
    settings = Settings(scale=scale, convention=convention, flipped=(0, 2))
    result, data = analyze(example_table("wine"), settings), load_wine().data
    walk = walkthrough(result, 6)
    spread = data.std(axis=0, ddof=scaling_ddof) if scale == "standard" else 1
    scaled = (data - data.mean(axis=0)) / spread

    np.testing.assert_allclose(walk.scaled, scaled[:5, :6])
    np.testing.assert_allclose(walk.scaled, (walk.prepared - walk.mean) / walk.scale)
    np.testing.assert_allclose(walk.covariance, np.cov(scaled.T, ddof=covariance_ddof)[:6, :6])
    np.testing.assert_allclose(walk.stretched, result.eigenvalues[0] * walk.weights[:, 0])
    np.testing.assert_allclose(walk.projected, scaled[:5] @ result.weights(range(6)))
    units = np.sqrt(result.eigenvalues[:6]) if convention == "spss" else 1
    np.testing.assert_allclose(walk.projected / units, result.scores(range(6))[:5])
    np.testing.assert_allclose(walk.singular_values, np.linalg.svdvals(scaled)[:6])
    np.testing.assert_allclose(walk.singular_values**2 / walk.divisor, result.eigenvalues[:6])


def test_an_exponent_is_typeset_as_a_power_of_ten():
    assert typeset(-2e-8) == r"-2 \times 10^{-8}"
    assert typeset(1234567.0, 3) == r"1.23 \times 10^{6}"
    assert typeset(0.25) == "0.25"
