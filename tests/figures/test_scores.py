import numpy as np

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.figures import theme
from pca_workbench.figures.scores import scatter_matrix, score_cloud, score_map
from pca_workbench.figures.view import View
from tests.tables import measurements, table_of


def draw(columns, chart=score_map, settings=None, **view):
    result = analyze(table_of(columns), settings or Settings())
    return chart(result, View(**view).fitted_to(result))


def colours(figure):
    return {t.name: t.marker.color for t in figure.data if t.customdata is not None}


def test_rows_whose_group_is_missing_are_drawn():
    figure = draw(measurements() | {"site": ["a", "b", None] * 20})
    assert {trace.name: len(trace.x) for trace in figure.data} == {
        "a": 20,
        "b": 20,
        "(missing)": 20,
    }


def test_classes_coded_as_numbers_get_distinct_colours():
    shown = colours(draw(measurements() | {"class": [1, 2, 3] * 20}))
    assert list(shown) == ["1", "2", "3"]
    assert len(set(shown.values())) == 3


def test_a_group_keeps_its_colour_on_every_chart_and_after_another_is_excluded():
    columns = measurements() | {"site": ["a", "b", "c"] * 20}
    usual = colours(draw(columns))
    assert colours(draw(columns, score_cloud)) == colours(draw(columns, scatter_matrix)) == usual
    without_a = colours(draw(columns, settings=Settings(excluded=tuple(range(0, 60, 3)))))
    assert without_a == {"b": usual["b"], "c": usual["c"]}


def test_a_tiny_group_has_points_but_no_ellipse():
    figure = draw(measurements() | {"site": ["big"] * 58 + ["pair"] * 2}, ellipses="rows")
    assert [trace.name for trace in figure.data] == ["big", "pair", "ellipse", "centroid"]
    assert "Too few rows for an ellipse: pair" in theme.caption(figure)


def test_a_large_map_says_that_it_is_a_sample():
    figure = draw(measurements(30_000))
    assert f"{len(figure.data[0].x):,} of 30,000 rows are drawn" in theme.caption(figure)


def test_biplot_names_do_not_share_a_line():
    base = measurements()["v0"]
    noise = np.random.default_rng(0).normal(size=(8, 60))
    alike = {f"column {i}": base + 0.01 * noise[i] for i in range(8)}
    figure = draw(alike | {"other": measurements(seed=4)["v1"]}, biplot=True)
    heights = sorted(a.y for a in figure.layout.annotations if a.text.startswith("column"))
    assert np.diff(heights).min() > 0.03 * np.ptp(figure.data[0].y)


def test_users_text_is_inert():
    text = draw(measurements() | {"<b>g</b>": ["%{y}", "<a href='x'>a</a>"] * 30}).to_dict()
    assert [trace["name"] for trace in text["data"]] == [
        "&#37;{y}",
        "&lt;a href='x'&gt;a&lt;/a&gt;",
    ]
    assert text["layout"]["legend"]["title"]["text"] == "&lt;b&gt;g&lt;/b&gt;"
