import numpy as np
import pytest

from pca_workbench.reading import ReadOptions, Text, read_table
from pca_workbench.reading.parsing import parsed_rows
from tests.reading.files import codes, csv, note, rows, strays, values

pytestmark = pytest.mark.usefixtures("either_route")


def with_column(cells, separator="\t", beside="1"):
    lines = [[f"row{index}", beside, cell] for index, cell in enumerate(cells)]
    return read_table(csv([["id", "other", "x"], *lines], separator))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["176,215", "1,234,567"], [176215, 1234567]),
        (["0,179", "12,5", "1,250"], [0.179, 12.5, 1.25]),
        (["1.234", "1.234,5", "987"], [1234, 1234.5, 987]),
        (["1 234,5", "2\u202f000", "1'500"], [1234.5, 2000, 1500]),
        (["12,34,567", "5"], [1234567, 5]),
        (["82.6%", "-1.2 %"], [82.6, -1.2]),
        (["$1.50 ", "-$2", "$-3", "($1,200.00)"], [1.5, -2, -3, -1200]),
        (["1,5 €", "12 €"], [1.5, 12]),
        (["12.5 kg", "7kg"], [12.5, 7]),
        (["21.5°C", "-3°C"], [21.5, -3]),
        (["36 months", "60 months"], [36, 60]),
        (["１２．５", "３"], [12.5, 3]),
        (["−1.5", "–2", "+3"], [-1.5, -2, 3]),
        ([".28", "5.", "1e3", "6.79E+02", "1.5D-01"], [0.28, 5, 1000, 679, 0.15]),
        (["1,5E-02", "2,5"], [0.015, 2.5]),
        (["'12", '="13"'], [12, 13]),
        (["05", "7"], [5, 7]),
        (["€110.5M", "€565K", "€0", "€1.1bn"], [110_500_000, 565_000, 0, 1_100_000_000]),
        (["$2.1 trillion", "$950 billion"], [2.1e12, 950e9]),
        (["1.5 m", "2 m"], [1.5, 2]),
        (["1 - Strongly disagree", "2", "3 (Neutral)", "5 = Very likely"], [1, 2, 3, 5]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    table = with_column(cells * 20)
    assert table.number("x").tolist() == expected * 20
    assert table.notes == ()


GAPS = ["", "NA", "n/a", "NaN", "null", "?", ".", "..", "-", "—", "#DIV/0!", "#N/A", "#WERT!", ":"]


@pytest.mark.parametrize("gap", GAPS)
def test_gaps(gap):
    table = with_column(["1,5", gap, "2"] * 20, ";")
    np.testing.assert_array_equal(table.number("x"), [1.5, np.nan, 2] * 20)
    assert codes(table) == (["dash-zero"] if gap in ("-", "—") else [])


def test_infinities_are_noted_gaps():
    table = with_column(["1.5"] * 50 + ["inf", "-Infinity", "∞", "1e999"])
    assert np.isnan(table.number("x")[50:]).all()
    assert "4 infinite values" in note(table, "infinities").text


@pytest.mark.parametrize(("separator", "expected"), [("\t", 1234), (";", 1.234)])
def test_without_evidence_the_assumed_mark_is_named(separator, expected):
    file = csv([["a", "b"], *[["1,234", "5"]] * 60], separator)
    table = read_table(file)
    assert table.number("a")[0] == expected
    other = read_table(file, ReadOptions(**note(table, "decimal-assumed").fix.changes))
    assert {other.number("a")[0], expected} == {1234, 1.234}
    assert other.notes == ()


def test_another_column_is_evidence():
    assert with_column(["1,234"] * 60, beside="0,5").number("x")[0] == 1.234
    assert with_column(["1,234"] * 60, ";", beside="0.5").number("x")[0] == 1234
    assert with_column(["1.234"] * 60, ";", beside="0,5").number("x")[0] == 1234


def test_evidence_in_the_last_row_counts():
    table = with_column(["1,234"] * 90 + ["0,5"])
    assert (table.number("x")[0], table.assumed.decimal, table.notes) == (1.234, ",", ())


def test_a_late_thousands_point_is_no_fraction():
    assert with_column(["0,5"] * 90 + ["1.234"], ";").number("x")[-1] == 1234


def test_marks_on_some_numbers_are_named():
    table = with_column(["1.5", "2.5"] * 30 + ["3.5 p", "4.5*", "50%"])
    assert table.number("x")[-3:].tolist() == [3.5, 4.5, 50]
    assert codes(table) == ["mixed-units"]


@pytest.mark.parametrize("word", ["oops", "approx. 5", "5 million", "10k", "1.2.3"])
def test_a_stray_word_is_a_named_gap(word):
    cells = rows(90)
    cells[80][2] = word
    table = read_table(csv(cells))
    expected = values(90)
    expected[79, 1] = np.nan
    np.testing.assert_array_equal(table.numbers, expected)
    assert strays(table) == {"weight": {79: word}}
    assert f"“{word}” (weight, row 80)" in note(table, "stray-words").text


def test_many_values_below_a_detection_limit_leave_a_number_column():
    assert "x" in with_column([c for i in range(40) for c in (i + 0.5, "<0.1")]).number_columns


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "113"],
        ["02134", "90210"],
        ["12345678901234567", "12345678901234568"],
        ["1A", "2A", "3A"],
        ["2", "3", "4", "5more"],
        ["5 kg", "300 g"],
        ["TRUE", "FALSE"],
    ],
)
def test_codes_and_classes_stay_text(cells):
    assert list(with_column(cells * 20).text["x"].cells()) == cells * 20


