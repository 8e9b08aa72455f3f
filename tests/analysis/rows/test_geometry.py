import numpy as np
import pytest
from scipy import stats
from scipy.spatial import Delaunay

from pca_workbench.analysis.rows.geometry import ellipse, inside_polygon, representative_rows

rng = np.random.default_rng(3)


def test_a_sample_keeps_lone_points_and_small_groups():
    points, codes = rng.normal(size=(200_000, 2)), np.zeros(200_000, dtype=np.int32)
    points[[11, 12, 13]] = [[30, 0], [20, 20], [12, -9]]
    codes[[50, 60]], codes[70] = 1, -1
    chosen = representative_rows(points, 5000, codes)
    assert {11, 12, 13, 50, 60, 70} <= set(chosen)
    assert 3500 <= len(chosen) <= 5500


def test_a_concave_lasso_agrees_with_its_triangles():
    points, corners = rng.uniform(-1, 5, (5000, 2)), np.array([[0, 0], [4, 0], [4, 4], [2, 1.0]])
    halves = (Delaunay(corners[part]).find_simplex(points) >= 0 for part in ([0, 1, 3], [1, 2, 3]))
    assert inside_polygon(points, corners).tolist() == np.flatnonzero(sum(halves)).tolist()


@pytest.mark.parametrize(
    ("of_mean", "squared_distance"),
    [(False, stats.chi2.ppf(0.95, 2)), (True, 2 * 19 / (20 * 18) * stats.f.ppf(0.95, 2, 18))],
)
def test_an_ellipse_lies_at_its_quantile(of_mean, squared_distance):
    points = rng.normal(size=(20, 2)) @ [[2, 1], [0, 1]]
    centre, outline = ellipse(points, of_mean=of_mean)
    offsets = outline - centre
    distances = (offsets @ np.linalg.inv(np.cov(points.T)) * offsets).sum(axis=1)
    assert distances == pytest.approx(squared_distance)
