from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_workbench.analysis.rows.outliers import blame, distances, new_row_limits
from pca_workbench.figures import loadings, theme
from pca_workbench.figures.outliers import NewRows, blame_bars, outlier_map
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
    charts += [loadings.correlation_circle] * (result.fit.rank > 1)
    figures = [cumulative_variance(result), scree(result), *(draw(result, view) for draw in charts)]
    figures.append(blame_bars(names, blame(result.model, values[:1]), "T²"))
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
    for draw in (loadings.heat_map, loadings.ranked_bars, loadings.correlation_circle):
        assert "finds 0 of 13" in theme.caption(draw(result, nothing))


def test_the_circle_draws_a_supplementary_column():
    result = wine(roles=(("proline", "supplementary"),))
    arrow = trace(loadings.correlation_circle(result, View()), "supplementary")
    assert_allclose(
        np.abs([arrow.x[1], arrow.y[1]]), np.abs(from_r("quality", "supplementary")[:2])
    )


def test_new_rows_are_drawn_over_the_old_against_their_own_limits():
    result = wine(components=3)
    rows, limits = result.fit.values[:2].copy(), new_row_limits(result.fit, 3)
    rows[0, 4] *= 10
    new = NewRows(*distances(result.model, rows), limits, lambda chosen: [f"N{i}" for i in chosen])
    figure = outlier_map(result, View().fitted_to(result), new=new)
    assert trace(figure, "New rows").y[0] == pytest.approx(5791.0, abs=0.1)
    assert limits.q_99 in [shape.y0 for shape in figure.layout.shapes]
    assert figure.layout.yaxis.type == "log"
    assert [note.text for note in figure.layout.annotations] == ["N0"]
