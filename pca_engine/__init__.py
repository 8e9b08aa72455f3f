"""Principal component analysis in numpy alone, with scikit-learn's interface."""

from pca_engine.arrays import Matrix, Vector
from pca_engine.dimension import components_for_share, minka_dimension
from pca_engine.estimator import PCA
from pca_engine.options import SOLVERS

__all__ = ["PCA", "SOLVERS", "Matrix", "Vector", "components_for_share", "minka_dimension"]
