import numpy as np
import pytest

from pca_workbench.analysis.data.dates import date_text, dates, period
from pca_workbench.analysis.data.labels import find_rows, naming_columns, row_names
from pca_workbench.analysis.data.timeline import entity_column, time_columns, timeline
from pca_workbench.reading import read_table
from tests.tables import table_of


@pytest.fixture
def read(tmp_path):
    def read(columns):
        rows = len(next(iter(columns.values())))
        columns = columns | dict(zip("xy", np.random.default_rng(0).random((2, rows)), strict=True))
        lines = [columns, *zip(*columns.values(), strict=True)]
        (tmp_path / "t.csv").write_text("\n".join(";".join(map(str, line)) for line in lines))
        return read_table(tmp_path / "t.csv")

    return read


@pytest.mark.parametrize(
    ("cells", "second"),
    [
        (["2020-03-01", "2020-03-04", "2020-03-09"], "2020-03-04"),
        (["2020-02-30", "2020-03-04T10:30", "2020-03-09"], "2020-03-04 10:30"),
        (["25/12/2019", "03/04/2020", "05/04/2020"], "2020-04-03"),
        (["12/25/2019", "03/04/2020", "05/04/2020"], "2020-03-04"),
        (["01.02.99", "03.04.99", "02.03.99"], "1999-04-03"),
        ([f"01/{m:02}/{y}" for y in (2020, 2021) for m in range(1, 13)], "2020-02-01"),
        ([f"{m:02}/01/{y}" for y in (2020, 2021) for m in range(1, 13)], "2020-02-01"),
        (["1/13/2020 1:00 AM", "1/13/2020 2:15 PM", "1/14/2020 12:00 AM"], "2020-01-13 14:15"),
        (["2020-01-01 00:00Z", "2020-01-01 09:00+02:00", "2020-01-02 00:00Z"], "2020-01-01 07:00"),
        (["3-Jan-21", "4-Feb-21", "5-Mar-21"], "2021-02-04"),
        (["Jan 3, 2021", "February 4, 2021", "Mar 5, 2021"], "2021-02-04"),
        (["2020Q1", "2020Q2", "2020Q3"], "2020-04-01"),
        (["2020-W01", "2020-W02", "2020-W03"], "2020-01-06"),
        (["2010/11", "2011/12", "2012/13"], "2011-01-01"),
        (["2020年1月5日", "2020年2月6日", "2020年3月7日"], "2020-02-06"),
        ([20010601, 20010602, 20010605], "2001-06-02"),
        ([44200, 44217, 44230], "2021-01-21"),
        ([1600000000, 1600041600, 1600128000], "2020-09-14"),
    ],
)
def test_dates_are_read_as_their_column_writes_them(read, cells, second):
    assert date_text(dates(read({"date": cells}), "date").days[1]) == second


def test_a_typed_period_covers_all_of_its_days():
    assert [date_text(end) for end in period("March 2000")] == ["2000-03-01", "2000-04-01"]
    assert [date_text(end) for end in period("2000")] == ["2000-01-01", "2001-01-01"]
    assert date_text(period("3/4/2000", day_first=True)[0]) == "2000-04-03"
    assert period("soon") is None
    assert period("2000-13-01") is None


def test_a_time_may_be_spread_over_columns(read):
    table = read({"Year": [2020] * 3 + [2021] * 3, "Month": ["Jan", "Feb", "Mar"] * 2})
    assert date_text(timeline(table).times[4]) == "2021-02-01"
    assert entity_column(table) is None


def test_measurements_and_birthdays_are_no_time(read):
    columns = {"mass": [1990, 2004, 1999], "years": [3, 4, 9], "birth_year": [1980, 1975, 1990]}
    assert time_columns(read(columns | {"time": [31000, 42000, 28000]})) == ()


def panel():
    countries = np.repeat(["China", "Hong Kong, China", "Kuwait"], 4).tolist()
    codes = np.repeat(["CN", "HK", "KW"], 4).tolist()
    years = [1952, 1957, 1962, 1967] * 3
    return table_of({"code": codes, "country": countries, "year": years, "x": np.arange(12.0)})


def test_a_row_of_a_panel_is_named_by_its_entity_and_time():
    table = panel()
    assert row_names(table, naming_columns(table, None), np.array([9])) == ["Kuwait, 1957"]
    assert row_names(table, naming_columns(table, "code"), np.array([9])) == ["KW, 1957"]
    assert naming_columns(table, None, np.array([1, 5, 9])) == ("country",)
    assert row_names(table, (), np.array([9])) == ["Row 10"]


def test_groups_that_share_years_are_no_panel():
    columns = {"species": ["a", "b"] * 6, "year": np.repeat([2007, 2008], 6), "x": np.arange(12.0)}
    assert entity_column(table_of(columns)) is None


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("china", [0, 1, 2, 3]),
        ("hong", [4, 5, 6, 7]),
        ("Kuwait, 1957", [9]),
        ("hong kong, china 1952", [4]),
        ("1957", [1, 5, 9]),
        ("row 3", [2]),
        (" ", []),
    ],
)
def test_searching_a_panel(text, positions):
    table = panel()
    assert find_rows(table, naming_columns(table, None), np.arange(12), text).tolist() == positions


def test_only_a_number_by_itself_finds_a_numbered_row():
    table, rows = table_of({"x": np.arange(1300.0)}), np.arange(1300)
    found = {text: find_rows(table, (), rows, text).tolist() for text in ("class_1", "1, 2", " ")}
    assert not any(found.values())
    for text, row in {"12": 11, "Row 12": 11, "1,204": 1203}.items():
        assert find_rows(table, (), rows, text).tolist() == [row]


def test_rows_dated_by_a_number_are_called_and_found_by_their_date():
    table = table_of({"day": [20010530, 20010601, 20010602], "x": [1.0, 2, 4]})
    assert row_names(table, ("day",), np.array([1])) == ["2001-06-01"]
    assert find_rows(table, ("day",), np.arange(3), "June 2001").tolist() == [1, 2]
