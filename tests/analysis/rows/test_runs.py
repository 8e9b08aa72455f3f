import numpy as np

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.analysis.rows.runs import runs
from pca_workbench.analysis.rows.trends import trend_verdict
from pca_workbench.analysis.rows.unusual import unusual_rows
from pca_workbench.analysis.settings import Settings
from pca_workbench.figures.over_time import control_chart, scores_over_time
from pca_workbench.figures.view import View
from pca_workbench.reading import read_table
from tests.reference.unusual_rates import normal
from tests.tables import table_of


def daily(values, start="2021-01-01"):
    """Newest first, as many sources list their figures."""
    days = np.datetime64(start) + np.arange(len(values))
    lines = [f"{day},{','.join(map(str, row))}" for day, row in zip(days, values, strict=True)]
    header = ",".join(["day", *(f"v{index}" for index in range(values.shape[1]))])
    return read_table("\n".join([header, *lines[::-1]]).encode())


def test_the_last_days_are_named_as_a_run_and_shaded():
    values = normal(np.random.default_rng(0), 250, 8)
    values[-7:, 0] += 6
    for limits in ("robust", "classical"):
        result = analyze(daily(values), Settings(limits=limits))
        assert "the last 7 days, from 2021-09-01 to 2021-09-07" in unusual_rows(result)
        assert "chance" not in unusual_rows(result)
    (shade,) = [s for s in control_chart(inspect(result), View()).layout.shapes if s.name == "Run"]
    assert np.datetime64(int(shade.x0), "ms") < np.datetime64("2021-09-01")


def test_rows_in_random_order_seldom_make_a_run():
    rng = np.random.default_rng(0)
    tables = (daily(np.exp(0.6 * normal(rng, 250, 6))) for _ in range(40))
    assert sum(bool(runs(inspect(analyze(table, Settings())))) for table in tables) <= 2


def test_a_run_among_new_rows():
    values = normal(np.random.default_rng(0), 330, 8)
    values[310:320, 2] += 6
    result = analyze(daily(values[:300]), Settings())
    found = project(reference(result), daily(values[300:], "2022-03-01"))
    assert "10 days from 2022-03-11 to 2022-03-20" in found.verdict


def shops():
    values = normal(np.random.default_rng(0), 360, 6)
    years = np.tile(np.arange(2010, 2022), 30)
    values[:, :3] += (years[:, None] - 2015) / 2
    values[[50, 51, 52, 53, 54, 70, 71, 72, 73], 5] += 8
    columns = {"shop": [f"Shop {index // 12}" for index in range(360)], "year": years}
    return analyze(table_of(columns | dict(zip("abcdef", values.T, strict=True))), Settings())


def test_a_run_in_a_panel_stays_within_one_entity():
    assert "A run stands out: Shop 4 from 2012 to 2016" in unusual_rows(shops())


def test_a_panels_paths_are_drawn_apart_under_their_average():
    result = shops()
    scores = result.scores([0])[:, 0]
    paths, average, found = scores_over_time(result, View(colour="", find="shop 3")).data[:3]
    assert np.isnan(paths.y).sum() == 29
    np.testing.assert_allclose(average.y, scores.reshape(30, 12).mean(axis=0))
    np.testing.assert_allclose(found.y, scores[36:48])
    course = "rises" if average.y[-1] > average.y[0] else "falls"
    assert trend_verdict(result, [0, 1]).startswith(f"From 2010 to 2021, PC1 {course} (r = ")


def test_a_long_series_is_thinned_but_keeps_its_peak():
    values = normal(np.random.default_rng(0), 9_000, 4)
    rows = inspect(analyze(daily(values, "1990-01-01"), Settings(components=2)))
    line = control_chart(rows, View()).data[0]
    assert len(line.y) <= 2_500
    assert line.y.max() == rows.outliers.t2.max()
    assert (np.diff(line.x) > 0).all()
