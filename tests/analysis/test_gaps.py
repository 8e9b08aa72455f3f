import numpy as np
import pytest
from sklearn.impute import SimpleImputer

from pca_workbench.analysis.gaps import learn_filler
from pca_workbench.analysis.preparation.em import learn_em_filler
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from tests.tables import matrix_of, measurements, table_of


@pytest.fixture(params=["em", "iterative"])
def estimate(request):
    return request.param


def hide(truth, share=0.1):
    hidden = np.random.default_rng(5).random(truth.shape) < share
    return np.where(hidden, np.nan, truth), hidden


def filled(values, method):
    copy = values.copy()
    (learn_em_filler(values) if method == "em" else learn_filler(values, method)).fill(copy)
    return copy


def error_against_the_mean(truth, estimate):
    values, hidden = hide(truth)
    ours, plain = (
        ((guess - truth) / truth.std(axis=0))[hidden]
        for guess in (filled(values, estimate), SimpleImputer().fit_transform(values))
    )
    return np.sqrt((ours @ ours) / (plain @ plain))


@pytest.mark.parametrize("method", ["mean", "median"])
def test_simple_fills_match_scikit_learn(method):
    values, _ = hide(matrix_of(measurements()))
    assert filled(values, method) == pytest.approx(
        SimpleImputer(strategy=method).fit_transform(values)
    )


@pytest.mark.parametrize("shape", [(200, 12), (40, 300), (3000, 8)])
def test_hidden_cells_come_back_far_closer_than_with_the_mean(shape, estimate):
    assert error_against_the_mean(matrix_of(measurements(*shape, factors=3)), estimate) < 0.55


@pytest.mark.parametrize("shape", [(200, 12), (40, 300)])
def test_on_noise_the_fill_invents_little(shape, estimate):
    assert error_against_the_mean(np.random.default_rng(0).normal(size=shape), estimate) < 1.08


def test_known_cells_are_untouched_and_fitted_rows_project_to_their_scores():
    values, hidden = hide(matrix_of(measurements()))
    result = analyze(table_of({f"v{i}": column for i, column in enumerate(values.T)}), Settings())
    assert (result.fit.values[~hidden] == values[~hidden]).all()
    assert f"Filled {hidden.sum()} empty cells" in " ".join(note.text for note in result.notes)
    model = result.model
    assert model.scores(model.recipe.apply(values)) == pytest.approx(result.scores(result.kept))


def test_an_exactly_dependent_cell_is_recovered(estimate):
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    values = np.column_stack([a, b, a + b, a - b])
    values[0, 2] = np.nan
    assert filled(values, estimate)[0, 2] == pytest.approx(a[0] + b[0], abs=0.01)


def test_one_freak_value_does_not_carry_its_rows_gaps_out_of_range(estimate):
    values = np.exp(matrix_of(measurements(200, 8, factors=2)) / 20)
    values[0, 0], values[0, 3:] = 50 * values[:, 0].max(), np.nan
    guess, others = filled(values, estimate)[0, 3:], values[1:, 3:]
    assert (guess >= others.min(axis=0) - 0.51 * others.std(axis=0)).all()
    assert (guess <= others.max(axis=0) + 0.51 * others.std(axis=0)).all()


def test_a_column_without_negative_values_gets_none(estimate):
    rng = np.random.default_rng(0)
    values, _ = hide(np.exp(2 * rng.normal(size=(300, 1)) + rng.normal(size=(300, 10))))
    assert filled(values, estimate).min() >= 0


def test_a_row_that_is_far_out_as_a_whole_keeps_its_level(estimate):
    rng = np.random.default_rng(0)
    truth = np.append(rng.normal(size=59), 8)[:, None] + rng.normal(0, 0.05, (60, 40))
    values = truth.copy()
    values[-1, 5] = np.nan
    assert filled(values, estimate)[-1, 5] == pytest.approx(8, abs=0.3)
