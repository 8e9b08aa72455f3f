import numpy as np
import pytest

from pca_workbench.analysis.roles.assign import assigned_roles, suggested_roles
from pca_workbench.analysis.roles.role_notes import role_notes
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import ReadOptions
from tests.tables import matrix_of, measurements, table_of

ROWS = 60
rng = np.random.default_rng(5)
MEASURED = {name: values.round(2) for name, values in measurements(ROWS, 8, 8).items()}
PARTS = matrix_of(MEASURED)
SCORES = rng.normal(size=ROWS)
# name: values, the role in last place, and whether it is asked about
KINDS = {
    "reading_no": (np.sort(rng.choice(9000, ROWS, replace=False)), "label", False),
    "Sl.No": (rng.permutation(ROWS) + 1, "label", False),
    "article": (880_000_000 + rng.choice(10**6, ROWS, replace=False), "label", True),
    "LATITUDE": (rng.uniform(40, 50, ROWS), "supplementary", False),
    "site longitude (°E)": (rng.uniform(0, 9, ROWS), "supplementary", False),
    "long": (rng.uniform(5, 8, ROWS), "feature", False),
    "season": (rng.integers(2015, 2021, ROWS), "group", False),
    "harvested": (rng.integers(1995, 2021, ROWS), "group", True),
    "DOY": (rng.integers(1, 366, ROWS), "label", False),
    "opened": (44200 + 17 * np.arange(ROWS), "label", True),
    "Time (s)": (np.arange(ROWS) / 10, "label", False),
    "time": (np.cumsum(rng.uniform(size=ROWS)), "label", True),
    "rainfall per year": (rng.integers(1400, 2100, ROWS), "feature", False),
    "lines of code": (rng.choice(90_000, ROWS, replace=False), "feature", False),
    "bathrooms": (rng.integers(1, 4, ROWS), "group", True),
    "line": (np.repeat([1, 2, 3], 20), "group", True),
    "subject": (rng.choice([3, 10, 15, 86], ROWS), "group", False),
    "Probennummer": (rng.choice(900, ROWS, replace=False), "label", False),
    "ticket": (5000 + np.sort(rng.choice(400, ROWS, replace=False)), "label", True),
    "billed": (rng.integers(2018, 2023, ROWS) * 100 + rng.integers(1, 13, ROWS), "ignore", False),
    "date": (2000 + np.arange(ROWS) / 12, "label", False),
    "Date sold": (rng.uniform(43_000, 43_400, ROWS), "label", False),
    "UTM_N": (rng.uniform(5.4e6, 5.5e6, ROWS), "supplementary", False),
    "step": (np.arange(ROWS) % 6, "group", True),
    "district": (np.append(1, rng.integers(1, 20, ROWS - 1)), "group", True),
    "age at diagnosis": (rng.integers(50, 65, ROWS), "feature", False),
    "sales last year": (rng.integers(1000, 2200, ROWS), "feature", False),
    "kWh/year": (rng.integers(1900, 2030, ROWS), "feature", False),
    "Annual": (PARTS.mean(axis=1).round(2), "supplementary", False),
    "all": (PARTS.sum(axis=1).round(2), "supplementary", False),
    "subscale": (PARTS[:, [1, 4, 6]].sum(axis=1).round(1), "supplementary", False),
    "Mean": (PARTS.mean(axis=1).round(2), "supplementary", False),
    "Points": (PARTS @ rng.uniform(1, 9, 8) + rng.normal(size=ROWS), "feature", True),
    "score": (rng.normal(size=ROWS), "feature", False),
    "hr": (rng.permutation(np.arange(ROWS) % 24), "group", False),
    "HR": (rng.integers(55, 99, ROWS), "feature", False),
    "MoSold": (rng.permutation(np.arange(ROWS) % 12) + 1, "group", False),
    "DAY_WEEK": (rng.permutation(np.arange(ROWS) % 7) + 1, "group", False),
    "model year": (rng.integers(70, 83, ROWS), "group", True),
    "hhid": (rng.choice([12, 57, 230, 488, 901], ROWS), "group", True),
    "distid": (rng.choice([1010, 2070, 64090, 3030], ROWS), "group", True),
    "lipid": (rng.integers(90, 300, ROWS), "feature", False),
    "lwid": (rng.integers(10, 14, ROWS), "feature", False),
    "Geschlecht": (rng.integers(1, 3, ROWS), "group", False),
    "agegrp": (rng.integers(1, 6, ROWS), "group", False),
    "UNIQUE KEY": (rng.choice(10**6, ROWS, replace=False), "label", False),
    "cod_mun": (rng.choice([1100, 2304, 3550, 4314], ROWS), "group", True),
    "census": (rng.choice(np.arange(1000, 9000), ROWS), "label", True),
    "FL_NUM": (rng.choice([746, 1479, 2168, 3372, 4760, 7924], ROWS), "group", True),
    "seed number": (rng.integers(100, 900, ROWS), "feature", False),
    "smoker (1=yes, 2=no)": (rng.integers(1, 3, ROWS), "group", False),
    "Survived": (rng.integers(0, 2, ROWS), "group", True),
    "tissue": (rng.integers(1, 6, ROWS), "group", True),
    "Rechtswert": (rng.uniform(3.4e6, 3.5e6, ROWS), "supplementary", False),
    "위도": (rng.uniform(35, 37, ROWS), "supplementary", False),
    "depth": (2.5 * np.arange(ROWS), "label", True),
    "PC1": (SCORES - SCORES.mean(), "supplementary", False),
}


def judged(columns, name):
    """The column's role, and whether a warning names it."""
    table = table_of(columns)
    roles = suggested_roles(table)
    asked = any(note.warning and name in note.text for note in role_notes(table, roles))
    return roles[name].role, asked


