"""Three analysts' days, from upload to hand-over."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.browser.driver import serving


def countries(path):
    """As a business export: currency and percent signs, thousands marks, gaps and giants."""
    rng = np.random.default_rng(0)
    wealth, size, noise = rng.normal(size=150), rng.normal(size=150), rng.normal(size=(7, 150))
    frame = pd.DataFrame(
        {
            "Country": [f"Land {i}" for i in range(150)],
            "GDP": [f"${v:,.0f} " for v in np.exp(24 + wealth + 1.8 * size + 0.2 * noise[0])],
            "Population": [f"{v:,.0f}" for v in np.exp(15 + 1.8 * size + 0.2 * noise[1])],
            "Area": [f"{v:,.0f}" for v in np.exp(11 + 1.8 * size + 0.5 * noise[2])],
            "Life expectancy": (72 + 6 * wealth + 2 * noise[3]).round(1),
            "Birth rate": (25 - 6 * wealth + 2 * noise[4]).round(1),
            "Enrolment": [f"{v:.1f}%" for v in 55 + 12 * wealth + 4 * noise[5]],
            "Doctors": (3 + 0.7 * wealth + 0.25 * noise[6]).round(2),
        }
    )
    frame.loc[::17, "Enrolment"] = None
    frame.loc[40, ["Country", "Doctors"]] = ["Oddland", 9.5]
    frame.to_csv(path, index=False)
    return path


def test_business(visit, browser, tmp_path):
    user = visit().upload(countries(tmp_path / "countries.csv"))
    assert "150 rows · 7 features · 9 gaps filled" in user.text()
    assert "3 logged" in user.click("Take logarithms").text()
    user.name("PC1", "Wealth").name("PC2", "Size")
    assert user.chart("map")["y_title"].startswith("PC2 Size (")

    user.go("Scores").type("Find a row", "land 77")
    ringed = next(trace for trace in user.chart("map")["traces"] if trace["name"] == "found")
    assert [ringed["x"][0], ringed["y"][0]] == pytest.approx(user.points("map")[77], abs=1e-5)

    answer = user.go("Outliers").main.locator(".pca-lead").inner_text()
    assert "Oddland" in answer
    assert "Doctors" in answer

    user.go("Export").type("Title", "Markets in 2023")
    report = user.download("Download the report", tmp_path)
    with browser.new_context(offline=True) as offline:
        page = offline.new_page()
        page.goto(report.as_uri())
        page.locator(".js-plotly-plot .point").first.wait_for()
        text = page.inner_text("body")
        assert all(words in text for words in ("Markets in 2023", "PC1 Wealth", "Oddland"))


def spectra(count, seed):
    """Three bands under a baseline and a gain of each sample's own."""
    rng, wavelengths = np.random.default_rng(seed), np.arange(900, 1500, 4)
    bands = np.exp(-(((wavelengths - np.array([[1000], [1200], [1400]])) / 45) ** 2))
    amounts = rng.normal(1, 0.15, (count, 3))
    curves = amounts @ bands * rng.uniform(0.7, 1.3, (count, 1)) + rng.uniform(0, 1, (count, 1))
    frame = pd.DataFrame(
        curves + rng.normal(0, 0.01, curves.shape), columns=wavelengths.astype(str)
    )
    frame.insert(0, "Moisture", (10 * amounts[:, 1]).round(2))
    frame.insert(0, "Sample", [f"lot {seed}-{i}" for i in range(count)])
    return frame


def test_laboratory(visit, tmp_path):
    calibration, batch = spectra(62, seed=1), spectra(8, seed=2)
    calibration.loc[10, "1080":"1120"] += 0.5
    batch.loc[5, "1300":"1308"] += 0.4
    calibration.to_csv(tmp_path / "calibration.csv", index=False)
    batch.sample(frac=1, axis=1, random_state=0).to_csv(tmp_path / "batch.csv", index=False)

    user = visit("/data").upload(tmp_path / "calibration.csv").tab("Columns")
    user.type("Find columns", "moisture").choose("column below the role", "supplementary")
    user.tab("Preparation").press("Normalise each row (SNV)").press("Centred only")
    assert "62 rows · 150 features · rows normalised (SNV)" in user.text()
    assert user.go("Loadings").chart("curves")["traces"][0]["x"] == list(range(900, 1500, 4))
    assert "lot 1-10" in user.go("Outliers").main.locator(".pca-lead").inner_text()
    assert "61 of 62 rows (1 excluded)" in user.click("Exclude this row and refit").text()
    saved = user.go("Export").download("Save the analysis", tmp_path)

    with serving() as restarted:
        user = visit("/project", url=restarted.url)
        boxes = user.main.get_by_test_id("stFileUploader")
        user.upload(saved, boxes.nth(1)).upload(tmp_path / "batch.csv", boxes.nth(0))
        assert "lot 2-5" in user.main.locator(".pca-lead").inner_text()
        projected = pd.read_csv(user.download("Projected rows (CSV)", tmp_path))
    assert projected["Q"].idxmax() == 5
    assert projected["Q"].max() > 5 * projected["Q"].drop(5).max()


def expression(folder):
    """5,000 genes by 48 samples, with gaps, a batch effect and one odd sample."""
    rng = np.random.default_rng(0)
    samples, batches = [f"S{i:02}" for i in range(1, 49)], rng.permutation(["early", "late"] * 24)
    values = rng.normal(8, 2, (5000, 1)) + rng.normal(0, 0.5, (5000, 48))
    values[:1500] += np.outer(rng.normal(0, 0.8, 1500), batches == "late")
    values[4500:, 16] += 4
    values[rng.random(values.shape) < 0.03] = np.nan
    genes = pd.Index([f"G{i:04}" for i in range(5000)], name="gene")
    pd.DataFrame(values.round(3), genes, samples).to_csv(folder / "genes.csv")
    notes = pd.DataFrame({"sample": [*samples[:-1], "S99"], "batch": batches})
    notes.sample(frac=1, random_state=0).to_csv(folder / "samples.csv", index=False)


def test_biology(visit, tmp_path):
    expression(tmp_path)
    user = visit().upload(tmp_path / "genes.csv")
    assert "48 rows · 5,000 features" in user.text()

    user.go("Data").press("Add sample annotations from a second file")
    user.upload(tmp_path / "samples.csv", user.main)
    assert all(unmatched in user.text() for unmatched in ("S48", "S99"))
    findings = user.go("Overview").main.inner_text().splitlines()
    assert any("batch" in finding and "PC1" in finding for finding in findings)

    before = user.go("Scores").points("map")
    user.lasso("map", before[16] + [(-9, -6), (9, -6), (9, 3), (-9, 3)])
    verdict = user.main.locator(".st-key-selection").inner_text()
    assert verdict.startswith("Selected: S17.")
    assert re.search(r"G4[5-9]\d\d", verdict)
    after = user.click("Exclude 1 row and refit").points("map")
    assert np.corrcoef(after[:, 0], np.delete(before[:, 0], 16))[0, 1] > 0.99

    scores = pd.read_csv(user.go("Export").download("Scores CSV", tmp_path))
    assert scores["Left out"].dropna().to_dict() == {16: "excluded by the analyst"}
    shutil.unpack_archive(user.download("Python script", tmp_path), tmp_path)
    subprocess.run([sys.executable, tmp_path / "reproduce.py"], check=True)
    reproduced = pd.read_csv(next(tmp_path.glob("reproduced*.csv")))
    assert reproduced["PC1"].dropna().to_numpy() == pytest.approx(scores["PC1"].dropna(), abs=1e-8)
