import numpy as np
import pytest
from scipy import stats

from pca_workbench.analysis.components.associations import tracking
from tests.reference.wine import wine
from tests.simulated import draw, result_of, two_blocks


def test_cultivar_drives_the_first_two_components_of_wine():
    (cultivar,) = tracking(wine(), 2)
    assert cultivar.strength == pytest.approx([0.80, 0.72], abs=0.005)
    assert cultivar.beyond_chance.all()


def test_gaps_are_left_out_and_tests_match_scipy():
    rng = np.random.default_rng(0)
    values = draw(rng, 60, two_blocks(6))
    dose = np.where(np.arange(60) % 7, values[:, 0] + 5 * rng.normal(size=60), np.nan)
    extra = {"site": ["a", "b", "c", None] * 15, "dose": dose}
    result = result_of(values, extra, roles=(("dose", "supplementary"),), flipped=(0,))
    site, number = tracking(result, 2)
    scores, known = result.scores([0])[:, 0], ~np.isnan(dose)
    assert site.p_values[0] == pytest.approx(
        stats.f_oneway(*(scores[i::4] for i in range(3))).pvalue
    )
    expected = stats.pearsonr(scores[known], dose[known])
    assert (number.strength[0], number.p_values[0]) == pytest.approx(tuple(expected))


def test_many_small_groups_explain_much_by_chance_alone():
    extra = {
        "pair": [f"p{row // 2}" for row in range(200)],
        "name": [f"n{row}" for row in range(200)],
    }
    values = draw(np.random.default_rng(0), 200, two_blocks(6))
    (pair,) = tracking(result_of(values, extra, roles=(("pair", "group"), ("name", "group"))), 3)
    assert pair.strength.min() > 0.35
    assert pair.adjusted.max() < 0.2
    assert not pair.beyond_chance.any()
