import numpy as np
import pytest

from pca_workbench.analysis.diagnostics.kmo_bartlett import adequacy
from tests.reference.wine import from_r, wine
from tests.simulated import awkward_tables, result_of


@pytest.mark.parametrize("scale", ["standard", "center", "pareto"])
def test_wine_matches_psych_under_any_scaling(scale):
    found, expected = adequacy(wine(scale=scale).fit), from_r("adequacy")
    assert found.kmo == pytest.approx(expected["kmo"])
    assert found.feature_kmo == pytest.approx(expected["feature_kmo"])
    assert (found.bartlett_chi2, found.freedom) == pytest.approx(
        (expected["chi2"], expected["freedom"])
    )
    assert found.p_value == pytest.approx(expected["p_value"], rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("table", "reason"),
    [("wide", "more rows than features"), ("rank 1", "follows exactly"), ("tied", "uncorrelated")],
)
def test_an_undefined_kmo_has_a_reason(table, reason):
    found = adequacy(result_of(awkward_tables()[table]).fit)
    assert found.kmo is None
    assert reason in found.verdict


def test_noise_is_called_unsuitable():
    noise = np.random.default_rng(0).normal(size=(200, 8))
    assert "no more correlated than chance" in adequacy(result_of(noise).fit).verdict
