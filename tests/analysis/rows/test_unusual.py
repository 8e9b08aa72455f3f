from dataclasses import replace

import numpy as np
import pytest

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.evening import landmarks, learn_evening
from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.new_rows import added_columns, project, reference
from pca_workbench.analysis.rows.outlier_causes import cause_of, departures, written
from pca_workbench.analysis.rows.unusual import row_verdict, unusual_rows, unusual_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.figures.outliers import cause_bars, outlier_map
from pca_workbench.figures.view import View
from tests.reference.unusual_rates import as_table, fitted, normal, rates, uneven_noise
from tests.simulated import awkward_tables, result_of
from tests.tables import table_of


@pytest.mark.parametrize(
    "kind",
    ["normal", "skewed", "Likert", "clustered", "gaps", "flags", "categories"],
)
def test_few_ordinary_rows_are_marked_and_faults_are_found_and_blamed(kind):
    shares = rates(kind, 300, 12, tables=6)
    assert max(shares["marked"], shares["new marked"]) <= 0.03
    assert min(shares["found"], shares["new found"]) >= 0.9
    assert min(shares["blamed"], shares["new blamed"]) >= 0.95
    assert shares["group found"] >= 0.9


def test_a_wide_table_with_noisier_and_quieter_rows():
    shares = rates("uneven noise", 40, 500, tables=4)
    assert max(shares["marked"], shares["new marked"]) <= 0.03
    assert min(shares["found"], shares["new found"], shares["group found"]) >= 0.9
    values = uneven_noise(np.random.default_rng(0), 40, 2_000)
    assert len(inspect(fitted(values, limits="classical")).outliers.ranked) > 10


def test_faults_are_found_among_the_large_values_of_a_lognormal_table():
    shares = rates("very skewed", 1_000, 20, tables=4)
    assert max(shares["marked"], shares["new marked"]) <= 0.03
    assert min(shares["found"], shares["new found"], shares["group found"]) >= 0.9
    assert min(shares["blamed"], shares["new blamed"]) >= 0.95


def test_a_wide_skewed_table_hides_few_faults_among_its_large_values():
    shares = rates("very skewed", 60, 300, tables=4)
    assert max(shares["marked"], shares["new marked"]) <= 0.03
    assert shares["new found"] >= 0.7
    assert shares["new blamed"] >= 0.9


def test_a_large_value_is_ordinary_where_its_row_accounts_for_it():
    rng = np.random.default_rng(0)
    values = np.exp(rng.normal(size=(3_000, 1)) + 0.2 * rng.normal(size=(3_000, 6)))
    new = np.array([[10.0] * 6, [10, 1, 1, 1, 1, 1]])
    found = project(reference(fitted(values)), as_table(new)).inspection
    assert found.outliers.ranked.tolist() == [1]
    assert cause_of(found, 1).first.expected == pytest.approx(1, rel=0.15)


@pytest.mark.parametrize("side", [1, -1])
def test_evening_makes_a_lognormal_column_normal_and_leaves_a_normal_one(side):
    from scipy.stats import norm

    scores = norm.ppf(np.linspace(0.0005, 0.9995, 1_000))
    values = np.column_stack([1e6 + side * 7 * np.exp(scores), scores, np.round(scores).clip(0)])
    evening = learn_evening(landmarks(values))
    even = evening.apply(values)
    assert side * np.corrcoef(even[100:, 0], scores[100:])[0, 1] > 0.9999
    np.testing.assert_allclose(even[:, 1:], values[:, 1:], atol=1e-12)
    np.testing.assert_allclose(evening.undo(even), values, atol=1e-3, rtol=0)


def test_a_yes_in_one_row_of_a_wide_table_is_no_fault():
    values = np.column_stack([normal(np.random.default_rng(0), 40, 300), np.arange(40) == 7])
    assert unusual_rows(fitted(values)) == "No row stands out."


@pytest.mark.parametrize("count", [3, 8])
def test_scattered_faults_are_not_taken_for_a_long_tail(count):
    rng = np.random.default_rng(0)
    values = normal(rng, 120, 10)
    values[np.arange(count), np.arange(count)] = rng.uniform(8, 30, count)
    assert sorted(inspect(fitted(values)).outliers.ranked) == list(range(count))


