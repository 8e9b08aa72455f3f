"""The constructor's arguments: what each may be, and the ones that steer a solver."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from pca_engine.arrays import Matrix

SOLVERS = ("auto", "full", "covariance_eigh", "gram", "randomized", "arpack")
NORMALIZERS = ("auto", "QR", "LU", "none")


@dataclass(frozen=True)
class Iteration:
    """How the iterative solvers start and stop."""

    tolerance: float
    power_steps: int | None  # None runs to the tolerance
    oversamples: int
    seed: Any

    def generator(self) -> "np.random.Generator":
        if isinstance(self.seed, np.random.RandomState):
            return np.random.default_rng(self.seed.randint(2**31 - 1))
        return np.random.default_rng(self.seed)

    def start(self, count: int, size: int) -> Matrix:
        return self.generator().standard_normal((count, size))


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)


def _is_count(value: Any, least: int = 0) -> bool:
    return isinstance(value, Integral) and not _is_flag(value) and int(value) >= least


def is_share(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) <= 1


def _is_one_of(value: Any, *words: str) -> bool:
    return isinstance(value, str) and value in words


def _is_seed(value: Any) -> bool:
    return (
        value is None
        or _is_count(value)
        or isinstance(value, np.random.RandomState | np.random.Generator)
    )


_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "n_components": (
        lambda v: v is None or _is_count(v) or is_share(v) or _is_one_of(v, "mle"),
        "a whole number, a share of the variance above 0 and up to 1.0, 'mle' or None",
    ),
    "scale": (_is_flag, "True or False"),
    "whiten": (_is_flag, "True or False"),
    "copy": (_is_flag, "True or False"),
    "svd_solver": (lambda v: _is_one_of(v, *SOLVERS), f"one of {', '.join(SOLVERS)}"),
    "tol": (lambda v: isinstance(v, Real) and 0 <= float(v) < math.inf, "a number, 0 or more"),
    "iterated_power": (lambda v: _is_count(v) or _is_one_of(v, "auto"), "a whole number or 'auto'"),
    "n_oversamples": (lambda v: _is_count(v, least=1), "a whole number, 1 or more"),
    "power_iteration_normalizer": (
        lambda v: _is_one_of(v, *NORMALIZERS),
        f"one of {', '.join(NORMALIZERS)}",
    ),
    "random_state": (_is_seed, "a whole number, a numpy Generator or RandomState, or None"),
}


def check_parameters(parameters: Mapping[str, Any]) -> None:
    for name, (accepts, expected) in _RULES.items():
        if name in parameters and not accepts(parameters[name]):
            raise ValueError(
                f"The '{name}' parameter of PCA must be {expected}. Got {parameters[name]!r}."
            )
