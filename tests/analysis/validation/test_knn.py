import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.knn import (
    Experiment,
    Outcome,
    beyond_chance,
    compare,
    with_components,
)
from tests.tables import matrix_of, measurements, table_of


@pytest.mark.parametrize(
    ("name", "column", "without", "reduced", "count"),
    [("digits", "digit", 99.26, 99.07, 28), ("iris", "species", 100, 100, 2)],
)
def test_the_classic_hold_out(name, column, without, reduced, count):
    found = compare(fit_table(example_table(name), Settings(scale="center")), Experiment(column))
    assert round(100 * found.unreduced.accuracy, 2) == without
    assert round(100 * found.usual.accuracy, 2) == reduced
    assert found.usual.counts == (count,)


@pytest.mark.parametrize("whiten", [False, True])
def test_cross_validation_equals_a_pipeline(whiten):
    rng, columns = np.random.default_rng(0), measurements(120, 6, factors=3, noise=1)
    labels = np.array(list("abc"))[np.digitize(columns["v0"] + rng.normal(size=120), [28, 33])]
    labels[:15] = np.repeat(list("abc"), 5)
    for values in columns.values():
        values[rng.random(120) < 0.1] = np.nan
    fit = fit_table(table_of(columns | {"kind": labels.tolist()}), Settings(missing="median"))
    experiment = Experiment("kind", "folds", 3, whiten)
    found = compare(fit, experiment)

    def reference(*steps):
        pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), *steps)
        folds = StratifiedKFold(5, shuffle=True, random_state=42)
        return cross_val_score(pipeline, matrix_of(columns), labels, cv=folds)

    for outcome, steps in (
        (found.unreduced, [KNeighborsClassifier(3)]),
        (found.baseline, [DummyClassifier()]),
        (found.usual, [PCA(0.95, whiten=whiten), KNeighborsClassifier(3)]),
        (found.curve[1], [PCA(2, whiten=whiten), KNeighborsClassifier(3)]),
        (with_components(fit, experiment, 4), [PCA(4, whiten=whiten), KNeighborsClassifier(3)]),
    ):
        expected = reference(*steps)
        np.testing.assert_allclose(outcome.accuracies, expected)
        assert outcome.spread == pytest.approx(expected.std(ddof=1))


def test_the_smallest_table_gets_fewer_neighbours_and_components():
    fit = fit_table(table_of(measurements(6, 30) | {"kind": list("ababab")}), Settings())
    for scheme in ("holdout", "folds"):
        found = compare(fit, Experiment("kind", scheme))
        assert (found.neighbours, found.notes[0].code) == (2, "fewer-neighbours")
        assert set(with_components(fit, Experiment("kind", scheme), 5).counts) == {3}


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 0), (6, 0), (9, 1), (8, 2), (3, 13)])
def test_chance_is_judged_by_the_sign_test(wins, losses):
    first = np.array([True] * wins + [False] * losses + [True] * 50)
    second = np.array([False] * wins + [True] * losses + [True] * 50)
    expected = wins + losses > 0 and binomtest(wins, wins + losses).pvalue < 0.05
    assert beyond_chance(Outcome((first,)), Outcome((second,))) == expected