@pytest.mark.parametrize("rarest", [0.01, 0.03])
def test_a_rare_answer_is_no_fault_but_one_off_the_scale_is(rarest):
    rng = np.random.default_rng(0)
    values = rng.choice([3.0, 4, 5], (600, 10), p=[rarest, 0.12, 0.88 - rarest])
    values[9, 2], values[20:40] = 55, 1
    marked = set(inspect(fitted(values)).outliers.ranked.tolist())
    assert marked >= {9, *range(20, 40)}
    assert len(inspect(fitted(values[40:])).outliers.ranked) <= 0.03 * 560


def test_a_wild_value_does_not_disturb_its_own_prediction():
    columns = birds()
    truth, columns["mass"][3] = columns["mass"][3], 1e30
    rows = inspect(analyze(table_of(columns), Settings()))
    assert cause_of(rows, 3).first.expected == pytest.approx(truth, rel=0.15)


def test_twenty_small_clusters_are_how_a_table_is_made():
    rng = np.random.default_rng(0)
    values = np.repeat(4 * rng.normal(size=(20, 25)), 20, axis=0) + rng.normal(size=(400, 25))
    assert len(inspect(fitted(values)).outliers.ranked) <= 12


def test_new_rows_like_a_spoiled_group_are_marked_too():
    rng = np.random.default_rng(0)
    values = normal(rng, 420, 10)
    values[:22, :2] += 9
    result = fitted(values[2:402])
    assert "20 of the 400 rows stand out, as a group apart" in unusual_rows(result)
    found = project(reference(result), as_table(values[[0, 1, *range(402, 420)]]))
    assert sorted(found.outliers.ranked) == [0, 1]


def test_when_nothing_stands_out_that_is_all_it_says():
    values = normal(np.random.default_rng(0), 3_000, 10)
    assert unusual_rows(fitted(values)) == "No row stands out."
    assert unusual_rows(fitted(values, row_noun="shops")) == "None of the shops stands out."
    assert "where chance would give about 60" in unusual_rows(fitted(values, limits="classical"))


def birds(rows=200):
    rng = np.random.default_rng(0)
    size = rng.normal(size=rows)
    return {
        "name": [f"bird {index}" for index in range(rows)],
        "flipper": 200 + 14 * size + 4 * rng.normal(size=rows),
        "mass": 4200 + 800 * size + 250 * rng.normal(size=rows),
        "bill": 44 + 3 * size + 3 * rng.normal(size=rows),
        "depth": 17 - size + 1.5 * rng.normal(size=rows),
    }


@pytest.mark.parametrize(
    "settings", [{}, {"scale": "center"}, {"log": True, "snv": True}, {"rotation": "varimax"}]
)
def test_a_slip_is_blamed_with_its_own_and_the_expected_value(settings):
    columns = birds()
    truth, clean = columns["flipper"][30], analyze(table_of(columns), Settings(**settings))
    columns["flipper"][30] = 17.8
    result = analyze(table_of(columns), Settings(**settings))
    table = unusual_table(inspect(result))
    assert (table["label"][0], table["cause"][0], table["value"][0]) == ("bird 30", "flipper", 17.8)
    assert table["expected"][0] == pytest.approx(truth, abs=12)
    assert "bird 30" in unusual_rows(result)
    assert "its flipper is 17.8, where its other values suggest about" in unusual_rows(result)
    added = added_columns(project(reference(clean), table_of(columns)))
    assert added["Main cause"][30] == "flipper"
    assert added["Expected value"][30] == pytest.approx(truth, abs=12)


def test_the_expected_value_is_a_regression_on_the_rows_known_cells():
    from sklearn.linear_model import LinearRegression

    values = normal(np.random.default_rng(0), 2_000, 6)
    row = values[:1].copy()
    row[0, [0, 3]] = 9, np.nan
    found = project(reference(fitted(values)), as_table(np.vstack([row, values[:9]])))
    line = LinearRegression().fit(values[:, [1, 2, 4, 5]], values[:, 0])
    expected = cause_of(found.inspection, 0).first.expected
    assert expected == pytest.approx(line.predict(row[:, [1, 2, 4, 5]])[0], abs=0.02)


