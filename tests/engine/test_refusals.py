import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pca_engine import PCA, SOLVERS
from tests.engine.reference import normal

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(("value", "message"), [(np.nan, "NaN"), (-np.inf, "infinity")])
@pytest.mark.parametrize("row", [0, 301])
def test_values_that_are_not_finite(solver, value, message, row):
    X = normal(500, 4)
    fitted = PCA(svd_solver=solver).fit(X)
    X[row, 2] = value
    for method in (fitted.transform, fitted.score, fitted.fit):
        with pytest.raises(ValueError, match=message):
            method(X)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (normal(5, 2) * 1j, "Complex"),
        ([["a", "b"], ["c", "d"]], "must hold numbers"),
        (pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), "real numbers only"),
        (pd.DataFrame({"a": [1.0, 2], "b": pd.array([1, None])}), "gaps|NaN"),
        (np.ma.masked_less(normal(5, 2), 0), "masked"),
        (sparse.csr_array([[np.nan, 0], [1, 2]]), "NaN"),
        ([1, 2, 3], "2D"),
        (np.empty((0, 3)), "0 sample"),
        ([[1, 2, 3]], "at least 2 rows"),
        (np.full((7, 3), 0.1), "constant"),
        (np.full((3, 7), 0.1), "constant"),
        (sparse.csr_array(np.full((7, 3), 0.1)), "constant"),
        (normal(5, 2) * 1e200, "Rescale"),
        (normal(5, 2) * 1e-200, "Rescale"),
    ],
)
@pytest.mark.parametrize("scale", [False, True])
def test_unusable_tables(X, message, scale):
    with pytest.raises(ValueError, match=message):
        PCA(scale=scale).fit(X)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("n_components", value) for value in (-1, 6, 1.5, 0.0, np.nan, True, "all", "mle", [2])),
        ("svd_solver", "qr"),
        ("scale", "yes"),
        ("whiten", None),
        ("tol", -1),
        ("iterated_power", 1.5),
        ("n_oversamples", 0),
        ("power_iteration_normalizer", "SVD"),
        ("random_state", "seed"),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        PCA(**{name: value}).fit(normal(5, 8))
