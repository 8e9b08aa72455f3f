import numpy as np
import pytest

from pca_workbench.reading import ReadOptions, read_table
from tests.reading.files import codes, note
from tests.reading.guessed import (
    ANSWERS,
    FILES,
    ROWS,
    clean,
    ratings,
    skewed,
    with_cells,
    written,
)

LOWEST = np.nanmin(with_cells(skewed(), np.nan).astype(float), axis=0)
MEANT = {
    "missing-codes": with_cells(clean(), np.nan),
    "dash-zero": with_cells(skewed(), 0),
    "detection-limits": with_cells(skewed(), 0.05),
    "not-detected": with_cells(skewed(), LOWEST[[0, 1, 1, 3]] / 2),
    "trailing-minus": (clean() - 62).round(2),
    "plus-minus": clean(),
    "durations": clean(),
    "worded-answers": ratings(),
    "point-thousands": (clean() * 17).round(),
}


def assert_reads(file, expected, **options):
    table = read_table(file, ReadOptions(**options))
    np.testing.assert_allclose(table.numbers, np.array(expected, dtype=float), atol=1e-9)
    return table


@pytest.mark.usefixtures("either_route")
@pytest.mark.parametrize("code", MEANT)
def test_cells_are_read_as_they_were_meant(code):
    assert codes(assert_reads(FILES[code], MEANT[code])) == [code]


@pytest.mark.parametrize("code", [-200, -99, -999.9, -9999, 999, 9999, 99999, -32768, -555])
def test_a_code_outside_several_columns_is_missing_beyond_doubt(code):
    table = assert_reads(written(with_cells(clean(), code)), with_cells(clean(), np.nan))
    assert not note(table, "missing-codes").warning


@pytest.mark.parametrize("code", [9, -1, -9, 99, [98, 99, 99, 98]])
def test_codes_beside_a_rating_scale_are_missing(code):
    assert_reads(written(with_cells(ratings(), code)), with_cells(ratings(), np.nan))


def test_a_code_stays_a_number_in_a_column_where_it_is_ordinary():
    values = with_cells(clean(), 999)
    values[:, 2] = np.linspace(900, 1095, ROWS).round()
    values[5, 2] = 999
    expected = values.copy()
    expected[[1, 2, 9, 20], [0, 1, 1, 3]] = np.nan
    assert_reads(written(values), expected)


def test_a_lone_code_is_asked_about():
    table = read_table(written(with_cells(clean(), 9999, [(3, 1)])))
    assert np.isnan(table.numbers[3, 1])
    assert note(table, "missing-codes").warning


@pytest.mark.parametrize("code", [-2, -3, -6])
def test_a_small_number_that_is_the_only_negative_of_several_columns_is_missing(code):
    table = assert_reads(written(with_cells(clean(), code)), with_cells(clean(), np.nan))
    assert note(table, "missing-codes").warning


@pytest.mark.parametrize("code", [-3, -999])
def test_a_column_of_nothing_but_the_code_does_not_hide_it(code):
    values = with_cells(clean(), code)
    values[:, 2] = code
    table = read_table(written(values))
    np.testing.assert_array_equal(
        table.numbers[:, :2], with_cells(clean(), np.nan)[:, :2].astype(float)
    )


def test_a_high_percentage_in_one_column_is_no_code():
    values = clean()
    values[:, 1] = np.resize([8, 19, 34, 48, 98], ROWS)
    assert not codes(assert_reads(written(values), values))


def test_counts_ratings_and_signed_numbers_hold_no_codes():
    random = np.random.default_rng(0)
    for _ in range(10):
        tables = (
            random.negative_binomial(0.3, 0.01, (12, 300)),
            random.poisson(2, (40, 30)),
            random.integers(1, 10, (15, 12)),
            random.integers(-1, 2, (30, 8)),
            random.normal(0, 40, (20, 25)).round(),
        )
        for values in tables:
            names = [f"v{index}" for index in range(values.shape[1])]
            assert "missing-codes" not in codes(read_table(written(values, names=names)))