def test_an_estimate_is_never_given_as_a_cause():
    columns = birds()
    columns["flipper"][5], columns["mass"][5] = 420, np.nan
    rows = inspect(analyze(table_of(columns), Settings()))
    assert "mass" not in [each.column for each in departures(rows, 5, most=4)]
    assert "It has 1 gap" in row_verdict(rows, 5)


def test_a_row_that_is_large_throughout_is_set_against_typical_values():
    columns = birds()
    for name, value in {"flipper": 298, "mass": 9800, "bill": 65, "depth": 10}.items():
        columns[name][0] = value
    verdict = row_verdict(inspect(analyze(table_of(columns), Settings())), 0)
    assert "unusual: among other things" in verdict
    assert "against a typical" in verdict


def test_a_category_that_contradicts_its_row_is_named_by_its_value():
    columns = birds()
    labels = np.where(columns["flipper"] > 200, "large", "small")
    columns |= {name: labels.tolist() for name in ("class", "band", "ring")}
    columns["band"][int(columns["flipper"].argmax())] = "small"
    roles = tuple((name, "feature") for name in ("class", "band", "ring"))
    rows = inspect(analyze(table_of(columns), Settings(roles=roles)))
    first = cause_of(rows, int(columns["flipper"].argmax())).first
    assert (first.column, first.value, first.expected) == ("band", "small", "large")


def test_a_report_without_names_gets_row_numbers():
    columns = birds()
    columns["mass"][7] = 40_000
    result = analyze(table_of(columns), Settings())
    assert unusual_rows(replace(result, fit=replace(result.fit, anonymous=True))).startswith(
        "Row 8 "
    )


@pytest.mark.parametrize("values", awkward_tables().values(), ids=awkward_tables())
@pytest.mark.parametrize("components", [1, 50])
def test_every_row_of_an_awkward_table_has_a_verdict_and_a_picture(values, components):
    result = result_of(values, components=components)
    again = project(reference(result), result.fit.table)
    for rows in (inspect(result), again.inspection):
        assert np.isfinite(rows.outliers.excess).all()
        assert rows.outliers.limits.t2_95 < rows.outliers.limits.t2_99 * (1 + 1e-9)
        assert "nan" not in " ".join(row_verdict(rows, row) for row in range(len(rows)))
        assert len(cause_bars(rows, 0).data[0].x) == min(7, values.shape[1])
    drawn = outlier_map(result, View().fitted_to(result), new=again.inspection, ringed=0)
    assert [len(trace.x) for trace in drawn.data[:2]] == [len(values)] * 2


def test_values_are_written_as_a_reader_would():
    assert written(113523.1329, 6221.7) == ("113,523", "6,220")
    assert written(1318683096, 0.000123456) == ("1,318,683,096", "0.000123")
    assert written(2e9, 21_345_678) == ("2,000,000,000", "21.3 million")
    assert written(1000.25, 1000.0312) == ("1,000.25", "1,000")
    assert written(5.52, 5.5231) == ("5.52", "5.5231")


def test_a_slip_does_not_make_the_columns_that_follow_it_look_wrong():
    columns = birds()
    columns["flipper"][30] = 17.8
    first, *others = departures(inspect(analyze(table_of(columns), Settings())), 30, most=4)
    assert first.deviations < -20
    assert max(abs(each.deviations) for each in others) < 3


def test_the_verdict_does_not_contradict_a_warning_on_a_dominant_row():
    verdicts = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        sparse = rng.lognormal(0, 2, (24, 44)) * (rng.random((24, 44)) < 0.3)
        sparse[7, :14] = sparse[:, :14].max(axis=0)
        result = result_of(sparse)
        if "dominant-row" in [note.code for note in result.notes]:
            verdicts.append(unusual_rows(result))
    assert any(verdict.startswith("No row passes the limits, but Row 8") for verdict in verdicts)
    assert "No row stands out." not in verdicts


def test_rows_far_out_in_unrelated_ways_are_no_group():
    values = np.random.default_rng(0).normal(size=(200, 12))
    values[0, :3], values[1, 3:6], values[2, 6:9] = 14, 14, 14
    assert unusual_rows(fitted(values)).startswith("3 of the 200 rows stand out. ")


@pytest.mark.parametrize("rows", range(19, 24))
def test_the_search_for_groups_copes_with_the_fewest_rows(rows):
    assert unusual_rows(fitted(normal(np.random.default_rng(0), rows, 3))) == "No row stands out."
