"""PCA Workbench: exploratory principal component analysis for analysts.

`analyze` takes a file or a frame, and returns an `Analysis`. Bad input raises `Refusal`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pca_workbench.notes import Refusal

if TYPE_CHECKING:
    from pca_workbench.api import Analysis, analyze

__all__ = ["Analysis", "Refusal", "analyze"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    # Importing any part of the package would otherwise load all of it.
    if name in __all__:
        return getattr(import_module("pca_workbench.api"), name)
    raise AttributeError(f"module 'pca_workbench' has no attribute {name!r}")
