import io
import re
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from tests.exports.cases import HOSTILE, hostile, measurements


def saved_box(visitor):
    return visitor.main.get_by_test_id("stFileUploader").last


def report_of(visitor, folder):
    return visitor.download("Download the report", folder)


@pytest.fixture
def read_offline(browser):
    """Opens a report. Afterwards, checks that it asked for nothing and raised nothing."""
    context, events = browser.new_context(offline=True), []

    def open_report(path):
        page = context.new_page()
        page.on("request", lambda call: call.url.startswith("http") and events.append(call.url))
        page.on("console", lambda message: message.type == "error" and events.append(message.text))
        page.on("pageerror", events.append)
        page.on("dialog", events.append)
        page.goto(path.as_uri())
        page.wait_for_selector("[data-chart=map] .main-svg:visible")
        return page

    yield open_report
    context.close()
    assert events == []


MAP = "main [data-chart=map]"


def sheet_sizes(page):
    """Of each sheet of the printed report, in points."""
    found = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", page.pdf(prefer_css_page_size=True))
    return [(round(float(width)), round(float(height))) for width, height in found]


def test_the_report_opens_offline_as_it_was_set_and_prints(visit, read_offline, tmp_path):
    visitor = visit("/export?dataset=wine&x=2&biplot=true")
    visitor.type("Title", "Three cultivars")
    # Typed and not sent: the click alone must carry it.
    visitor.page.get_by_label("Your remarks").fill("They separate well.")
    page = read_offline(report_of(visitor, tmp_path))
    assert page.inner_text("main h1") == "Three cultivars"
    assert page.inner_text("main .remarks") == "They separate well."
    assert page.text_content(f"{MAP} .xtitle") == "PC3 (11.1%)"
    assert page.locator(f"{MAP} .scatterlayer .point").count() >= 178
    assert "flavanoids" in page.text_content(MAP)

    page.emulate_media(media="print")
    page.wait_for_function(f"document.querySelector('{MAP} .main-svg').clientWidth <= 672")
    page.emulate_media(media="null")
    assert all(width < height for width, height in sheet_sizes(page))

    page.get_by_role("button", name="Slides").click()
    slides = page.locator(".slide")
    assert (
        page.locator(".slide .js-plotly-plot").count() == page.locator(".slide .chart").count() > 4
    )
    assert sheet_sizes(page) == [(960, 540)] * slides.count()


def test_the_one_button_never_gives_a_stale_report(visit, read_offline, tmp_path):
    visitor = visit("/export?dataset=wine&segments=3&rank=weights")
    assert b"<h2>Unusual rows" in report_of(visitor, tmp_path).read_bytes()
    visitor.press("Unusual rows")
    visitor.page.get_by_label("Your remarks").fill("Second thoughts.")
    page = read_offline(report_of(visitor, tmp_path))
    assert page.inner_text("main .remarks") == "Second thoughts."
    assert "Unusual rows" not in page.locator("main h2").all_inner_texts()
    page.emulate_media(media="print")
    assert page.locator(".first").bounding_box()["height"] < 920  # what a Letter sheet holds


def test_hostile_names_stay_text_everywhere(visit, read_offline, tmp_path):
    data = tmp_path / "<b>![x](y).csv"
    hostile().to_csv(data, index=False)
    visitor = visit("/export").upload(data)
    assert "<b>![x](y).csv" in visitor.text()

    page = read_offline(report_of(visitor, tmp_path))
    for name in HOSTILE:
        assert " ".join(name.split()) in page.inner_text("main")
    assert page.locator("main img, main a, main b").count() == 0
    assert {"<b>x</b>", "%{y}"} <= set(page.locator(f"{MAP} .legendtext").all_text_contents())

    scores = pd.read_csv(visitor.download("Scores CSV", tmp_path))
    assert ("'=1+1" in scores.columns, scores["name"][0]) == (True, "'=1+1")
    assert scores["产量"].min() < 0
    book = openpyxl.load_workbook(visitor.download("Excel workbook", tmp_path))
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n"}
    zipfile.ZipFile(visitor.download("Python script", tmp_path)).extractall(tmp_path)
    subprocess.run([sys.executable, tmp_path / "reproduce.py"], check=True)
    again = pd.read_csv(tmp_path / "reproduced_scores.csv")
    np.testing.assert_allclose(again["PC1"], scores["PC1"], atol=1e-8)

    visitor.go("Project new rows").upload(tmp_path / "scores.csv", visitor.main)
    assert "48 new rows" in visitor.text()
    assert visitor.main.locator("img, .pca-lead *, .pca-box *").count() == 0


