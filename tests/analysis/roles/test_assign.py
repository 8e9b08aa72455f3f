import numpy as np
import pytest

from pca_workbench.analysis.roles.assign import assigned_roles, suggested_roles
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from tests.tables import measurements, table_of

ROWS = 60
rng = np.random.default_rng(1)


def role_of(name, values, first=True, **fields):
    others = measurements(ROWS, 8)
    table = table_of({name: values} | others if first else others | {name: values}, **fields)
    return suggested_roles(table)[name].role


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("no", np.arange(ROWS), "label"),
        ("anything", np.arange(101, 101 + ROWS), "label"),
        ("CustomerID", rng.choice(10**7, ROWS, replace=False), "label"),
        ("A0", 61617 + np.sort(rng.choice(150, ROWS, replace=False)), "label"),
        ("day", 20240101 + np.arange(ROWS) % 28, "ignore"),
        ("timestamp", 1.7e9 + np.cumsum(rng.integers(1, 900, ROWS)), "label"),
        ("year", rng.integers(2007, 2010, ROWS), "group"),
        ("zip code", rng.integers(10_000, 99_999, ROWS), "label"),
        ("class", rng.integers(1, 4, ROWS), "group"),
        ("whatever", np.repeat([1, 2, 3], 20), "group"),
        ("Cultivator", rng.integers(1, 4, ROWS), "group"),
        ("acid", rng.choice(9000, ROWS, replace=False), "feature"),
        ("tenth", np.full(ROWS, 0.1), "ignore"),
        ("rounded", np.where(np.arange(ROWS) % 2, 0.1 + 0.2, 0.3), "ignore"),
        ("sparse", np.where(np.arange(ROWS) < 20, rng.normal(size=ROWS), np.nan), "ignore"),
        ("population", np.sort(rng.choice(10**7, ROWS, replace=False)), "feature"),
        ("visits", rng.poisson(2, ROWS), "feature"),
        ("number of sites", rng.integers(1, 4, ROWS), "feature"),
        ("satisfaction", rng.integers(1, 6, ROWS), "feature"),
        ("price index", rng.choice(5000, ROWS, replace=False), "feature"),
        ("name", [f"plant {i}" for i in range(ROWS)], "label"),
        ("site", ["north", "south", "east"] * 20, "group"),
        ("source", ["survey"] * ROWS, "ignore"),
    ],
)
def test_a_column_gets_its_role(name, values, role):
    assert role_of(name, values) == role


def test_unnamed_class_codes_at_the_end_are_a_group():
    codes = rng.integers(1, 4, ROWS)
    assert role_of("column_9", codes, first=False, unnamed=frozenset({"column_9"})) == "group"


@pytest.mark.parametrize("highest", [1, 5])
def test_a_table_of_survey_items_keeps_them_all(highest):
    items = {f"Q{i}": rng.integers(0, highest + 1, ROWS) for i in range(8)}
    items["Q0"] = np.sort(items["Q0"])
    assert {role for role, _ in suggested_roles(table_of(items)).values()} == {"feature"}


def test_items_named_like_classes_and_tables_of_ranks_stay_features():
    names = ("Health status", "I like my group", "I am kind", "Dress code")
    items = {name: rng.integers(1, 6, ROWS) for name in names}
    ranks = {name: rng.permutation(ROWS) + 1 for name in "abcd"}
    for table in (table_of(items), table_of(ranks)):
        assert {role for role, _ in suggested_roles(table).values()} == {"feature"}


def test_a_tiny_table_keeps_its_one_two_three():
    roles = suggested_roles(table_of({"a": [1, 2, 3], "b": [2, 4, 7]}))
    assert [role for role, _ in roles.values()] == ["feature", "feature"]


