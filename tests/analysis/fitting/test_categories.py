import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_workbench.analysis.diagnostics.kmo_bartlett import adequacy
from pca_workbench.analysis.fitting.categories import raw_inputs, unseen_notes
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.retention.rules import METHODS, advice
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from tests.reference.fitting_rates import on_unrelated_categories, share_with_categories
from tests.simulated import mixed_result, one_factor_mixed, unrelated_codes, with_gaps
from tests.tables import measurements, table_of

RECORDED = json.loads((Path(__file__).parents[2] / "reference/mixed.json").read_text())
COLUMNS = RECORDED["table"]
WORDS = ("build", "era", "sold")
FIRST = range(3)


def including(columns, names=WORDS, roles=(), **settings):
    chosen = (*((name, "feature") for name in names), *roles)
    return analyze(table_of(columns), Settings(roles=chosen, **settings))


def note(result, code):
    return next(note for note in result.notes if note.code == code)


def test_mixed_data_matches_factominer():
    result, famd = including(COLUMNS, convention="factominer"), RECORDED["famd"]
    variables, scores = result.fit.variables, result.scores(FIRST)
    signs = np.sign(scores[0] * famd["scores"][0])
    assert_allclose(result.eigenvalues, famd["eigenvalues"], atol=1e-8)
    assert_allclose(scores[:5] * signs, famd["scores"], atol=1e-8)
    assert_allclose(variables.explained(result.correlations(FIRST)), famd["explained"], atol=1e-8)
    shares = variables.summed(result.weights(FIRST) ** 2)
    assert_allclose(100 * shares, famd["contributions"], atol=1e-7)
    assert_allclose(result.fit.centres(scores)[2:] * signs, famd["centres"], atol=1e-8)


def test_categories_alone_match_multiple_correspondence_analysis():
    result = including(COLUMNS, roles=(("weight", "ignore"), ("price", "ignore")))
    assert_allclose(100 * result.ratios, RECORDED["mca"]["percent"], atol=1e-7)
    explained = result.fit.variables.explained(result.correlations(FIRST))
    assert_allclose(explained, RECORDED["mca"]["eta2"], atol=1e-8)


@pytest.mark.parametrize(("rows", "values"), [(4000, (2, 7, 3, 40, 2, 2)), (25, (9, 12, 8))])
def test_counting_gives_what_the_dense_matrix_would(rows, values):
    rng = np.random.default_rng(0)
    codes = np.array([unrelated_codes(rng, rows, count, 0.3) for count in values])
    codes[1:][rng.random(codes[1:].shape) < 0.1] = -1
    fit = mixed_result(rng.normal(1e6, 3, (rows, 2)), codes).fit
    scaled = fit.model.scaled(fit.model.recipe.apply(fit.raw()))
    assert_allclose(scaled.mean(axis=0), 0, atol=1e-8)
    assert_allclose(scaled.var(axis=0, ddof=1), fit.column_variances)
    expected = np.linalg.svdvals(scaled) ** 2 / (rows - 1)
    assert_allclose(fit.model.variances, expected[: fit.rank])
    assert fit.rank == min(rows - 1, fit.variables.dimensions)
    assert_allclose(fit.scores(FIRST), scaled @ fit.model.axes[:3].T, atol=1e-8)


def test_the_lazy_matrix_is_indexed_like_a_dense_one():
    fit = including(COLUMNS).fit
    dense = fit.model.recipe.apply(fit.raw())
    everyone = slice(None)
    for index in (3, slice(2, 9), [5, 1], (everyone, 4), (everyone, [6, 0]), np.ix_([1, 2], [3])):
        assert np.array_equal(fit.values[index], dense[index])


def test_the_indicators_are_never_stored():
    rng, rows = np.random.default_rng(0), 40_000
    codes = rng.integers(100, size=(5, rows))
    tracemalloc.start()
    fit = mixed_result(rng.normal(size=(rows, 2)), codes).fit
    fit.scores(FIRST)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * fit.values.size / 8


def test_numbers_can_be_codes_of_a_category():
    coded = COLUMNS | {"era": [30 - "adbc".index(era) for era in COLUMNS["era"]]}
    result = including(coded, ("build", "sold"), roles=(("era", "category"),))
    assert_allclose(result.ratios, including(COLUMNS).ratios)


def test_categories_are_weighed_against_standardised_numbers_under_any_scaling():
    result = including(COLUMNS, scale="center")
    assert_allclose(result.ratios, including(COLUMNS).ratios)
    assert "standardised" in note(result, "scaling-overruled").text


