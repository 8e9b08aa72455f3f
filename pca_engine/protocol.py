"""What scikit-learn expects of a transformer, provided without importing it."""

import importlib
import inspect
import sys
import warnings
from typing import Any, Self

import numpy as np

from pca_engine.arrays import Matrix, Table, as_table

_CONTAINERS = ("default", "pandas", "polars")


class NotFittedError(ValueError, AttributeError):
    """Stands in for scikit-learn's error of this name where that is not loaded."""


def _defaults(estimator: type) -> dict[str, Any]:
    return {name: p.default for name, p in inspect.signature(estimator).parameters.items()}


class Transformer:
    """Parameters, column names and output containers."""

    components_: Matrix
    n_features_in_: int
    feature_names_in_: np.ndarray
    _column_labels: list[Any] | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _defaults(type(self))}

    def set_params(self, **params: Any) -> Self:
        valid = self.get_params()
        if unknown := sorted(params.keys() - valid.keys()):
            raise ValueError(f"Invalid parameter {unknown[0]!r}. Choose from {', '.join(valid)}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = (
            f"{name}={getattr(self, name)!r}"
            for name, default in _defaults(type(self)).items()
            if repr(getattr(self, name)) != repr(default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "components_")

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error(
                f"This {type(self).__name__} instance is not fitted yet. "
                "Call fit first, or give partial_fit more rows."
            )

    def _remember_columns(self, data: Any, table: Table) -> None:
        self.n_features_in_ = table.shape[1]
        self._column_labels = labels = _labels(data)
        if _are_names(labels):
            self.feature_names_in_ = np.array(labels, dtype=object)
        else:
            vars(self).pop("feature_names_in_", None)

    def _matching_table(self, data: Any) -> Table:
        """The data with its columns in the fitted order, matched by name where both have names."""
        table, given, fitted = as_table(data), _labels(data), self._column_labels
        if _are_names(given) != _are_names(fitted) and hasattr(self, "n_features_in_"):
            self._warn_of_names(fitted_with=_are_names(fitted))
        if given is not None and fitted is not None and given != fitted:
            position = {label: index for index, label in enumerate(given)}
            if len(given) == len(fitted) == len(position) and position.keys() == set(fitted):
                return table[:, [position[label] for label in fitted]]
            if _are_names(given) and _are_names(fitted):
                raise ValueError(_describe_mismatch(given, fitted))
        width = getattr(self, "n_features_in_", None) or self.components_.shape[1]
        if table.shape[1] != width:
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{width} features as input."
            )
        return table

    def _warn_of_names(self, fitted_with: bool) -> None:
        name = type(self).__name__
        warnings.warn(
            f"X does not have valid feature names, but {name} was fitted with feature names"
            if fitted_with
            else f"X has feature names, but {name} was fitted without feature names",
            stacklevel=5,
        )

    def get_metadata_routing(self) -> Any:
        """No method takes metadata, such as sample weights."""
        from sklearn.utils.metadata_routing import MetadataRequest

        return MetadataRequest(owner=self)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The output columns' names: pca0, pca1 and so on."""
        self._require_fit()
        if input_features is not None:
            if list(input_features) != list(getattr(self, "feature_names_in_", input_features)):
                raise ValueError("input_features is not equal to feature_names_in_.")
            if len(input_features) != self.n_features_in_:
                raise ValueError(
                    f"input_features should have length equal to {self.n_features_in_}."
                )
        prefix = type(self).__name__.lower()
        return np.array(
            [f"{prefix}{index}" for index in range(len(self.components_))], dtype=object
        )

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have scores returned as a "pandas" or "polars" frame, or by "default" as an array."""
        if transform is not None:
            if transform not in _CONTAINERS:
                raise ValueError(f"transform must be one of {', '.join(_CONTAINERS)}, or None.")
            self._sklearn_output_config = {"transform": transform}  # the name that clone copies
        return self

    def _in_container(self, scores: Matrix, data: Any) -> Any:
        container = getattr(self, "_sklearn_output_config", {}).get("transform")
        if container is None and hasattr(sklearn := sys.modules.get("sklearn"), "get_config"):
            container = sklearn.get_config()["transform_output"]  # type: ignore[union-attr]
        if container in (None, "default"):
            return scores
        library, names = importlib.import_module(container), list(self.get_feature_names_out())
        if container == "polars":
            return library.DataFrame(scores, schema=names, orient="row")
        index = data.index if isinstance(data, library.DataFrame) else None
        return library.DataFrame(scores, index=index, columns=names, copy=False)


def _labels(data: Any) -> list[Any] | None:
    labels = getattr(
        data, "column_names" if hasattr(type(data), "column_names") else "columns", None
    )
    return None if labels is None else list(labels)


def _are_names(labels: list[Any] | None) -> bool:
    return labels is not None and all(isinstance(label, str) for label in labels)


def _describe_mismatch(given: list[str], fitted: list[str]) -> str:
    differences = {"Missing": set(fitted) - set(given), "Unexpected": set(given) - set(fitted)}
    details = [
        f"{kind}: {', '.join(sorted(names)[:5])}{' and more' if len(names) > 5 else ''}."
        for kind, names in differences.items()
        if names
    ]
    detail = " ".join(details) or "Repeated names must come in the fitted order."
    return f"The feature names should match those that were passed during fit. {detail}"
