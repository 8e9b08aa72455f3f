"""Horn's parallel analysis: the eigenvalues of a table like this one with unrelated columns.

No table is simulated. The null covariance is drawn directly, so the cost ignores the long side.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit

LEVEL = 0.95
LEAST_DRAWS, MOST_DRAWS = 3, 400
DENSE_BUDGET = 100**4  # draws times the cube of the short side
BANDED_BUDGET = 100 * 200**2  # draws times its square
LARGEST_DENSE = 100  # when standardised; other scalings have no banded form
LARGEST_QUICK = 400


@dataclass(frozen=True, eq=False)
class Noise:
    ratios: Vector  # by component, the share of the variance that 95% of noise tables stay under
    ceiling: float  # a first share that noise hardly ever passes


def is_quick(fit: Fit) -> bool:
    side = min(fit.n_rows - 1, len(fit.features))
    return side <= LARGEST_QUICK * (5 if fit.settings.scale == "standard" else 1)


@once
def noise(fit: Fit) -> Noise:
    """Columns keep their variances, as they would if each were shuffled."""
    rng, freedom = np.random.default_rng(0), fit.n_rows - 1
    short, long = sorted((freedom, len(fit.features)))
    if fit.settings.scale == "standard" and short > LARGEST_DENSE:
        spectra = _banded_spectra(short, long, rng)
    else:
        spectra = _dense_spectra(np.sort(fit.column_variances)[::-1], freedom, rng)
    ratios = np.array([values[::-1][: fit.rank] / values.sum() for values in spectra])
    first = ratios[:, 0]
    ceiling = max(first.max(), first.mean() + 3 * first.std(ddof=1))
    return Noise(np.quantile(ratios, LEVEL, axis=0), float(ceiling))


def count_above_noise(fit: Fit) -> int:
    """How many components in a row, from the first, exceed noise. It can be 0."""
    return int(np.cumprod(fit.ratios > noise(fit).ratios * (1 + 1e-9)).sum())


def above_noise_if_quick(fit: Fit) -> int | None:
    return count_above_noise(fit) if fit.n_rows > 2 and is_quick(fit) else None


def _draws(affordable: int) -> range:
    return range(int(np.clip(affordable, LEAST_DRAWS, MOST_DRAWS)))


def _banded_spectra(short: int, long: int, rng: np.random.Generator) -> Iterator[Vector]:
    """A white Wishart matrix's eigenvalues, from the model of Dumitriu and Edelman (2002)."""
    from scipy.linalg import eigvalsh_tridiagonal

    for _ in _draws(BANDED_BUDGET // short**2):
        main = rng.chisquare(long - np.arange(short))
        side = rng.chisquare(np.arange(short - 1, 0, -1))
        yield eigvalsh_tridiagonal(main + np.append(0, side), np.sqrt(main[:-1] * side))


def _dense_spectra(variances: Vector, freedom: int, rng: np.random.Generator) -> Iterator[Vector]:
    width = len(variances)
    # In a wide table the largest columns are drawn one by one, and the many others as a whole.
    single = width if width <= 4 * freedom else 2 * freedom
    spreads, rest = np.sqrt(variances[:single, None]), variances[single:]
    for _ in _draws(DENSE_BUDGET // min(width, freedom) ** 3):
        if width <= freedom:
            root = _wishart_root(width, freedom, rng)
        else:
            root = rng.standard_normal((single, freedom))
        root *= spreads / np.linalg.norm(root, axis=1, keepdims=True)
        if rest.any():
            alike = max(freedom, rest.sum() ** 2 / (rest @ rest))
            whole = _wishart_root(freedom, alike, rng)
            root = np.vstack([root, whole.T * np.sqrt(rest.sum()) / np.linalg.norm(whole)])
        yield np.asarray(np.linalg.eigvalsh(root.T @ root), dtype=float)


def _wishart_root(side: int, freedom: float, rng: np.random.Generator) -> Matrix:
    """Bartlett's triangular factor."""
    root = np.tril(rng.standard_normal((side, side)), -1)
    np.fill_diagonal(root, np.sqrt(rng.chisquare(freedom - np.arange(side))))
    return root
