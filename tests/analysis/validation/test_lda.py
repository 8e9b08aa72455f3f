import numpy as np
import pytest
from scipy.linalg import eigh
from sklearn.datasets import load_wine

from pca_workbench.analysis.components.associations import between_groups
from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.lda import discriminant
from pca_workbench.notes import Refusal
from tests.tables import measurements, table_of


def test_the_axes_solve_fishers_eigenproblem():
    data, target = load_wine(return_X_y=True)
    within = data - np.array([data[target == code].mean(axis=0) for code in range(3)])[target]
    shares, axes = eigh(np.cov((data - within).T), np.cov(data.T))
    found = discriminant(fit_table(example_table("wine"), Settings()), "cultivar")
    np.testing.assert_allclose(between_groups(found.scores, target), shares[:-3:-1])
    for ours, theirs in zip(found.scores.T, (data @ axes[:, :-3:-1]).T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) == pytest.approx(1)


def test_two_groups_have_one_axis():
    fit = fit_table(example_table("breast_cancer"), Settings())
    assert discriminant(fit, "diagnosis").scores.shape == (569, 1)


def test_a_wide_table_does_not_separate_groups_drawn_by_lot():
    table = table_of(measurements(60, 58, noise=5) | {"lot": list("ab") * 30})
    found = discriminant(fit_table(table, Settings()), "lot")
    assert [note.code for note in found.notes] == ["lda-on-components"]
    assert between_groups(found.scores, found.classes.codes)[0] < 0.6


def test_groups_without_inner_spread_are_explained():
    table = table_of({"a": [0.5, 1.5] * 4, "b": [2.5, 0.5] * 4, "kind": list("xy") * 4})
    with pytest.raises(Refusal, match="between and within"):
        discriminant(fit_table(table, Settings()), "kind")
