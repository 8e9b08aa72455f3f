import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_workbench.analysis.components.rotation import rotated
from pca_workbench.analysis.settings import Share
from tests.reference.wine import from_r, wine
from tests.simulated import awkward_tables, draw, result_of


@pytest.mark.parametrize("method", ["varimax", "promax"])
def test_wine_matches_r_whatever_the_flips(method):
    result = wine(rotation=method, components=3, convention="spss", flipped=(1,))
    turned, expected = rotated(result), from_r(method)
    assert turned.names == ["RC1", "RC2", "RC3"]
    assert method in turned.axis_title(0)
    assert_allclose(turned.loadings, expected["loadings"], atol=1e-6)
    assert_allclose(turned.component_correlations, expected["correlations"], atol=1e-6)
    assert_allclose(turned.variances, expected["variances"], atol=1e-6)
    assert_allclose(turned.scores[:5], expected["scores"], atol=1e-5)


@pytest.mark.parametrize("method", ["varimax", "promax"])
@pytest.mark.parametrize("scale", ["standard", "center"])
def test_rotation_keeps_the_share_of_variance(method, scale):
    result = wine(rotation=method, scale=scale, components=5)
    assert rotated(result).ratios.sum() == pytest.approx(result.kept_share)


def test_two_features_each_get_their_own_component():
    values = draw(np.random.default_rng(0), 100, np.ones((1, 2)))
    loadings = rotated(result_of(values, rotation="varimax", components=2)).loadings
    assert sorted(loadings.argmax(axis=1)) == [0, 1]


def test_one_component_cannot_be_rotated():
    assert rotated(wine(rotation="varimax", components=1)) is None
    assert rotated(wine(components=3)) is None


def test_a_very_wide_table_says_that_fewer_were_rotated():
    rng = np.random.default_rng(0)
    values = draw(rng, 30, rng.normal(size=(9, 14_000)) * (rng.random((9, 14_000)) < 0.2))
    turned = rotated(result_of(values, rotation="varimax", components=20))
    assert f"first {len(turned.names)} of the 20" in turned.notes[0].text


@pytest.mark.parametrize("table", ["3 x 2", "3 x 9", "tied", "wide"])
def test_awkward_tables_rotate(table):
    turned = rotated(result_of(awkward_tables()[table], rotation="promax", components=Share(1.0)))
    assert turned.ratios.sum() == pytest.approx(1)
    assert_allclose(turned.scores.std(axis=0, ddof=1), 1)
