"""The PCA estimator."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np

from pca_engine.arrays import (
    Matrix,
    Table,
    Vector,
    as_table,
    is_sparse,
    output_type,
    require_finite,
    storage_precision,
)
from pca_engine.blocks import row_slices
from pca_engine.centred import Columns
from pca_engine.dimension import components_for_share, minka_dimension
from pca_engine.full import solve_full
from pca_engine.iterative import AUTO_TOLERANCE, FULL_TOLERANCE
from pca_engine.options import Iteration, check_parameters, is_share
from pca_engine.probabilistic import Gaussian
from pca_engine.projection import project
from pca_engine.protocol import Transformer
from pca_engine.routes import decompose
from pca_engine.spectrum import Spectrum, count_real, mean_discarded, padded, with_fixed_signs
from pca_engine.streaming import RunningSummary, with_rows

# Variances above this share of the largest are reported as measured, even past `rank_`.
_ALWAYS_REPORTED = 1e-16


class PCA(Transformer):
    """Principal component analysis of a table with n rows and p columns.

    Parameters
    ----------
    n_components : int, float, "mle" or None
        A number of components, a share of the variance to reach, Minka's estimate, or all.
    scale : bool
        Divide each column by its population standard deviation, as `StandardScaler` does.
    whiten : bool
        Give the scores unit variance. Components past `rank_` then score zero.
    svd_solver : str
        One of `SOLVERS`. "auto" takes the quickest route that is exact.
    random_state : int, Generator, RandomState or None
        Seeds the starting vectors of "randomized" and "arpack".
    tol : float
        Residual, relative to each eigenvalue, at which those two stop. 0 means to rounding.
    iterated_power, n_oversamples
        A fixed number of power steps for "randomized", and its spare vectors.
    copy, power_iteration_normalizer
        Accepted for scikit-learn's callers. The input is never changed, and QR is always used.

    Attributes
    ----------
    components_ : (k, p)
        Orthonormal axes, largest variance first, each with its largest weight positive.
    explained_variance_, explained_variance_ratio_, singular_values_ : (k,)
        Variances are over n - 1.
    mean_, scale_ : (p,)
        In the original units. `scale_` is 1 for a constant column, and None without `scale`.
    total_variance_, noise_variance_ : float
        The variance of all columns together, and the mean of the discarded eigenvalues.
    rank_ : int
        How many of the k components are more than rounding noise.
    svd_solver_ : str
        The route that ran.

    Examples
    --------
    >>> import numpy as np
    >>> from pca_engine import PCA
    >>> table = np.array([[1.0, 10], [2, 30], [3, 20], [4, 40]])
    >>> pca = PCA(1, scale=True)
    >>> pca.fit_transform(table)[[0, 3]].round(2).tolist()
    [[-1.9], [1.9]]
    >>> pca.explained_variance_ratio_.round(2).tolist()
    [0.9]
    """

    _in_float32 = False

    def __init__(
        self,
        n_components: int | float | str | None = None,
        *,
        scale: bool = False,
        whiten: bool = False,
        svd_solver: str = "auto",
        random_state: Any = 0,
        copy: bool = True,
        tol: float = 0.0,
        iterated_power: int | str = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
    ) -> None:
        self.n_components = n_components
        self.scale = scale
        self.whiten = whiten
        self.svd_solver = svd_solver
        self.random_state = random_state
        self.copy = copy
        self.tol = tol
        self.iterated_power = iterated_power
        self.n_oversamples = n_oversamples
        self.power_iteration_normalizer = power_iteration_normalizer

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the components of X, of shape (n, p). `y` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and return exactly what `transform(X)` would."""
        return self._in_container(self._scores(self._fit(X)), X)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Add rows. The result is that of `fit` on all rows so far, once there are enough.

        >>> import numpy as np
        >>> table = np.random.default_rng(0).normal(size=(100, 4))
        >>> chunked = PCA(2).partial_fit(table[:30]).partial_fit(table[30:])
        >>> np.allclose(chunked.components_, PCA(2).fit(table).components_)
        True
        """
        check_parameters(vars(self))
        started = hasattr(self, "n_features_in_")
        table = self._matching_table(X) if started else as_table(X)
        p = table.shape[1]
        if isinstance(self.n_components, Integral) and int(self.n_components) > p:
            raise ValueError(f"n_components={self.n_components} must be at most n_features={p}.")
        summary = with_rows(self._rows_so_far() if started else None, table)
        columns, n = summary.columns(self.scale), summary.n_rows
        self._summary: RunningSummary | None = summary
        self._precision: float = max(storage_precision(table), getattr(self, "_precision", 0.0))
        self.n_samples_seen_ = n
        if not started:
            self._remember_columns(X, table)
        if self._shortfall(n, p) is None and columns.total_squares > 0:
            k = self._components_to_solve(n, p)
            self._adopt(columns, solve_full(summary.root * columns.weights, n, k))
        return self

    def transform(self, X: Any) -> Any:
        """Scores of shape (n, k). A data frame's columns are matched by name."""
        return self._in_container(self._scores(self._new_rows(X)), X)

    def inverse_transform(self, X: Any) -> Matrix:
        """Rows of shape (n, p), in the original units, from scores of shape (n, k).

        >>> pca = PCA(1).fit([[0, 0], [1, 2], [2, 4]])
        >>> pca.inverse_transform(pca.transform([[3, 6]])).round(9).tolist()
        [[3.0, 6.0]]
        """
        self._require_fit()
        k = len(self.components_)
        scores = as_table(X) if k else np.asarray(X)
        require_finite(scores)
        if scores.shape[1] != k:
            raise ValueError(f"X has {scores.shape[1]} columns, but there are {k} components.")
        axes = self.components_ * self._units()
        if self.whiten:
            axes *= self._spreads()[:, np.newaxis]
        rows = scores @ axes
        rows += self.mean_
        return rows.astype(output_type(scores), copy=False)

    def score_samples(self, X: Any) -> Vector:
        """Each row's log-likelihood under probabilistic PCA; with `scale`, in standard units."""
        table, model = self._new_rows(X), self._gaussian()
        blocks = (table[rows] for rows in row_slices(table.shape))
        dense = (block.toarray() if is_sparse(block) else block for block in blocks)
        return np.concatenate([model.log_density((b - self.mean_) / self._units()) for b in dense])

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-likelihood of the rows."""
        return float(self.score_samples(X).mean())

    def get_covariance(self) -> Matrix:
        """The model's (p, p) covariance: the kept components, and equal noise elsewhere."""
        return self._gaussian().covariance()

    def get_precision(self) -> Matrix:
        """The inverse of `get_covariance()`, or its pseudo-inverse where it is singular."""
        return self._gaussian().precision()

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=["float64", "float32"]),
            input_tags=InputTags(sparse=self.svd_solver != "full"),
        )

    def _fit(self, data: Any) -> Table:
        check_parameters(vars(self))
        table = as_table(data)
        if shortfall := self._shortfall(*table.shape):
            raise ValueError(shortfall)
        iteration = Iteration(
            tolerance=self.tol or (AUTO_TOLERANCE if self.svd_solver == "auto" else FULL_TOLERANCE),
            power_steps=None if self.iterated_power == "auto" else int(self.iterated_power),
            oversamples=self.n_oversamples,
            seed=self.random_state,
        )
        n, p = table.shape
        k = self._components_to_solve(n, p, is_sparse(table))
        columns, spectrum = decompose(
            table, k, scale=self.scale, solver=self.svd_solver, iteration=iteration
        )
        self._summary, self._precision = None, storage_precision(table)
        self.n_samples_seen_ = table.shape[0]
        self._remember_columns(data, table)
        self._adopt(columns, spectrum)
        return table

    def _shortfall(self, n: int, p: int) -> str | None:
        """Why a table of this shape is too small, if it is."""
        if n < 2:
            return "PCA needs at least 2 rows to measure variation, but X has 1 sample."
        if self.n_components == "mle" and n < p:
            return "n_components='mle' is only supported if n_samples >= n_features."
        if isinstance(self.n_components, Integral) and int(self.n_components) > min(n, p):
            return (
                f"n_components={self.n_components} must be between 0 and "
                f"min(n_samples, n_features)={min(n, p)}."
            )
        return None

    def _components_to_solve(self, n: int, p: int, sparse: bool = False) -> int:
        if isinstance(self.n_components, Integral):
            return max(1, int(self.n_components))
        truncated = self.svd_solver == "arpack" or (sparse and self.svd_solver == "auto")
        if self.n_components is None and truncated:
            return max(1, min(n, p) - 1)  # as in scikit-learn
        return min(n, p)

    def _components_to_keep(self, spectrum: Spectrum, rank: int, columns: Columns) -> int:
        wanted: Any = self.n_components
        if wanted == "mle":
            real = np.arange(len(spectrum.squares)) < rank
            return minka_dimension(spectrum.squares * real, columns.n_rows)
        if is_share(wanted):
            return components_for_share(spectrum.squares / columns.total_squares, float(wanted))
        return len(spectrum.axes) if wanted is None else int(wanted)

    def _adopt(self, columns: Columns, spectrum: Spectrum) -> None:
        n, total = columns.n_rows, columns.total_squares
        rank = count_real(spectrum, columns, self._precision)
        k = self._components_to_keep(spectrum, rank, columns)
        squares = spectrum.squares[: min(n, len(columns.mean))].copy()
        if rank < len(spectrum.axes):
            squares[rank:][squares[rank:] < _ALWAYS_REPORTED * squares[0]] = 0.0
        self.mean_, self.scale_ = columns.mean, columns.scale
        self.components_ = with_fixed_signs(spectrum.axes[:k])
        self.singular_values_ = np.sqrt(squares[:k])
        self.explained_variance_ = squares[:k] / (n - 1)
        self.explained_variance_ratio_ = squares[:k] / total
        self.total_variance_ = total / (n - 1)
        self.noise_variance_ = mean_discarded(squares, k, columns) / (n - 1)
        self.n_samples_, self.n_components_, self.rank_ = n, k, min(rank, k)
        self.svd_solver_, self._in_float32 = spectrum.solver, spectrum.single
        self._constant = columns.weighted_squares == 0

    def _rows_so_far(self) -> RunningSummary | None:
        if self._summary is not None:
            return self._summary
        if self.noise_variance_ > 0:
            warnings.warn(
                "fit discarded components, so partial_fit cannot add to it and starts afresh. "
                "Give every chunk to partial_fit, the first too.",
                stacklevel=3,
            )
            return None
        root = self.singular_values_[:, np.newaxis] * self.components_ * self._units()
        root[:, self._constant] = 0.0
        return RunningSummary(self.n_samples_, self.mean_, np.zeros_like(self.mean_), root)

    def _new_rows(self, data: Any) -> Table:
        self._require_fit()
        table = self._matching_table(data)
        require_finite(table)
        return table

    def _units(self) -> Vector | float:
        scale = getattr(self, "scale_", None)
        return 1.0 if scale is None else scale

    def _scores(self, table: Table) -> Matrix:
        directions = self.components_ / self._units()
        spreads = self._spreads()
        if self.whiten:
            real = getattr(self, "rank_", len(spreads))
            directions[:real] /= spreads[:real, np.newaxis]
            directions[real:] = 0.0
            spreads = np.ones_like(spreads)
        return project(table, self.mean_, directions, spreads, single=self._in_float32)

    def _spreads(self) -> Vector:
        """One for each row of `components_`, which a caller may have cut or assigned."""
        known = np.sqrt(getattr(self, "explained_variance_", np.empty(0)))
        return padded(known, len(self.components_))

    def _gaussian(self) -> Gaussian:
        self._require_fit()
        real = slice(self.rank_)
        noise = self.noise_variance_ if self.rank_ == self.n_components_ else 0.0
        return Gaussian(self.components_[real], self.explained_variance_[real], noise)
