from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_workbench.analysis.components.loadings import component_correlations
from pca_workbench.analysis.result import Result
from tests.reference.wine import from_r, wine
from tests.simulated import awkward_tables, draw, result_of


@pytest.mark.parametrize("method", ["varimax", "promax"])
def test_wine_matches_r_whatever_the_flips(method):
    result = wine(rotation=method, components=3, convention="prcomp", flipped=(1,))
    expected = from_r(method)
    assert [result.name(c) for c in range(4)] == ["RC1", "RC2", "RC3", "PC4"]
    assert_allclose(result.loadings(range(3)), expected["loadings"], atol=1e-6)
    assert_allclose(component_correlations(result), expected["correlations"], atol=1e-6)
    assert_allclose(13 * result.ratios[:3], expected["variances"], atol=1e-6)
    assert_allclose(result.scores(range(3))[:5], expected["scores"], atol=1e-5)


def test_promax_under_spss_matches_pspp():
    recorded = Path(__file__).parents[1] / "reference" / "promax.csv"
    expected = np.loadtxt(recorded, delimiter=",", usecols=(1, 2, 3))
    pattern = wine(rotation="promax", components=3, convention="spss").loadings(range(3))
    assert_allclose(pattern, expected * np.sign(expected.sum(axis=0)), atol=2e-5)


@pytest.mark.parametrize("method", ["varimax", "promax"])
@pytest.mark.parametrize("scale", ["standard", "center"])
def test_rotation_keeps_the_share_of_variance(method, scale):
    result = wine(rotation=method, scale=scale, components=5)
    assert result.ratios[:5].sum() == pytest.approx(result.kept_share)


def test_names_flips_and_correlations_are_those_of_the_rotated_components():
    result = wine(rotation="promax", names=("Old",))
    changes = result.naming(1, "Body") | result.flipping(1)
    named = Result(result.fit, result.settings.changed(**changes))
    assert [named.name(0), named.name(1), named.unrotated.name(0)] == ["RC1", "RC2 Body", "PC1 Old"]
    assert_allclose(named.scores([1]), -result.scores([1]))
    direct = np.corrcoef(named.fit.values.T, named.scores([1, 4]).T)[:13, 13:]
    assert_allclose(named.correlations([1, 4]), direct, atol=1e-10)
    through_model = named.model.scores(named.fit.values)[:, :3] @ named.rotation_matrix
    assert_allclose(through_model, named.scores(range(3)), atol=1e-10)


def test_only_those_above_noise_are_rotated_unless_a_number_is_asked_for():
    assert (wine(rotation="varimax").k, wine(rotation="varimax").rotation.count) == (6, 3)
    assert wine(rotation="varimax", components=5).rotation.count == 5
    assert wine(rotation="varimax", rotated_count=4).rotation.count == 4


def test_two_features_each_get_their_own_component():
    values = draw(np.random.default_rng(0), 100, np.ones((1, 2)))
    loadings = result_of(values, rotation="varimax", components=2).loadings([0, 1])
    assert sorted(loadings.argmax(axis=1)) == [0, 1]


def test_one_component_cannot_be_rotated():
    assert wine(rotation="varimax", components=1).rotation is None
    assert wine(components=3).rotation is None


def test_a_very_wide_table_says_that_fewer_were_rotated():
    rng = np.random.default_rng(0)
    values = draw(rng, 30, rng.normal(size=(9, 14_000)) * (rng.random((9, 14_000)) < 0.2))
    result = result_of(values, rotation="varimax", components=20)
    assert any(f"first {result.rotation.count} of the 20" in note.text for note in result.notes)


@pytest.mark.parametrize("table", ["3 x 2", "3 x 9", "tied", "wide"])
def test_awkward_tables_rotate(table):
    result = result_of(awkward_tables()[table], rotation="promax", components=99)
    assert result.rotation.ratios.sum() == pytest.approx(1)
    assert_allclose(result.scores(result.interpreted).std(axis=0, ddof=1), 1)
