"""Codes and coordinates that only their numbers, or the other columns, give away."""

import numpy as np
import pytest

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.analysis.roles.role_notes import role_notes
from tests.tables import measurements, table_of

ROWS = 240
rng = np.random.default_rng(3)
MEASURED = {name: values.round(2) for name, values in measurements(ROWS, 6, 6).items()}
PLANT = rng.choice(4, ROWS, p=[0.1, 0.5, 0.3, 0.1])


def among_measurements(columns):
    first, rest = list(MEASURED.items())[:3], list(MEASURED.items())[3:]
    return table_of(dict([*first, *columns.items(), *rest]))


def left_out_and_asked(table):
    roles = suggested_roles(table)
    asked = {name for n in role_notes(table, roles) if n.warning for name in n.fix.changes["roles"]}
    return {name for name in table.number_columns if roles[name].role != "feature"}, asked


def pair(names, first, second):
    return dict(zip(names, (rng.uniform(*first, ROWS), rng.uniform(*second, ROWS)), strict=True))


LEFT_OUT = {
    "balanced": {"qz": rng.permutation(np.arange(ROWS) % 4) + 1},
    "one to one with text": {"qz": PLANT + 1, "works": [f"at {code}" for code in PLANT]},
    "sorted in blocks": {"qz": np.repeat(np.sort(rng.choice(900, 40, replace=False)), 6)},
    "numbered as met": {
        "qz": np.append(np.arange(1, 41), rng.geometric(0.1, ROWS - 40).clip(1, 40))
    },
    "a panel's occasions": {
        "time": np.concatenate([np.arange(i % 4, 6 + i % 4) for i in range(40)])
    },
    "one or two": {"qz": rng.choice([1, 2], ROWS, p=[0.65, 0.35])},
    "an interval": {"From": (DEPTH := rng.uniform(0, 300, ROWS).round(1)), "To": DEPTH + 1.5},
    "x and y": pair(("X", "Y"), (0, 500), (0, 300)),
    "a named grid": pair(("OS X shop", "OS Y shop"), (5.2e5, 5.4e5), (1.7e5, 1.9e5)),
    "east and north": pair(("E", "N"), (2.6e6, 2.7e6), (1.1e6, 1.2e6)),
    "degrees": pair(("szer", "dlug"), (50, 52), (19, 21)),
    "metres": pair(("ost", "nor"), (4e5, 4.5e5), (6.6e6, 6.7e6)),
}


@pytest.mark.parametrize("kind", LEFT_OUT)
def test_what_is_likelier_no_measurement_is_left_out_and_asked_about(kind):
    names = set(LEFT_OUT[kind]) - {"works"}
    assert left_out_and_asked(among_measurements(LEFT_OUT[kind])) == (names, names)


@pytest.mark.parametrize(
    "values",
    [
        rng.integers(1, 31, ROWS),
        rng.choice([1, 2, 3], ROWS, p=[0.6, 0.17, 0.23]),
        rng.choice(rng.integers(1e4, 9e4, 9), ROWS),
    ],
)
def test_what_may_as_well_be_a_measurement_is_kept_and_asked_about(values):
    assert left_out_and_asked(among_measurements({"qz": values})) == (set(), {"qz"})


SIZE = rng.uniform(4, 9, ROWS)


@pytest.mark.parametrize(
    "columns",
    [
        {"qz": rng.poisson(1.5, ROWS)},
        {"qz": rng.poisson(1, ROWS) + 1},
        {"qz": rng.binomial(4, 0.55, ROWS) + 1},
        {"qz": np.sort(rng.normal(40, 6, ROWS).round())},
        {"qz": rng.geometric(0.15, ROWS)},
        {"rooms": rng.integers(1, 6, ROWS)},
        {f"q{item}": rng.integers(1, 6, ROWS) for item in range(3)},
        {"x": SIZE, "y": SIZE + rng.normal(0, 0.1, ROWS)},
        pair(("y", "x"), (-2, 2), (-2, 2)),
        pair(("acc_x", "acc_y"), (-2, 2), (-2, 2)),
    ],
)
def test_counts_grades_and_axes_of_measurement_get_no_question(columns):
    assert left_out_and_asked(among_measurements(columns)) == (set(), set())


def test_years_of_school_are_kept_though_schools_may_be_numbered():
    years = np.append(0, rng.binomial(18, 0.65, ROWS - 1))
    assert left_out_and_asked(among_measurements({"school": years})) == (set(), {"school"})