def test_a_column_is_judged_on_all_its_rows():
    words = [f"word{index}" for index in range(60)]
    assert list(with_column([""] * 60 + words).text["x"].levels) == words
    assert with_column(["17"] * 60 + words).text["x"].cells()[0] == "17"
    assert with_column(["pending"] * 40 + list(range(200))).number("x")[-1] == 199


@pytest.mark.parametrize(
    "date", ["2024-01-31", "31.01.2024", "1/31/24 9:05 PM", "31-Jan-2024", "2024-01", "2024Q1"]
)
def test_dates_are_marked(date):
    table = with_column([date] * 40)
    assert table.text["x"].is_date
    assert not table.text["id"].is_date


@pytest.mark.parametrize(
    ("labels", "numeric_gap", "is_label"),
    [
        (["US", "DE"], "NA", True),
        (["France", "Peru"], "", True),
        (["male", "female"], "NA", False),
        (["M", "F"], "NA", False),
    ],
)
def test_na_among_words(labels, numeric_gap, is_label):
    lines = [[i, numeric_gap if i == 50 else i * i, c] for i, c in enumerate([*labels, "NA"] * 20)]
    table = read_table(csv([["a", "b", "x"], *lines]))
    assert table.text["x"].cells()[2] == ("NA" if is_label else None)


def test_values_that_differ_in_spaces_or_unicode_form_are_one():
    table = with_column(["café noir", "cafe\u0301 noir", "café  noir ", "ｃａｆé noir", "tea"] * 12)
    assert list(table.text["x"].levels) == ["café noir", "tea"]
    assert table.text["x"].codes.tolist() == [0, 0, 0, 0, 1] * 12
    assert codes(table) == ["merged-values"]


def test_values_that_differ_in_capitals_stay_apart_with_a_warning():
    table = with_column(["North", "South"] * 20 + ["north"])
    assert (len(table.text["x"].levels), codes(table)) == (3, ["similar-values"])


def test_text_of_strings():
    column = Text.of(["b", None, "a", "b", ""])
    assert (column.codes.tolist(), list(column.levels)) == ([0, -1, 1, 0, -1], ["b", "a"])


def test_words_too_many_to_keep_are_counted(small_chunks, monkeypatch):
    monkeypatch.setattr(parsed_rows, "_MOST_STRAYS", 5)
    table = with_column([f"{index / 7:.4f}" if index % 4 else "n.d." for index in range(1, 201)])
    lost = 50 - len(table.strays["x"].rows)
    assert lost > 0
    assert f"The last {lost} are too many to keep" in note(table, "stray-words").text


def test_spaces_around_some_cells_need_no_note():
    table = with_column(["tea", "tea ", "\ttea", "milk ", "milk"] * 12)
    assert (list(table.text["x"].levels), codes(table)) == (["tea", "milk"], [])


def test_numbers_read_as_text_for_their_many_words_are_named():
    table = with_column([f"{index}.5" if index % 4 else f"ca{index}" for index in range(1, 61)])
    assert "x" in table.text
    assert "“ca4”" in note(table, "numbers-as-text").text


def test_digits_read_as_codes_are_named():
    assert codes(with_column(["05", "13", "22"] * 20)) == ["digit-codes"]


@pytest.mark.parametrize("cells", [["1 - North", "2 - South"], ["3B", "4K"]])
def test_codes_with_letters_stay_text(cells):
    assert "x" in with_column(cells * 20).text


def test_cells_that_repeat_throughout_a_long_column_are_each_read():
    table = with_column(["$1,200.50", "", "($3.25)", "$7"] * 1_500)
    np.testing.assert_array_equal(table.number("x"), [1200.5, np.nan, -3.25, 7] * 1_500)