def test_a_table_that_is_mostly_categories_offers_them_but_not_its_outcome():
    table = table_of(COLUMNS | {"Churn": COLUMNS["sold"]})
    offer = note(analyze(table, Settings()), "categories-left-out")
    assert offer.warning
    included = analyze(table, Settings().changed(**offer.fix.changes))
    assert included.fit.inputs == tuple(COLUMNS)
    mostly_numbers = analyze(table_of(measurements(70) | {"era": COLUMNS["era"]}), Settings())
    assert "categories-left-out" not in [note.code for note in mostly_numbers.notes]


def test_thousands_of_values_are_refused_by_name():
    columns = measurements(3000) | {"street": [f"s{row}" for row in range(3000)]}
    with pytest.raises(Refusal, match="street has 3,000 different values"):
        including(columns, ["street"])


def test_two_rare_values_in_one_row_make_no_component():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=(2, 1000))
    codes[0, :20], codes[1, 0], codes[1, 100:119] = np.arange(3, 23), 3, np.arange(4, 23)
    result = mixed_result(rng.normal(size=(1000, 1)), codes)
    assert result.fit.variables.categories[0].values == ("L0", "L1", "L2", "(rare values)")
    assert result.eigenvalues[0] < 1.2
    assert "c0 (20)" in note(result, "rare-values").text


def test_gaps_in_the_same_rows_make_no_component():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=(4, 600))
    codes[:, :100] = -1
    result = mixed_result(rng.normal(size=(600, 1)), codes)
    assert result.eigenvalues[0] < 1.35
    assert "400 empty cells" in note(result, "category-gaps").text
    assert mixed_result(rng.normal(size=(600, 1)), codes, missing="drop").fit.n_rows == 500


def test_a_column_of_ticks_counts_its_empty_cells():
    ticks = COLUMNS | {"sold": ["x" if sold == "yes" else "" for sold in COLUMNS["sold"]]}
    assert_allclose(including(ticks, missing="drop").ratios, including(COLUMNS).ratios)


def test_a_filter_that_leaves_one_value_leaves_the_category_out():
    result = including(COLUMNS, where=("sold=yes",))
    assert result.fit.variables.names == ("weight", "price", "build", "era")
    assert "sold" in note(result, "constant-column").text


def test_gaps_among_the_numbers_keep_each_number_at_one_share():
    rng = np.random.default_rng(0)
    numbers = with_gaps(rng, rng.normal(size=(200, 1)) + rng.normal(size=(200, 3)), 0.2)
    fit = mixed_result(numbers, rng.integers(3, size=(2, 200))).fit
    assert_allclose(fit.model.variances @ fit.model.axes**2, fit.column_variances)


def test_new_rows_are_matched_by_text_and_an_unseen_value_counts_as_average():
    fit = including(COLUMNS).fit
    first = {name: [values[0]] * 4 for name, values in COLUMNS.items()}
    eras = [COLUMNS["era"][0], f" {COLUMNS['era'][0].upper()}", "future", ""]
    new = table_of(dict(reversed((first | {"era": eras}).items())))
    matching = (new, fit.inputs, fit.variables.categories, np.arange(4))
    scaled = fit.model.scaled(fit.model.recipe.apply(raw_inputs(*matching)))
    assert_allclose(scaled[:2], fit.model.scaled(fit.values[[0, 0]]))
    assert_allclose(scaled[2:, fit.variables.features(3)], 0, atol=1e-12)
    (unseen,) = unseen_notes(*matching)
    assert "(future) in 1 row" in unseen.text


@pytest.mark.parametrize(
    ("rows", "values", "steepness"), [(100, 5, 1), (1000, 25, 1), (8000, 15, 3)]
)
def test_unrelated_categories_seldom_give_a_component(rows, values, steepness):
    assert on_unrelated_categories(rows, values, steepness, 30) <= 0.14


@pytest.mark.parametrize(("rows", "values", "categories"), [(150, 3, 5), (400, 9, 9)])
def test_the_interval_on_a_share_holds_the_truth(rows, values, categories):
    assert share_with_categories(rows, values, categories, 20)[2] >= 0.85


def test_kaiser_takes_the_average_direction_and_every_rule_answers():
    result = including(COLUMNS)
    above_one = np.count_nonzero(np.array(RECORDED["famd"]["eigenvalues"]) > 1)
    assert advice(result.fit, "kaiser").count == above_one
    fit = one_factor_mixed(np.random.default_rng(0), 300, 2, 5).fit
    assert [advice(fit, rule).count for rule in METHODS] == [1] * 5


def test_kmo_says_why_it_does_not_apply():
    assert "categories" in adequacy(including(COLUMNS).fit).verdict
