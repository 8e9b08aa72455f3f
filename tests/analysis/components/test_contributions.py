import numpy as np
from numpy.testing import assert_allclose

from pca_workbench.analysis.components import contributions
from pca_workbench.analysis.components.associations import tracking
from tests.reference.wine import from_r, wine

SUPPLEMENTARY = (("proline", "supplementary"),)


def test_wine_matches_factominer_and_psych():
    result, expected = wine(components=3, roles=SUPPLEMENTARY), from_r("quality")
    assert_allclose(contributions.contributions(result, range(3)), expected["contributions"])
    assert_allclose(contributions.cos2(result, range(3)), expected["cos2"])
    assert_allclose(contributions.communalities(result), expected["communalities"])
    assert_allclose(tracking(result, 3)[0].strength, expected["eta2"])
    proline = contributions.supplementary_correlations(result, range(3))["proline"]
    assert_allclose(np.abs(proline), np.abs(expected["supplementary"]))


def test_a_supplementary_column_follows_a_flipped_axis():
    result = wine(roles=SUPPLEMENTARY, flipped=(1,))
    expected = np.corrcoef(result.fit.numbers("proline"), result.scores([1, 0]).T)[0, 1:]
    assert_allclose(contributions.supplementary_correlations(result, [1, 0])["proline"], expected)
