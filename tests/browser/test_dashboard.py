"""The main job: upload a file, and see its PCA on every page."""

import re
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from tests.browser.driver import serving
from tests.tables import measurements

PAGES = [
    *("Overview", "Data", "Variance", "Scores", "Loadings", "Outliers", "Segments", "Ranking"),
    *("Validate", "Step by step", "Project new rows", "Export"),
]


def reference(frame, scale=True):
    values = frame.select_dtypes("number").to_numpy()
    pca = PCA(svd_solver="full")
    return pca, pca.fit_transform(StandardScaler(with_std=scale).fit_transform(values))


def close(expected):
    return pytest.approx(expected, abs=1e-4)


def trace(chart, name):
    return next(trace for trace in chart["traces"] if trace["name"] == name)


@pytest.fixture
def plants(tmp_path):
    names = {"plant": [f"plant {i}" for i in range(60)], "site": ["hill", "shore", "wood"] * 20}
    frame = pd.DataFrame(names | measurements())
    frame.to_csv(tmp_path / "plants.csv", index=False)
    return frame, tmp_path / "plants.csv"


def test_an_upload_is_drawn_on_each_page(visit, plants, tmp_path):
    frame, path = plants
    pca, scores = reference(frame)
    user = visit().upload(path)
    assert "plants.csv · 60 rows · 5 features · standardised" in user.text()
    assert user.points("map") == close(scores[:, :2])
    assert user.chart("map")["x_title"] == f"PC1 ({pca.explained_variance_ratio_[0]:.1%})"
    cumulative = np.cumsum(pca.explained_variance_ratio_)
    assert trace(user.chart("cumulative"), "cumulative")["y"] == close(cumulative)

    user.go("Data").tab("Correlations")
    drawn = np.array(user.chart("correlations")["traces"][0]["z"])
    assert np.sort(drawn, None) == close(np.sort(frame.corr(numeric_only=True).values, None))

    user.go("Variance")
    assert trace(user.chart("cumulative"), "cumulative")["y"] == close(cumulative)

    user.go("Scores").choose("Up", "PC3")
    assert user.points("map") == close(scores[:, [0, 2]])
    assert trace(user.chart("map"), "shore")["text"][:2] == ["plant 1", "plant 4"]
    user.tab("3D").choose("Up", "PC4")
    assert user.points("cloud", "xyz") == close(scores[:, [0, 2, 3]])
    saved = pd.read_csv(user.download("Scores (CSV)", tmp_path))
    assert saved["PC1"].to_numpy() == close(scores[:, 0])

    user.go("Loadings").tab("Heat map")
    drawn = np.array(user.chart("heat")["traces"][0]["z"])
    assert np.sort(drawn[:, 0]) == close(np.sort(pca.components_[0]))
    user.choose("Measure", "Correlation")
    correlations = pca.components_[0] * np.sqrt(pca.explained_variance_[0] * 59 / 60)
    drawn = np.array(user.chart("heat")["traces"][0]["z"])
    assert np.sort(drawn[:, 0]) == close(np.sort(correlations))


def test_settings_survive_page_switches_and_undo(visit, plants):
    frame, path = plants
    user = visit("/data").upload(path).tab("Preparation").press("Centred only").tab("Columns")
    user.type("Find columns", "v4").choose("column below the role", "supplementary")
    user.type("Components kept", 3).go("Scores").go("Overview")
    assert user.points("map") == close(reference(frame.drop(columns="v4"), False)[1][:, :2])
    assert "3 of 4" in user.text()
    user.click("Undo").click("Undo")
    assert user.points("map") == close(reference(frame)[1][:, :2])


def test_a_deep_link_works_on_a_fresh_server_and_restores_the_view(visit):
    with serving() as fresh:
        user = visit("/scores?dataset=wine&scale=center&y=2", url=fresh.url)
        wine = load_wine(as_frame=True).data
        assert user.points("map") == pytest.approx(reference(wine, False)[1][:, [0, 2]], abs=1e-3)
        user.choose("Across", "PC2").press("Biplot")
        colleague = visit(user.page.url.removeprefix(fresh.url), url=fresh.url)
        assert colleague.chart("map") == user.chart("map")
        assert "Traceback" not in fresh.log.read_text()


def test_a_nonsensical_link_still_opens(visit):
    user = visit("/scores?dataset=iris&x=99&colour=nope&scale=odd&components=-3&solver=x&z=a")
    assert len(user.points("map")) == 150


