from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_workbench.figures import loadings, theme
from pca_workbench.figures.correlation_circle import correlation_circle
from pca_workbench.figures.outliers import outlier_map
from pca_workbench.figures.variance import cumulative_variance, scree
from pca_workbench.figures.view import View
from tests.reference.wine import from_r, wine
from tests.simulated import awkward_tables, result_of


def trace(figure, name):
    return next(each for each in figure.data if each.name == name)


@pytest.mark.parametrize("values", awkward_tables().values(), ids=awkward_tables())
def test_awkward_tables_draw_with_hostile_names_inert(values):
    names = [f"<b>%{{y}}{index}" for index in range(values.shape[1])]
    result = result_of(values, names=names, rotation="promax")
    view = View(component=5, intervals=True, log_distances=True).fitted_to(result)
    charts = [loadings.ranked_bars, loadings.heat_map, outlier_map]
    charts += [correlation_circle] * (result.fit.rank > 1)
    figures = [
        cumulative_variance(result.unrotated),
        scree(result.unrotated),
        *(draw(result, view) for draw in charts),
    ]
    for figure in figures:
        assert figure.data
        assert "<b>%{y}" not in str(figure.to_dict())


def test_search_and_hiding_narrow_the_heat_map():
    result = wine(components=3)
    view = View(feature_search="PHENOLS, hue", hide_below=0.5, loading_kind="correlations")
    figure = loadings.heat_map(result, view)
    assert set(figure.layout.yaxis.ticktext) == {"total_phenols", "nonflavanoid_phenols", "hue"}
    assert np.isnan(figure.data[0].z[:, 1:]).all()
    nothing = replace(view, feature_search="no such name")
    for draw in (loadings.heat_map, loadings.ranked_bars, correlation_circle):
        assert "finds 0 of 13" in theme.caption(draw(result, nothing))


def test_the_circle_draws_a_supplementary_column():
    result = wine(roles=(("proline", "supplementary"),))
    arrow = trace(correlation_circle(result, View()), "supplementary")
    assert_allclose(
        np.abs([arrow.x[1], arrow.y[1]]), np.abs(from_r("quality", "supplementary")[:2])
    )
