import pandas as pd

from tests.tables import measurements


def legend(visitor, chart):
    return [trace["name"] for trace in visitor.chart(chart)["traces"] if trace["customdata"]]


def test_segments_are_named_counted_downloaded_and_used_as_a_colour(visit, tmp_path):
    visitor = visit("/segments")
    assert "fall into 3 natural groups" in visitor.text()
    name = "<b>Dry</b> [a](b)"
    visitor.type("Name of segment 2", name)
    assert f"{name} · 62 wines (35%)" in visitor.text()
    with visitor.page.expect_download() as waiting:
        visitor.page.locator(".st-key-segment-2").get_by_role("button", name="Rows").click()
    rows = pd.read_csv(waiting.value.path())
    assert rows["Segment"].value_counts().to_dict() == {name: 62}

    count = "Number of segments (suggested: 3)"
    assert "The name is not in use" in visitor.type(count, 8).text()
    assert len(legend(visitor, "segment-map")) == 8
    assert f"{name} · 62 wines" in visitor.type(count, 3).text()
    visitor.page.reload()
    assert f"{name} · 62 wines" in visitor.settle().text()

    visitor.go("Scores").choose("Colour by", "Segment")
    assert legend(visitor, "map")[::2] == ["Segment 1", "Segment 3"]
    visitor.go("Segments").click("Stop using segments").go("Export")
    assert "Segment" not in pd.read_csv(visitor.download("Scores CSV", tmp_path))


def test_a_ranking_asks_for_directions_first_and_explains_any_row(visit, tmp_path):
    frame = pd.DataFrame(measurements(30, factors=1)).set_axis([*"abcd", "cost"], axis=1)
    frame.loc[4] = frame.mean() + 5 * frame.std() * [1, 1, 1, 1, -1]
    frame.insert(0, "shop", [f"Shop {index}" for index in range(30)])
    frame.to_csv(tmp_path / "shops.csv", index=False)
    visitor = visit().upload(tmp_path / "shops.csv").go("Ranking")
    assert "is lower better" in visitor.text() and "ranks first" not in visitor.text()

    visitor.choose("Lower is better in", "cost").page.keyboard.press("Escape")
    assert "Shop 4 ranks first of 30" in visitor.click("Show the ranking").text()
    ranks = pd.read_csv(visitor.download("Ranking (CSV)", tmp_path)).set_index("Name")["Rank"]
    assert ranks.tolist() == list(range(1, 31))
    visitor.choose("What lifts or lowers", "Shop 17")
    assert f"Shop 17 ranks {ranks['Shop 17']} of 30" in visitor.text()
    visitor.page.reload()
    assert "Shop 17 ranks" in visitor.settle().text()
    visitor.plot("ranking").locator(".bars .point").nth(2).click(force=True)
    visitor.page.get_by_text(f"{ranks.index[2]} ranks 3 of 30").wait_for()
    before = visitor.settle().chart("index-weights")
    assert f"{ranks.index[2]} ranks " in visitor.choose("Method", "PC1 alone").text()
    assert visitor.chart("index-weights") != before
