"""What scikit-learn's users do to a PCA besides fitting it, checked against its own."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import config_context, decomposition
from sklearn.pipeline import make_pipeline

from pca_engine import PCA

TABLE = np.random.default_rng(0).normal(size=(300, 40))


def theirs():
    return decomposition.PCA(5, svd_solver="full").fit(TABLE)


@pytest.mark.parametrize("solver", ["randomized", "arpack"])
def test_a_solver_asked_for_by_name_finds_the_axes_to_rounding(solver):
    assert_allclose(
        PCA(5, svd_solver=solver).fit(TABLE).components_, theirs().components_, atol=1e-11
    )


def test_components_may_be_cut():
    ours, other = PCA(5).fit(TABLE), theirs()
    ours.components_, other.components_ = ours.components_[:2], other.components_[:2]
    scores = ours.transform(TABLE)
    assert_allclose(scores, other.transform(TABLE), atol=1e-10)
    assert_allclose(ours.inverse_transform(scores), other.inverse_transform(scores), atol=1e-10)


def test_components_and_mean_may_be_assigned_without_a_fit():
    ours, other = PCA(), theirs()
    ours.components_, ours.mean_ = other.components_, other.mean_
    assert_allclose(ours.transform(TABLE), other.transform(TABLE), atol=1e-10)


def test_missing_or_unexpected_feature_names_are_warned_of():
    frame = pd.DataFrame(TABLE).add_prefix("v")
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        PCA(2).fit(frame).transform(TABLE)
    with pytest.warns(UserWarning, match="was fitted without feature names"):
        PCA(2).fit(TABLE).transform(frame)


def test_metadata_routing_asks_for_nothing():
    assert PCA().get_metadata_routing().consumes("fit", ["sample_weight"]) == set()
    with config_context(enable_metadata_routing=True):
        assert make_pipeline(PCA(2)).fit_transform(TABLE).shape == (300, 2)


def test_sparse_input_keeps_as_many_components_as_in_scikit_learn():
    table = sparse.random_array((60, 12), density=0.3, rng=0)
    assert PCA().fit(table).n_components_ == decomposition.PCA().fit(table).n_components_


def test_the_full_solver_refuses_sparse_input_with_a_type_error():
    with pytest.raises(TypeError, match="sparse"):
        PCA(svd_solver="full").fit(sparse.csr_array(TABLE))
