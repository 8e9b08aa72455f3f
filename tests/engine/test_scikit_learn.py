"""The same answers and the same interface as scikit-learn's PCA."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import config_context, decomposition
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import pca_engine
from pca_engine import PCA, SOLVERS
from tests.engine.reference import correlated, normal

WINE = load_wine(as_frame=True).data
ATTRIBUTES = [name for name in vars(decomposition.PCA().fit(normal(5, 2))) if name.endswith("_")]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "pca",
    [PCA(), PCA(2, scale=True, whiten=True), *(PCA(svd_solver=name) for name in SOLVERS[1:])],
    ids=repr,
)
def test_check_estimator(pca):
    results = estimator_checks.check_estimator(pca, on_fail=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize(
    "check",
    [
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_global_output_transform_pandas",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
    ],
)
@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
def test_optional_transformer_checks(check):
    getattr(estimator_checks, check)("PCA", PCA())


def test_six_points():
    pca = PCA(2).fit([[-1, -1], [-2, -1], [-3, -2], [1, 1], [2, 1], [3, 2]])
    assert_allclose(pca.explained_variance_ratio_, [0.99244289, 0.00755711], atol=1e-8)
    assert_allclose(pca.singular_values_, [6.30061232, 0.54980396], atol=1e-8)


def test_wine():
    pca = PCA(0.85, scale=True)
    first = [3.31675081, 1.44346263, -0.16573904, -0.21563119, 0.69304284, 0.22388013]
    assert_allclose(pca.fit_transform(WINE)[0], first, atol=1e-8)
    assert_allclose(pca.explained_variance_[:3], [4.73243698, 2.51108093, 1.45424187], atol=1e-8)
    assert_allclose(pca.scale_, StandardScaler().fit(WINE).scale_)
    assert pca.total_variance_ == pytest.approx(13 * 178 / 177)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("shape", [(120, 30), (30, 120)])
@pytest.mark.parametrize("k", [0, 4, 0.9])
def test_every_attribute_and_method(solver, shape, k):
    X, new = correlated(*shape), normal(7, shape[1], 5)
    ours, theirs = PCA(k, svd_solver=solver).fit(X), decomposition.PCA(k, svd_solver="full").fit(X)
    for name in ATTRIBUTES:
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-7, err_msg=name)
    for name in ("transform", "score_samples", "score"):
        assert_allclose(getattr(ours, name)(new), getattr(theirs, name)(new), atol=1e-6)
    assert_allclose(ours.get_covariance(), theirs.get_covariance(), atol=1e-7)
    assert_allclose(ours.get_precision(), theirs.get_precision(), atol=1e-6)
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())


@pytest.mark.parametrize("whiten", [False, True])
def test_scale_is_a_standard_scaler_in_front(whiten):
    ours = PCA(4, scale=True, whiten=whiten).fit(WINE)
    theirs = make_pipeline(StandardScaler(), decomposition.PCA(4, whiten=whiten)).fit(WINE)
    scores = theirs.transform(WINE)
    assert_allclose(ours.transform(WINE), scores, atol=1e-10)
    assert_allclose(ours.inverse_transform(scores), theirs.inverse_transform(scores))


def test_whitening_leaves_the_model_of_the_data_alone():
    X = correlated(80, 6)
    assert_allclose(PCA(whiten=True).fit(X).get_covariance(), np.cov(X.T), atol=1e-12)


def test_a_singular_model_scores_within_its_span():
    X = normal(50, 2) @ normal(2, 4, 1)
    pca, rows = PCA().fit(X), np.vstack([X, normal(1, 4, 2)])
    model = stats.multivariate_normal(X.mean(axis=0), np.cov(X.T), allow_singular=True)
    assert_allclose(pca.score_samples(rows), model.logpdf(rows))
    assert_allclose(pca.get_precision(), np.linalg.pinv(np.cov(X.T), rcond=1e-10), atol=1e-9)


def test_grid_search_finds_the_true_dimension():
    X = normal(300, 3) @ normal(3, 10, 1) + 0.1 * normal(300, 10, 2)
    search = GridSearchCV(make_pipeline(PCA()), {"pca__n_components": [1, 2, 3, 6]}).fit(X)
    assert search.best_params_ == {"pca__n_components": 3}


def test_frames_through_clone_pickle_and_pipeline():
    frame = WINE.set_axis(WINE.index + 100)
    pipeline = clone(make_pipeline(StandardScaler(), PCA(2)).set_output(transform="pandas"))
    scores = pickle.loads(pickle.dumps(pipeline.fit(frame))).transform(frame)
    assert list(scores.columns) == ["pca0", "pca1"]
    assert scores.index.equals(frame.index)
    assert "PCA(n_components=2)" in repr(pipeline)
    with config_context(transform_output="pandas"):
        assert isinstance(PCA().fit_transform(frame), pd.DataFrame)


@pytest.mark.parametrize("frame", [WINE, pd.DataFrame(WINE.to_numpy())])
def test_columns_are_matched_by_name(frame):
    pca = PCA(3, scale=True).fit(frame)
    assert_allclose(pca.transform(frame.iloc[:, ::-1]), pca.transform(frame), atol=1e-12)


def test_unknown_columns_are_named():
    with pytest.raises(ValueError, match=r"Missing: ash\. Unexpected: dust\."):
        PCA().fit(WINE).transform(WINE.rename(columns={"ash": "dust"}))


def test_use_before_fit():
    with pytest.raises(NotFittedError):
        PCA().transform(WINE)


def test_only_numpy_is_imported():
    code = (
        "import sys, numpy, numpy.random; before = set(sys.modules); from pca_engine import PCA;"
        "PCA().fit_transform(numpy.eye(3));"
        "print({m.split('.')[0] for m in set(sys.modules) - before}"
        " - sys.stdlib_module_names - {'numpy'})"
    )
    root = Path(pca_engine.__file__).parents[1]
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"{'pca_engine'}"
    )
