"""The rotated components of a result."""

from dataclasses import dataclass

from pca_engine import Matrix
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Rotation


@dataclass(frozen=True, eq=False)
class Rotated:
    result: Result
    method: Rotation
    names: list[str]
    loadings: Matrix
    from_signed_scores: Matrix

    @property
    def scores(self) -> Matrix:
        return self.result.scores(range(len(self.names)))


def rotated(result: Result) -> Rotated | None:
    if not (rotation := result.rotation):
        return None
    shown = range(rotation.count)
    names = [result.name(component) for component in shown]
    return Rotated(result, rotation.method, names, result.loadings(shown), result.rotation_matrix)