def test_an_error_beside_its_measurement_is_left_out_and_asked_about():
    errors = {"v0 error": SIZE, "v1 ±": SIZE[::-1], "SD v2": rng.uniform(size=ROWS)}
    assert left_out_and_asked(among_measurements(errors)) == (set(errors), set(errors))


def test_a_spread_among_several_statistics_is_a_measurement():
    statistics = {f"radius {kind}": rng.uniform(size=ROWS) for kind in ("mean", "se", "worst")}
    assert left_out_and_asked(among_measurements(statistics)) == (set(), set())


def test_rescaled_copies_are_left_out():
    first, second = MEASURED["v0"], MEASURED["v1"]
    copies = {
        "Zv0": ((first - first.mean()) / first.std()).round(3),
        "unit": (second - second.min()) / np.ptp(second),
    }
    table = among_measurements(copies | {"other": rng.normal(size=ROWS)})
    assert left_out_and_asked(table) == (set(copies), set())


def test_a_table_with_one_value_a_row_is_told_to_be_spread_out():
    keys = {"sample": [f"s{row // 6}" for row in range(ROWS)], "analyte": list("abcdef") * 40}
    table = table_of(keys | {"result": SIZE})
    assert [n.code for n in role_notes(table, suggested_roles(table)) if n.warning] == ["long-form"]


@pytest.mark.parametrize("example", ["wine", "iris", "digits", "breast_cancer", "diabetes"])
def test_a_clean_example_gets_no_question(example):
    assert not left_out_and_asked(example_table(example))[1]


def test_x_and_y_in_a_grid_need_no_question():
    table = among_measurements(pair("XY", (5.2e5, 5.4e5), (1.7e5, 1.9e5)))
    assert left_out_and_asked(table) == ({"X", "Y"}, set())


def test_one_question_on_codes_names_the_columns_that_are_numbered_alike():
    jagged = {
        "qa": rng.choice([1, 2, 3], ROWS),
        "qb": rng.choice([1, 2, 3, 4], ROWS, p=[0.4, 0.1, 0.1, 0.4]),
    }
    humped = {"qz": rng.binomial(4, 0.5, ROWS) + 1}
    assert left_out_and_asked(among_measurements(jagged | humped))[1] == {"qa", "qb", "qz"}


def test_a_doubt_does_not_leave_too_few_features():
    table = table_of({"yield": SIZE} | LEFT_OUT["balanced"])
    assert left_out_and_asked(table) == (set(), {"qz"})


def test_sums_are_found_in_a_table_with_fewer_rows_than_columns():
    parts = rng.integers(10, 900, (6, 8))
    sums = {"women": parts[::2].sum(0), "first": parts[:2].sum(0), "all": parts.sum(0)}
    table = table_of({f"p{i}": part for i, part in enumerate(parts)} | sums)
    assert left_out_and_asked(table) == (set(sums), set())


def test_one_uneven_count_among_many_counts_gets_no_question():
    counts = {f"c{index}": rng.poisson(1 + index / 6, ROWS) for index in range(12)}
    counts["qz"] = rng.permutation(
        np.resize([0] * 30 + [*range(15), *range(8, 11)] + [9] * 9, ROWS)
    )
    counts["last"] = rng.poisson(3, ROWS)
    assert left_out_and_asked(table_of(counts)) == (set(), set())


@pytest.mark.parametrize("name", ["hour", "Time point", "Dose (mg/kg)"])
def test_a_few_set_times_or_doses_are_left_out_and_asked_about(name):
    levels = rng.choice([0, 0.5, 100, 264], ROWS)
    assert left_out_and_asked(among_measurements({name: levels})) == ({name}, {name})


def test_a_column_called_sum_is_asked_about_though_its_parts_are_unknown():
    assert left_out_and_asked(among_measurements({"Sum": SIZE})) == (set(), {"Sum"})


@pytest.mark.parametrize(("count", "is_asked"), [(1, False), (3, True)])
def test_losing_much_of_the_table_to_gaps_is_asked_about(count, is_asked):
    gappy = np.where(np.arange(ROWS) % 3, np.nan, rng.normal(size=(count, ROWS)))
    columns = {f"rare{index}": column for index, column in enumerate(gappy)}
    asked = set(columns) if is_asked else set()
    assert left_out_and_asked(among_measurements(columns)) == (set(columns), asked)
