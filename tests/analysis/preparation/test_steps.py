import json
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import savgol_filter
from scipy.spatial.distance import pdist
from scipy.stats import gmean, zscore

from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.preparation.presets import steps_for
from pca_workbench.analysis.preparation.recipe import learn_recipe
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from tests.analysis.preparation import kinds
from tests.analysis.preparation.kinds import named
from tests.tables import table_of

EDGER = json.loads(Path(__file__).with_name("edger.json").read_text())
TABLES = {
    "counts": kinds.counts(genes=700),
    "intensities": kinds.intensities()[0],
    "composition": kinds.parts(),
    "spectra": kinds.spectra(),
}


def prepared(values, with_filler=False, **settings):
    names = tuple(named(values))
    return learn_recipe(values, names, Settings().changed(**settings), with_filler=with_filler)


def as_kind(kind, **changes):
    return Settings().changed(**steps_for(kind) | changes)


def test_counts_give_the_pca_of_edgers_log_counts_per_million():
    table = table_of(named(np.array(EDGER["counts"], dtype=float)))
    everything = dict.fromkeys(table.columns, "feature")
    fit = fit_table(table, as_kind("counts", most_variable=12, roles=everything))
    assert fit.features == tuple(f"f{index}" for index in EDGER["top"])
    np.testing.assert_allclose(fit.model.variances, EDGER["variances"], rtol=1e-9)
    np.testing.assert_allclose(abs(fit.scores([0])[:, 0]), np.abs(EDGER["pc1"]), rtol=1e-9)


@pytest.mark.parametrize("reads", [2e4, 2e6, 5e7])
def test_at_any_depth_pc1_is_the_treatment_and_not_the_depth(reads):
    values = kinds.counts(reads=reads)
    pc1 = fit_table(table_of(named(values)), as_kind("counts")).scores([0])[:, 0]
    assert np.corrcoef(pc1, np.arange(8) % 2)[0, 1] ** 2 > 0.8
    assert abs(np.corrcoef(pc1, values.sum(axis=1))[0, 1]) < 0.3


@pytest.mark.parametrize(("method", "error"), [("quotient", 0.03), ("median", 0.12)])
def test_normalising_recovers_each_samples_dilution(method, error):
    values, dilutions = kinds.intensities()
    values[0, values[0].argsort()[-3:]] *= 100  # this would mislead a total
    found = values[:, 0] / prepared(values, normalise=method)[1][:, 0] / dilutions
    np.testing.assert_allclose(found / np.median(found), 1, atol=error)


def test_quotients_ignore_zeros_and_gaps_as_numpys_masked_median_does():
    values = kinds.intensities(samples=9, features=14)[0]
    values[[0, 0, 3, 5], [1, 2, 2, 7]] = 0, np.nan, 0, np.nan
    masked = np.ma.masked_array(values, ~(values > 0))
    levels = np.ma.median(masked / np.ma.median(masked, axis=0), axis=1).data
    np.testing.assert_allclose(prepared(values, normalise="quotient")[1], values / levels[:, None])


def test_a_gap_does_not_make_its_row_look_shallow():
    values = np.outer([1.0, 2, 3, 2, 1, 3], [70, 20, 10])
    values[1, 0] = np.nan
    np.testing.assert_allclose(prepared(values, normalise="total")[1][1, 1:], [40, 20], rtol=1e-6)


def test_an_empty_sample_is_named_and_left_as_it_is():
    values = kinds.counts(genes=50)
    values[2] = 0
    recipe, after = prepared(values, normalise="total")
    assert not after[2].any() and [note.code for note in recipe.notes()] == ["blank-rows"]


def test_log_ratios_keep_aitchisons_distances_whatever_the_rows_add_up_to():
    parts = kinds.parts()
    after = prepared(parts * np.arange(1, 51)[:, None], log_kind="ratio")[1]
    np.testing.assert_allclose(after, np.log(parts / gmean(parts, axis=1)[:, None]), atol=1e-12)
    first, second = np.triu_indices(5, 1)
    ratios = np.log(parts[:, first] / parts[:, second])
    np.testing.assert_allclose(pdist(after), pdist(ratios) / np.sqrt(5))


def test_a_zero_part_gets_a_stated_share_of_the_smallest_one():
    parts = np.array([[50.0, 50, 0], [60, 38, 2], [70, 20, 10]])
    recipe, after = prepared(parts, log_kind="ratio")
    assert np.exp(after[0, 2] - after[0, 0]) == pytest.approx(1.3 / 50)
    assert "1 zero" in recipe.notes()[0].text and "65%" in recipe.sentences()[0]


@pytest.mark.parametrize(("order", "window"), [(1, 3), (1, 11), (2, 15)])
def test_derivatives_match_scipy_after_snv(order, window):
    values = kinds.spectra()
    after = prepared(values, snv=True, derivative=order, derivative_window=window)[1]
    expected = savgol_filter(zscore(values, axis=1, ddof=1), window, 2, deriv=order, axis=1)
    np.testing.assert_allclose(after, expected, atol=1e-12)


@pytest.mark.parametrize("order", [1, 2])
def test_undoing_a_derivative_gives_curves_that_have_it(order):
    values = kinds.spectra()
    recipe, after = prepared(values, derivative=order)
    np.testing.assert_allclose(
        recipe.apply(recipe.undo(after[::-1], values)), after[::-1], atol=1e-6
    )


@pytest.mark.parametrize("kind", TABLES)
def test_undoing_gives_back_the_file_and_nothing_overwrites_it(kind):
    values = TABLES[kind].copy()
    recipe, after = prepared(values, **steps_for(kind))
    np.testing.assert_array_equal(values, TABLES[kind])
    np.testing.assert_allclose(recipe.undo(after, values), values, rtol=1e-9, atol=1e-7)


@pytest.mark.parametrize("kind", TABLES)
def test_a_new_row_alone_lands_where_it_was_fitted(kind):
    values = TABLES[kind].copy()
    values[3, 1] = np.nan
    result = analyze(table_of(named(values)), as_kind(kind, derivative=int(kind == "spectra")))
    for row in (0, 3):
        found = project(reference(result), table_of(named(values[[row]]))).scores[0]
        np.testing.assert_allclose(found, result.scores(result.kept)[row], atol=1e-8)


@pytest.mark.parametrize("log_kind", ["plain", "counts", "ratio"])
def test_a_negative_value_in_a_new_row_counts_as_a_gap(log_kind):
    recipe, _ = prepared(kinds.parts(), with_filler=True, log_kind=log_kind, normalise="total")
    new = np.array([[40.0, 30, -1, 20, 10]])
    assert recipe.unloggable(new).tolist() == [[False, False, True, False, False]]
    assert np.isfinite(recipe.apply(new)).all()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"log_kind": "counts"}, "Counts cannot be negative, and some values of f2"),
        ({"log_kind": "ratio"}, "Parts of a whole cannot be negative"),
        ({"derivative": 1}, "needs as many features"),
        ({"derivative": 1, "derivative_window": 4}, "odd number"),
        ({"derivative": 3}, "1 or 2"),
        ({"most_variable": 1}, "at least two"),
    ],
)
def test_a_step_that_cannot_apply_says_why(settings, words):
    values = kinds.parts()
    values[0, 2] = -1
    with pytest.raises(Refusal, match=words):
        prepared(values, **settings)
