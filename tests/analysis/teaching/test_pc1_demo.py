import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.teaching.pc1_demo import cloud, direction


@pytest.mark.parametrize("columns", [[0, 2], [1, 2]])
def test_variance_peaks_and_error_bottoms_out_at_pc1(columns):
    pair = cloud(analyze(example_table("iris"), Settings(scale="center")), *columns)
    pca, angles = PCA().fit(load_iris().data[:, columns]), np.arange(180.0)
    assert abs(direction(pair.best_angle) @ pca.components_[0]) == pytest.approx(1)
    assert pair.variance(pair.best_angle) == pytest.approx(pca.explained_variance_[0])
    assert pair.variance(angles).argmax() == pair.error(angles).argmin() == round(pair.best_angle)
    assert pair.error(30) == pytest.approx(((pair.points - pair.shadows(30)) ** 2).sum() / 149)