def test_users_see_only_their_own_data_and_a_changed_cell_counts(visit, plants):
    frame, path = plants
    first, second = visit().upload(path), visit()
    assert len(second.points("map")) == 178
    changed = frame.copy()
    changed.loc[31, "v2"] += 5
    changed.to_csv(path, index=False)
    assert second.upload(path).points("map") == close(reference(changed)[1][:, :2])
    assert first.go("Scores").points("map") == close(reference(frame)[1][:, :2])
    assert first.upload(path).points("map") == close(reference(changed)[1][:, :2])
    assert re.fullmatch("analysis=[0-9a-f]{16}", urlsplit(first.page.url).query)


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7\n\x00\x01", b"name,x\na,1.5\nb,2.5\nc,4\n"])
def test_an_unusable_file_gets_a_sentence_and_the_data_stays(visit, plants, tmp_path, content):
    (tmp_path / "bad.csv").write_bytes(content)
    user = visit().upload(plants[1]).upload(tmp_path / "bad.csv")
    assert "bad.csv was not loaded." in user.text()
    assert len(user.points("map")) == 60
    user.click("Choose how to read it")
    assert "Separator" in user.text()


def test_a_pasted_table_and_its_reading_options(visit, plants):
    frame, _ = plants
    user = visit("/data").tab("Other data")
    user.main.locator("textarea").fill(frame.to_csv(sep="\t", decimal=",", index=False))
    user.click("Analyse the pasted table").tab("Table")
    assert "Pasted table · 60 rows · 5 features" in user.text()
    assert user.choose("Separator", "bar").main.locator(".pca-problem").count() == 1
    user.click("Undo the last change")
    assert user.go("Overview").points("map") == close(reference(frame)[1][:, :2])


def test_a_lasso_takes_rows_that_are_not_drawn(visit, tmp_path):
    frame = pd.DataFrame(measurements(40_000))
    frame.to_csv(tmp_path / "many.csv", index=False)
    user = visit("/scores").upload(tmp_path / "many.csv")
    assert "of 40,000 rows are drawn" in user.text()
    user.lasso("map", [(0, 0), (2, 0), (2, 2), (0, 2)])
    chosen = pd.read_csv(user.download("Selected rows (CSV)", tmp_path))
    scores = reference(frame)[1][:, :2]
    assert len(chosen) == pytest.approx(((scores > 0) & (scores < 2)).all(axis=1).sum(), rel=0.06)


def test_every_page_copes_with_a_tiny_table_after_a_larger_one(visit, tmp_path):
    (tmp_path / "tiny.csv").write_text("a,b\n1,2\n2,4\n3,7\n")
    user = visit("/scores?dataset=digits&x=20&y=30&colour=pixel_3_3&components=40")
    user.upload(tmp_path / "tiny.csv")
    assert user.chart("map")["x_title"].startswith("PC1")
    for title in PAGES:
        assert "tiny.csv · 3 rows · 2 features · standardised" in user.go(title).text()
        for index in range(1, user.main.get_by_role("tab").count()):
            user.main.get_by_role("tab").nth(index).click()
            user.settle()


def test_an_upload_past_the_memory_budget_is_refused_and_others_keep_their_work(
    visit, plants, tmp_path
):
    (tmp_path / "huge.csv").write_bytes(b"a,b,c\n" + b"1.5,2.5,3.5\n2.5,1.5,0.5\n" * 7_000_000)
    with serving(PCA_WORKBENCH_MEMORY_MB="520") as small:
        neighbour = visit(url=small.url).upload(plants[1])
        user = visit(url=small.url).upload(tmp_path / "huge.csv")
        assert "not enough free memory" in user.page.inner_text("body")
        assert len(user.points("map")) == 178
        assert len(neighbour.go("Scores").points("map")) == 60


def test_no_setting_outlives_its_data(visit):
    user = visit().name("PC1", "Richness").type("Components kept", 9)
    user.go("Outliers").click("Exclude this row")
    user.go("Scores").choose("Up", "PC7").press("Biplot").choose("Example data", "Iris")
    assert "Iris (example) · 150 rows · 4 features · standardised" in user.text()
    chart = user.chart("map")
    assert (chart["x_title"], chart["y_title"]) == ("PC1 (73.0%)", "PC2 (22.9%)")
    assert [trace["name"] for trace in chart["traces"]] == ["setosa", "versicolor", "virginica"]