@pytest.mark.parametrize("name", KINDS)
def test_a_column_gets_its_role_and_a_question_only_in_doubt(name):
    values, *expected = KINDS[name]
    assert judged(MEASURED | {name: values}, name) == tuple(expected)


@pytest.mark.parametrize("name", KINDS)
def test_shuffling_rows_or_moving_a_column_changes_no_role_without_a_warning(name):
    random, items = np.random.default_rng(0), list(MEASURED.items())
    unasked = set()
    for place in (0, 3, len(items)):
        columns = dict([*items[:place], (name, KINDS[name][0]), *items[place:]])
        for order in (np.arange(ROWS), np.argsort(KINDS[name][0]), random.permutation(ROWS)):
            role, asked = judged({key: values[order] for key, values in columns.items()}, name)
            unasked |= set() if asked else {role}
    assert len(unasked) <= 1


@pytest.mark.parametrize(
    "name", [name for name, (_, *verdict) in KINDS.items() if verdict != ["feature", False]]
)
def test_each_note_has_the_button_that_gives_the_other_role_and_ends_the_matter(name):
    table = table_of(MEASURED | {name: KINDS[name][0]})
    (note,) = role_notes(table, suggested_roles(table))
    roles = assigned_roles(table, Settings().changed(**note.fix.changes))
    assert (roles[name].role == "feature") != (KINDS[name][1] == "feature")
    assert not list(role_notes(table, roles))


def test_subtotals_and_their_total_are_all_found_among_signed_parts():
    parts = {name: values - 30 for name, values in MEASURED.items()}
    first, second = matrix_of(parts)[:, :3].sum(axis=1), matrix_of(parts)[:, 3:].sum(axis=1)
    roles = suggested_roles(table_of({"x": first + second, "p": first, "q": second} | parts))
    assert [name for name, (role, _) in roles.items() if role != "feature"] == ["x", "p", "q"]


def test_clean_tables_keep_every_column_and_get_no_question():
    random = np.random.default_rng(0)
    for rows in (8, 30, 300):
        for values in (
            100 * random.dirichlet(np.ones(6), rows),
            np.cumsum(random.normal(0, 0.02, (rows, 12)), axis=1) + random.normal(3, 1, (rows, 1)),
            random.lognormal(5, 1, (rows, 40)).round(),
            random.integers(1, 8, (rows, 15)),
            random.poisson(3, (rows, 25)),
        ):
            table = table_of(
                {f"v{index}": column for index, column in enumerate(values.round(2).T)}
            )
            assert not list(role_notes(table, suggested_roles(table)))


def test_a_protein_is_no_class_code():
    proteins = {f"P{i}": rng.integers(0, 3, 12) * rng.integers(1, 3) for i in range(300)}
    proteins = {"Ig kappa chain C region": np.repeat([0, 52_000], 6)} | proteins
    roles = suggested_roles(table_of(proteins, assumed=ReadOptions(transpose=True)))
    assert {role for role, _ in roles.values()} == {"feature"}


def test_with_one_measurement_the_categories_take_part():
    columns = {
        "v": MEASURED["v0"],
        "kind": ["a", "b", "c"] * 20,
        "who": [f"p{i}" for i in range(ROWS)],
    }
    roles = suggested_roles(table_of(columns))
    assert [role for role, _ in roles.values()] == ["feature", "feature", "label"]


def beside_effects(effects, seed, rows=300):
    """Four codes in the middle of the table, each of which shifts the other columns."""
    random = np.random.default_rng(seed)
    codes = random.binomial(3, 0.5, rows)
    a, b, c, d = random.normal(size=(4, rows)) + np.array(effects)[codes]
    return {"a": a, "b": b, "cp": codes, "c": c, "d": d}


def test_codes_that_the_other_columns_jump_between_are_asked_about():
    columns = beside_effects([0, 1.5, -0.5, 0.7], 0)
    assert judged(columns, "cp") == ("group", True)
    columns = {name.replace("cp", "chest pattern seen"): v for name, v in columns.items()}
    assert judged(columns, "chest pattern seen") == ("feature", True)
    table = table_of(columns)
    (asked,) = role_notes(table, suggested_roles(table))
    roles = assigned_roles(table, Settings().changed(**asked.fix.changes))
    assert roles["chest pattern seen"].role == "group" and not list(role_notes(table, roles))


@pytest.mark.parametrize("effects", [[0, 0, 0, 0], [0, 1, 2, 3], [0, 1.5, 2.2, 2.5]])
@pytest.mark.parametrize("rows", [100, 1000])
def test_a_count_with_a_trend_or_with_no_effect_gets_no_question(effects, rows):
    assert not any(judged(beside_effects(effects, seed, rows), "cp")[1] for seed in range(30))


def test_a_lone_flag_in_last_place_is_asked_about_among_short_scales_too():
    scales = {f"q{top}": rng.integers(1, top, ROWS) for top in range(5, 11)}
    assert judged(scales | {"vote": np.arange(ROWS) % 2}, "vote") == ("group", True)


def test_coordinates_are_analysed_where_there_is_little_else():
    track = {name: rng.uniform(40, 50, ROWS) for name in ("lon", "lat", "alt")}
    assert {role for role, _ in suggested_roles(table_of(track)).values()} == {"feature"}


def test_an_outcome_stays_out_of_an_analysis_of_categories():
    votes = {name: rng.choice(["y", "n"], ROWS) for name in (*"abcde", "Class")}
    roles = suggested_roles(table_of(votes | {"age": SCORES}))
    assert [name for name in roles if roles[name].role != "feature"] == ["Class"]