@pytest.mark.parametrize(
    ("values", "asks"), [(clean(), True), (with_cells(skewed(), 0, [(0, 0), (0, 1)]), False)]
)
def test_a_dash_is_a_gap_far_from_zero_or_beside_written_zeros(values, asks):
    table = assert_reads(written(with_cells(values, "–")), with_cells(values, np.nan))
    assert note(table, "dash-zero").warning == asks


def test_dashes_are_told_from_other_gaps_and_fill_a_column():
    cells, expected = with_cells(skewed(), "-"), with_cells(skewed(), 0)
    cells[:, 2], expected[:, 2] = "-", 0
    cells[5, 0], expected[5, 0] = "", np.nan
    assert_reads(written(cells), expected)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("< 0,4", 0.2),
        ("≤0.4 mg/l", 0.2),
        (">250", 250),
        ("7.5 +/- 1", 7.5),
        ("$ -", 0),
        ("1:06,5", 66.5),
    ],
)
def test_other_spellings(cell, value):
    assert_reads(written(with_cells(skewed(), cell), separator=";"), with_cells(skewed(), value))


def test_a_first_row_of_values_under_their_limits_is_no_header():
    places = [(0, column) for column in range(4)]
    assert_reads(written(with_cells(skewed(), "<0.1", places)), with_cells(skewed(), 0.05, places))


def test_not_detected_is_a_gap_unless_the_file_has_limits():
    file = written(with_cells(skewed(), "n.d."))
    assert_reads(file, with_cells(skewed(), np.nan))
    assert_reads(file, MEANT["not-detected"], guesses=(("not-detected", True),))


def beside(name, cells):
    values = np.column_stack([clean().astype(object), np.resize(np.array(cells, object), ROWS)])
    return read_table(written(values, names=[*"abcd", name]))


def test_classes_with_limits_stay_text():
    assert "age" in beside("age", ["<18", "18-40", "40-65", ">65"]).text
    assert "stays" in beside("stays", ["<30", ">30"]).text


def test_times_of_day_stay_text_and_durations_do_not():
    times = [f"{hour}:{hour + 10}:30" for hour in range(1, 21)]
    assert not note(beside("start", times), "durations").warning
    assert note(beside("swim", times), "durations").warning
    assert beside("duration", times).number("duration")[0] == 3600 + 11 * 60 + 30


def test_a_column_in_units_of_different_quantities_is_named():
    cells = [f"{1 + index / 10} {('mm', 'cm', 'kg')[index % 3]}" for index in range(ROWS)]
    assert "gap" in note(beside("gap", cells), "unread-numbers").text


@pytest.mark.parametrize(
    "scale",
    [
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["very dissatisfied", "DISSATISFIED", "Neutral", "Satisfied", "Very satisfied"],
        [
            "Not at all important",
            "Slightly important",
            "Important",
            "Very important",
            "Extremely important",
        ],
        ["Poor", "Fair", "Good", "Very good", "Excellent"],
        ["非常不同意", "不同意", "一般", "同意", "非常同意"],
    ],
)
def test_answer_scales(scale):
    assert_reads(written(ratings(), lambda value: scale[value - 1]), ratings())


def test_an_answer_that_nobody_gave_keeps_its_number_and_no_answer_is_a_gap():
    values = with_cells(ratings().clip(2), 0)
    file = written(values, lambda value: ANSWERS[value - 1] if value else "Don't know")
    assert_reads(file, with_cells(values, np.nan))


def test_one_column_of_grades_stays_a_group():
    assert "cut" in beside("cut", ["Fair", "Good", "Very good"]).text


@pytest.mark.usefixtures("either_route")
@pytest.mark.parametrize("form", ["{}%", "{} %", "${}", "{} €"])
def test_signs_on_every_number_are_a_format_and_on_some_a_warning(form):
    assert codes(assert_reads(written(clean(), form.format), clean())) == []
    some = written(with_cells(clean(), form.format(55.5)))
    assert codes(assert_reads(some, with_cells(clean(), 55.5))) == ["mixed-units"]
