from dataclasses import replace

import numpy as np
import pytest

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.figures import theme
from pca_workbench.figures.scores import picked_rows, scatter_matrix, score_cloud, score_map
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


def traces(figure, name):
    return [trace for trace in figure.data if trace.name == name]


def written(figure, kind="name:"):
    return [note.text for note in figure.layout.annotations if note.name.startswith(kind)]


def test_a_large_map_is_a_sample_over_the_density_of_every_row():
    density, sample = (figure := draw(measurements(30_000))).data
    assert f"{len(sample.x):,} of 30,000 rows are drawn" in theme.caption(figure)
    assert np.expm1(density.z).round().sum() == 30_000


def test_a_biplot_names_its_arrows_and_a_small_table_its_rows():
    names = [f"Town {chr(65 + row % 26)}{row}" for row in range(60)]
    figure = draw({"town": names} | measurements(), biplot=True)
    assert sorted(written(figure)) == sorted([*names, *measurements()])
    assert written(draw({"town": names} | measurements(), point_labels=False)) == []
    assert written(draw(measurements())) == []


def test_the_tooltip_holds_the_group():
    figure = draw(measurements() | {"site": ["a", "b"] * 30})
    assert "site: b" in traces(figure, "b")[0].hovertemplate


def test_the_map_is_coloured_by_the_column_that_the_findings_name():
    columns = measurements(200)
    level = np.where(columns["v0"] > np.median(columns["v0"]), "high", "low").tolist()
    figure = draw({"sex": ["f", "m"] * 100, "level": level} | columns)
    assert list(colours(figure)) == ["high", "low"]
    assert list(colours(draw({"sex": ["f", "m"] * 100, "day": [*"abcd"] * 50} | columns))) == [""]


def test_each_end_says_what_lies_there_and_follows_a_flip():
    rng = np.random.default_rng(0)
    size, noise = rng.normal(size=80), rng.normal(size=(3, 80))
    columns = {"tenure": size + 0.1 * noise[0], "calls": -size + 0.5 * noise[1], "age": noise[2]}
    for flipped in ((), (0,)):
        figure = draw(columns, settings=Settings(flipped=flipped))
        rises = np.corrcoef(figure.data[0].x, columns["tenure"])[0, 1] > 0
        more, less = written(figure, "end:x")[:: -1 if rises else 1]
        assert "higher tenure" in more and "lower calls" in more
        assert "lower tenure" in less and "higher calls" in less


def test_dates_are_a_gradient():
    days = np.datetime_as_string(np.datetime64("2001-01-01") + np.arange(60)).tolist()
    table = table_of({"day": days} | measurements())
    table.text["day"] = replace(table.text["day"], is_date=True)
    result = analyze(table, Settings())
    (trace,) = score_map(result, View(colour="day").fitted_to(result)).data
    assert (np.diff(trace.marker.color) == 1).all()
    assert trace.marker.colorbar.ticktext[0] == "2001-01-01"


def test_a_search_in_a_panel_draws_the_path_through_time():
    lands = [f"Land {letter}" for letter in "ABCDEFGHIJ" for _ in range(6)]
    columns = {"land": lands, "year": [2003, 2001, 2002, 2006, 2005, 2004] * 10} | measurements()
    result = analyze(table_of(columns), Settings())
    figure = score_map(result, View(find="land b").fitted_to(result))
    np.testing.assert_allclose(
        traces(figure, "path")[0].x, result.scores([0])[[7, 8, 6, 11, 10, 9], 0]
    )
    assert written(figure)[:2] == ["Land B, 2006", "Land B, 2001"]


def test_rows_outside_the_filter_are_drawn_only_when_asked():
    columns, only_a = measurements() | {"site": ["a", "b", "c"] * 20}, Settings(where=("site=a",))
    assert traces(draw(columns, settings=only_a), "outside the filter") == []
    (faint,) = traces(draw(columns, settings=only_a, outside=True), "outside the filter")
    assert len(faint.x) == 40


def test_a_categorys_values_lie_at_the_centres_of_their_rows():
    columns = measurements() | {"site": ["a", "b", "c"] * 20}
    figure = draw(
        columns, settings=Settings(roles=(("site", "feature"),)), biplot=True, colour="site"
    )
    (values,) = traces(figure, "values")
    centre = values.x[values.hovertext.index("site = b")]
    assert centre == pytest.approx(np.mean(traces(figure, "b")[0].x), abs=1e-5)


def test_a_lasso_takes_undrawn_rows_but_no_hidden_group():
    result = analyze(
        table_of(measurements(30_000) | {"site": ["a", "b", None] * 10_000}), Settings()
    )
    view, right = View(colour="site"), np.array([[0, -99], [99, -99], [99, 99], [0, 99]])
    inside = np.flatnonzero(result.scores([0])[:, 0] > 0)
    assert picked_rows(result, view, right, []).tolist() == inside.tolist()
    hidden = [
        trace.meta for trace in score_map(result, view).data if trace.name in ("a", "(missing)")
    ]
    assert picked_rows(result, view, right, hidden).tolist() == inside[inside % 3 == 1].tolist()


def test_users_text_is_inert():
    text = draw(measurements() | {"<b>g</b>": ["%{y}", "<a href='x'>a</a>"] * 30}).to_dict()
    assert [trace["name"] for trace in text["data"]] == [
        "&#37;{y}",
        "&lt;a href='x'&gt;a&lt;/a&gt;",
    ]
    assert text["layout"]["legend"]["title"]["text"] == "&lt;b&gt;g&lt;/b&gt;"


@pytest.mark.parametrize("unit", [1e90, 1e-90])
def test_scores_of_any_size_are_drawn_where_they_lie(unit):
    columns = {name: unit * np.asarray(values) for name, values in measurements().items()}
    result = analyze(table_of(columns), Settings(scale="center"))
    trace = score_map(result, View().fitted_to(result)).data[0]
    np.testing.assert_allclose(trace.x, result.scores([0])[trace.customdata, 0], rtol=1e-6)


def test_only_a_number_sizes_the_points():
    result = analyze(table_of(measurements()), Settings(segments=2))
    assert View(size="Segment").fitted_to(result).size == ""
