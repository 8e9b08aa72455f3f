import numpy as np
import pandas as pd
import pytest

from tests.reference.unusual_rates import normal


@pytest.fixture
def days(tmp_path):
    """A hundred and fifty days to analyse, of which the last six drift, and a batch of thirty."""
    values = normal(np.random.default_rng(0), 180, 6).round(3) + 10
    values[144:150, 1] += 9
    frame = pd.DataFrame(values, columns=["flow", "heat", "load", "wear", "noise", "speed"])
    frame.insert(0, "day", pd.date_range("2024-01-01", periods=180).strftime("%d.%m.%Y"))
    frame[:150].to_csv(tmp_path / "days.csv", index=False)
    batch = frame[150:].astype({"wear": object})
    batch.loc[160, "load"], batch.loc[170, "wear"] = 101.5, "#VALUE!"
    batch.to_csv(tmp_path / "batch.csv", index=False)
    return tmp_path


def test_a_double_click_excludes_one_row(visit):
    visitor = visit("/outliers?dataset=wine")
    assert "Over time" not in visitor.text()
    button = visitor.page.get_by_role("button", name="Exclude this row and refit")
    # On a busy machine a longer pause stretches past the second that makes two clicks one.
    for count, pause in enumerate((0, 80), 1):
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        visitor.page.mouse.click(box["x"] + 30, box["y"] + 15)
        visitor.page.wait_for_timeout(pause)
        visitor.page.mouse.click(box["x"] + 30, box["y"] + 15)
        assert len(visitor.settle().points("distances")) == 178 - count
        visitor.page.wait_for_timeout(1_000)


def test_a_run_is_named_and_charted_and_new_rows_are_explained(visit, days):
    visitor = visit().upload(days / "days.csv").go("Outliers").tab("Over time")
    assert "the last 6 days, from 24.05.2024 to 29.05.2024" in visitor.text()
    assert len(visitor.chart("control-chart")["traces"][0]["x"]) == 150
    assert "classical 99% limits" in visitor.press("Classical").text()
    visitor.press("This table's own").go("Scores").tab("Over time")
    assert len(visitor.chart("over-time")["traces"]) == 2

    visitor.go("Project new rows").upload(days / "batch.csv", visitor.main)
    assert "09.06.2024 stands out among the 30 new rows: its load is 101.5" in visitor.text()
    assert "19.06.2024 could not be checked in full" in visitor.text()
    assert "01.06.2024 is ordinary" in visitor.choose("Explain a row", "01.06.2024").text()
    visitor.page.reload()
    assert len(visitor.settle().tab("Over time").chart("control-chart")["traces"][0]["x"]) == 30
    projected = pd.read_csv(visitor.download("Projected rows", days))
    assert projected["Main cause"].dropna().to_dict() == {10: "load"}


def test_a_saved_analysis_hides_the_controls_of_the_loaded_data(visit, days):
    saved = visit().upload(days / "days.csv").go("Export").download("Save the analysis", days)
    visitor = visit("/project?dataset=wine")
    assert "Components kept" in visitor.sidebar.inner_text()
    visitor.upload(saved, visitor.main.get_by_test_id("stFileUploader").last)
    assert "its load is 101.5" in visitor.upload(days / "batch.csv", visitor.main).text()
    assert "Components kept" not in visitor.sidebar.inner_text()
    visitor.click("Use the loaded data instead")
    assert "Components kept" in visitor.sidebar.inner_text()
    assert "none of the analysis's features" in visitor.text()
