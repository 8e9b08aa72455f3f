import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_workbench.analysis.fitting import decomposition
from pca_workbench.analysis.fitting.eigenvalues import with_every_eigenvalue
from pca_workbench.analysis.fitting.fit import completed, fit_table
from pca_workbench.analysis.fitting.memory import bytes_to_fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.retention.rules import METHODS, advice
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from tests.simulated import draw, one_factor_mixed, result_of, two_blocks, with_gaps

SCALES = ["standard", "center", "robust", "pareto"]


@pytest.mark.parametrize(("rows", "gaps"), [(300, 0), (150, 0), (300, 0.05)])
def test_the_first_look_agrees_with_the_fit_that_follows(rows, gaps, monkeypatch):
    monkeypatch.setattr(decomposition, "LARGEST_QUICK", 100)
    rng = np.random.default_rng(0)
    whole = result_of(with_gaps(rng, draw(rng, rows, two_blocks(220)), gaps)).fit
    first = fit_table(whole.table, whole.settings, leading_first=True)
    assert (first.pending, first.rank, Result(first, Settings()).n_above_noise) == (True, 10, 2)
    assert_allclose(first.scores([0, 1]), whole.scores([0, 1]), atol=1e-5)
    assert_allclose(first.ratios[:2], whole.ratios[:2])
    assert_allclose(with_every_eigenvalue(first).ratios, whole.ratios)
    final = completed(first)
    assert not final.pending
    assert_allclose(final.scores([0, 5]), whole.scores([0, 5]), atol=1e-12)


def test_a_small_table_is_never_pending():
    fit = result_of(draw(np.random.default_rng(0), 200, two_blocks(30))).fit
    assert fit_table(fit.table, fit.settings, leading_first=True).rank == 30


@pytest.mark.parametrize(
    ("shape", "gaps", "settings"),
    [
        ((60_000, 20), 0, {"excluded": (5,)}),
        ((60_000, 20), 0.02, {"scale": "robust"}),
        ((60, 20_000), 0.02, {}),
        ((60, 20_000), 0, {"snv": True, "scale": "pareto"}),
        ((700, 600), 0, {}),
        (None, 0, {}),
    ],
)
def test_the_memory_that_is_asked_for_is_about_what_is_used(shape, gaps, settings):
    rng = np.random.default_rng(0)
    if shape:
        values = with_gaps(rng, draw(rng, shape[0], two_blocks(shape[1])), gaps)
    fit = (result_of(values, **settings) if shape else one_factor_mixed(rng, 200_000, 5, 8)).fit
    tracemalloc.start()
    fit_table(fit.table, fit.settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.8 * peak < bytes_to_fit(fit.table, fit.settings) < 3 * peak


@pytest.mark.parametrize("scale", SCALES)
def test_a_cell_too_large_to_square_is_named(scale):
    values = np.random.default_rng(0).lognormal(size=(40, 4))
    values[6, 2] = 1e300
    with pytest.raises(Refusal, match=r"v2 holds 1e\+300 in row 7"):
        result_of(values, scale=scale)
    logged = result_of(values, scale=scale, log=True)
    assert_allclose(logged.ratios, result_of(np.log10(values), scale=scale).ratios)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("scale", SCALES)
def test_the_largest_cell_that_is_accepted_gives_the_right_eigenvalue(scale):
    values = np.random.default_rng(0).normal(size=(40, 4))
    values[6, 2] = 1e100
    fit = result_of(values, scale=scale).fit
    scaled = (values - values.mean(axis=0)) / fit.model.scale
    assert fit.model.variances[0] == pytest.approx(np.linalg.svdvals(scaled)[0] ** 2 / 39)
    assert all(advice(fit, rule).count <= fit.rank for rule in METHODS)