def test_names_beat_counters_as_the_label_until_the_user_says_otherwise():
    table = table_of(
        {"no": np.arange(ROWS), "who": [f"p{i}" for i in range(ROWS)]} | measurements()
    )
    assert [suggested_roles(table)[name].role for name in ("no", "who")] == ["ignore", "label"]
    chosen = assigned_roles(table, Settings(roles=(("no", "label"),)))
    assert [chosen[name].role for name in ("no", "who")] == ["label", "ignore"]


def test_a_role_for_an_unknown_column_is_refused_by_name():
    with pytest.raises(Refusal, match="no column named v9"):
        assigned_roles(table_of(measurements()), Settings(roles=(("v9", "ignore"),)))


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("Overall rank", np.where(np.arange(ROWS) == 7, 7, np.arange(1, ROWS + 1)), "label"),
        ("Judge", np.arange(ROWS) // 6 + 1, "group"),
        ("index", np.arange(ROWS) % 20 + 1, "group"),
        ("Sample", np.arange(ROWS) // 2 + 1, "group"),
        ("run", 40 + np.arange(ROWS) * 7 % 25, "feature"),
        ("ID", np.arange(ROWS) // 2 + np.arange(ROWS) % 2 / 10, "ignore"),
        ("TIME", 2000 + np.arange(ROWS) % 15, "group"),
        ("time", 100 + np.arange(ROWS) * 7 % 45, "feature"),
    ],
)
def test_numbers_that_describe_the_design_stay_out(name, values, role):
    assert role_of(name, values) == role


def headless_roles(*columns):
    named = {f"column_{place}": values for place, values in enumerate(columns, 1)}
    roles = suggested_roles(table_of(named, unnamed=frozenset(named)))
    return [role for role, _ in roles.values()]


def test_without_a_header_serial_numbers_and_a_two_class_code_stay_out():
    serials = rng.choice(10**7, ROWS)
    serials[5] = serials[4]
    items = rng.integers(1, 11, (6, ROWS))
    classes = rng.choice([2, 4], ROWS)
    assert headless_roles(serials, *items, classes) == ["label", *["feature"] * 6, "group"]
    assert set(headless_roles(serials, serials[::-1] // 3, *items)) == {"feature"}
    assert set(headless_roles(*rng.integers(0, 2, (8, ROWS)))) == {"feature"}


def test_class_codes_may_skip_a_number():
    classes = np.repeat([1, 2, 3, 5, 6, 7], 10)
    assert headless_roles(*measurements().values(), classes)[-1] == "group"


def test_a_survey_tools_own_columns_stay_out():
    recorded = {
        "IPAddress": [f"10.0.0.{i}" for i in range(ROWS)],
        "Progress": rng.integers(50, 101, ROWS),
        "Duration (in seconds)": rng.integers(60, 900, ROWS),
        "ResponseId": [f"R_{i}" for i in range(ROWS)],
        "LocationLatitude": rng.normal(40, 3, ROWS),
        "Q9_Page Submit": rng.normal(20, 3, ROWS),
    }
    items = {f"Q{i}": rng.integers(1, 6, ROWS) for i in range(5)}
    roles = suggested_roles(table_of(recorded | items))
    used = {name: role for name, (role, _) in roles.items() if role != "ignore"}
    assert used == {"ResponseId": "label"} | dict.fromkeys(items, "feature")
    assert role_of("Progress", recorded["Progress"]) == "feature"


def test_sparse_flags_without_a_name_are_no_group():
    flags = ["b", "p", "", "", "", ""] * 10
    assert role_of("column_3", flags, unnamed=frozenset({"column_3"})) == "ignore"


def test_the_label_is_the_text_that_tells_most_rows_apart():
    names = {"maker": [f"m{i % 25}" for i in range(ROWS)], "car": [f"c{i}" for i in range(ROWS)]}
    assert suggested_roles(table_of(names | measurements()))["car"].role == "label"


def test_a_yes_or_no_column_is_no_design_code():
    answers = {name: rng.integers(0, 2, ROWS) for name in ("dem", "rep", "female", "union")}
    assert suggested_roles(table_of(answers))["rep"].role == "feature"