def test_labels_can_be_left_out(visit, tmp_path):
    measurements().to_csv(tmp_path / "data.csv", index=False)
    visitor = visit("/export").upload(tmp_path / "data.csv")
    assert "“name”" in visitor.text()
    assert b"Secret001x" in report_of(visitor, tmp_path).read_bytes()
    visitor.press("Leave row labels out")
    assert b"Secret0" not in report_of(visitor, tmp_path).read_bytes()


def test_a_saved_analysis_restores_its_data_and_explains_other_data(visit, tmp_path):
    link = '/export?dataset=wine&components=2&excluded=[3]&names=["Body"]&x=1&y=0'
    analysis = visit(link).download("Save the analysis", tmp_path)
    visitor = visit("/export")
    visitor.upload(analysis, saved_box(visitor))
    assert "is restored" in visitor.text()
    assert "177 of 178 rows" in visitor.text()
    assert visitor.go("Scores").chart("map")["y_title"].startswith("PC1 Body")

    load_wine(as_frame=True).data[::2].to_csv(tmp_path / "half.csv", index=False)
    visitor.go("Export").upload(tmp_path / "half.csv").upload(analysis, saved_box(visitor))
    assert "other rows here: the exclusion of 1 row" in visitor.text()
    assert "half.csv · 89 rows" in visitor.text()

    analysis.write_bytes(analysis.read_bytes()[:900])
    assert "damaged" in visitor.upload(analysis, saved_box(visitor)).text()


def test_new_rows_go_through_the_current_or_a_saved_analysis(visit, tmp_path):
    batch = load_wine(as_frame=True).data.head(10).rename(columns=str.upper).iloc[:, ::-1]
    batch.loc[0, "MAGNESIUM"] *= 10
    batch.to_csv(tmp_path / "new.csv", index=False)
    first = visit("/export?dataset=wine&components=3")
    analysis = first.download("Save the analysis", tmp_path)
    first.go("Project new rows").upload(tmp_path / "new.csv", first.main)
    assert "magnesium" in first.text()
    assert [len(trace["x"]) for trace in first.chart("projected")["traces"][:4]] == [59, 71, 48, 10]
    rows = first.download("Projected rows", tmp_path).read_bytes()
    assert pd.read_csv(io.BytesIO(rows))["T2"][0] == pytest.approx(377.84, abs=0.005)

    second = visit("/project?dataset=iris")
    second.upload(tmp_path / "new.csv", second.main)
    assert "none of the analysis's features" in second.text()
    second.upload(analysis, saved_box(second))
    assert "Saved analysis of Wine" in second.text()
    assert second.download("Projected rows", tmp_path).read_bytes() == rows


def test_new_rows_from_any_sheet_with_one_component_or_all(visit, tmp_path):
    wine = load_wine(as_frame=True).data
    with pd.ExcelWriter(tmp_path / "new.xlsx") as book:
        wine[:4].to_excel(book, sheet_name="May", index=False)
        wine[4:11].to_excel(book, sheet_name="June", index=False)
        pd.DataFrame({"a": [1.5, 2, 4], "b": [3, 1, 2]}).to_excel(book, sheet_name="Costs")
    visitor = visit("/project?components=1")
    assert "4 new rows" in visitor.upload(tmp_path / "new.xlsx", visitor.main).text()
    assert "does not hold" in visitor.choose("Sheet", "Costs").text()
    assert "7 new rows" in visitor.choose("Sheet", "June").text()
    assert "7 new rows" in visitor.type("Components kept", 13).text()
