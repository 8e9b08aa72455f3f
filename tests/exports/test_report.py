import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from plotly.offline import get_plotlyjs

from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.diagnostics.kmo_bartlett import adequacy
from pca_workbench.analysis.findings import findings
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.methods import methods_paragraph
from pca_workbench.exports.report import report_html, row_level_contents
from pca_workbench.exports.report_options import ReportOptions
from pca_workbench.exports.tables import scores_frame
from pca_workbench.figures.theme import browser_script
from pca_workbench.figures.view import View
from pca_workbench.reading import ReadOptions
from tests.exports.cases import analysed, hostile, measurements, mixed

PLOTLY = get_plotlyjs()


def report(result, source, view=None, **options):
    """The page, without Plotly's own script."""
    page = report_html(result, view or View(), source, ReportOptions(**options)).decode()
    assert PLOTLY in page
    return page.replace(PLOTLY, "").replace(browser_script(), "")


def charts(page):
    return json.loads(re.search(r'id="charts">(.*?)</script>', page, re.S)[1])["charts"]


def test_it_holds_the_words_the_notes_and_the_charts_as_they_were_set(tmp_path):
    choices = {
        "rotated_names": ("Size",),
        "flipped": (1,),
        "rotation": "varimax",
        "convention": "spss",
    }
    result, source = analysed(tmp_path, measurements(gaps=0.02), components=3, **choices)
    page = report(result, source, View(x=2, y=0), title="Q3 review", remarks="See the map.")
    words = html.unescape(page)
    for expected in ("<h1>Q3 review</h1>", "See the map.", "RC1 Size", "RC2", "reversed for PC2"):
        assert expected in words
    assert "conventions of SPSS" in words
    assert result.notes
    assert all(note.text in words for note in result.notes)
    layout = charts(page)["map"]["layout"]
    assert layout["xaxis"]["title"]["text"].startswith("RC3")
    assert layout["yaxis"]["title"]["text"].startswith("RC1 Size")


def test_the_methods_state_each_step(tmp_path):
    frame = measurements()
    frame.loc[[3, 4], "v1"] = np.nan
    choices = {"log_columns": ("v0",), "snv": True, "scale": "pareto", "missing": "median"}
    result, _ = analysed(tmp_path, frame, excluded=(9,), components="kaiser", **choices)
    words = methods_paragraph(result)
    for step in (
        "6 variables and 59 observations",
        "1 was left out (excluded by the analyst)",
        "taken of v0",
    ):
        assert step in words
    for step in ("2 cells", "median", "SNV", "Pareto", "Kaiser", f"{result.kept_share:.1%}"):
        assert step in words


@pytest.mark.parametrize("roles", [(), (("name", "group"),), (("name", "supplementary"),)])
def test_labels_left_out_are_nowhere_in_the_file(tmp_path, roles):
    frame = measurements().astype({"v3": object}).assign(mail=lambda rows: rows.name + "@x.org")
    frame.loc[7, ["v0", "v1"]] = 900, -900
    frame.loc[9, "v3"] = "Secret word"
    frame.to_csv(tmp_path / "data.csv", index=False)
    extra = pd.DataFrame({"name": [*frame.name[1:], "SecretOther"], "batch": ["a", "b"] * 30})
    extra.to_csv(tmp_path / "extra.csv", index=False)
    source = Source(*(File(name, tmp_path / name) for name in ("data.csv", "extra.csv")))
    result = analyze(source.table(Settings()), Settings(roles=roles, rotation="varimax"))
    assert {"dominant-row", "unmatched-ids", "stray-words"} <= {n.code for n in result.notes}
    view = View(colour="name", symbol="mail", find="Secret001x", point_labels=True)

    assert "Secret007x" in report(result, source, view)
    page = report(result, source, view, labels=False)
    assert "secret" not in page.lower()
    assert "Row 8" in page
    assert page.count('class="warning"') == report(result, source, view).count('class="warning"')


def test_it_says_which_row_data_it_holds(tmp_path):
    result, _ = analysed(tmp_path, measurements())
    words = [
        row_level_contents(result, View(size="v1"), ReportOptions(labels=labels))
        for labels in (True, False)
    ]
    assert "“name”, “site” and “v1”" in words[0]
    assert "its “site” and “v1”" in words[1]


def test_users_text_opens_no_element(tmp_path):
    text = "</script><script>alert(1)</script>{{ 7 * 7 }}"
    result, source = analysed(tmp_path, hostile(), "<b>x.csv", names=(text,))
    page = report(result, source, View(biplot=True), title=text, remarks=text)
    assert page.count("<script") == page.count("</script>") == 3
    assert "<img" not in page
    assert "<b>" not in page
    assert f"<h1>{html.escape(text)}</h1>" in page


def test_its_size_does_not_grow_with_the_rows(tmp_path):
    sizes = [len(report(*analysed(tmp_path, measurements(rows)))) for rows in (12_000, 60_000)]
    assert sizes[1] < 1.3 * sizes[0]
    assert sizes[1] + len(PLOTLY) < 7_000_000


@pytest.mark.parametrize("content", [b"a,b\n1.5,2\n2.5,1\n4,7\n", b"a,b\n1.5,3\n2.5,5\n"])
def test_the_smallest_tables(tmp_path, content):
    assert "map" in charts(report(*analysed(tmp_path, content)))


def test_built_in_data_keeps_its_credit():
    source, example = Source("digits"), EXAMPLES["digits"]
    assert example.credit in report(analyze(source.table(Settings()), example.settings), source)


@pytest.mark.parametrize(("images", "kind"), [(False, "scatter"), (True, "heatmap")])
def test_nine_features_are_pictures_only_where_the_user_says_so(tmp_path, images, kind):
    page = report(*analysed(tmp_path, measurements(columns=9), images=images))
    assert {trace["type"] for trace in charts(page)["loadings"]["data"]} == {kind}


def test_without_labels_a_turned_table_does_not_name_its_samples(tmp_path):
    numbers = measurements(8, 12).iloc[:, 2:].T.astype(str).add_prefix("Secret")
    numbers.iloc[:6, 0] = numbers.iloc[:6, 0].str.replace(".", ",")
    content = numbers.to_csv(sep=";").encode()
    result, source = analysed(tmp_path, content, reading=ReadOptions(transpose=True))
    assert "mixed-decimals" in {note.code for note in result.notes}
    assert "Secret" not in report(result, source, labels=False)


def pages_of(page):
    """The first page, and the headings after it."""
    first, rest = re.search(r"<main.*?>(.*?)</section>(.*)</main>", page, re.S).groups()
    return html.unescape(first), re.findall(r"<h2>(.*?)</h2>", rest)


def test_the_first_page_holds_findings_map_segments_and_ranking(tmp_path):
    choices = {"segments": 3, "segment_names": ("Core",), "rank": "weights", "excluded": (4,)}
    result, source = analysed(tmp_path, measurements(), **choices)
    first, _ = pages_of(report(result, source))
    leader = scores_frame(result).set_index("Rank")["name"][1]
    for expected in (findings(result)[0].text, 'data-chart="map"', "Core", f"1. {leader}"):
        assert expected in first
    assert "1 row excluded by the analyst (Secret004x)" in first
    assert "Principal component analysis (PCA) was performed" not in first


def test_the_user_picks_the_sections_and_methods_and_notes_come_last(tmp_path):
    result, source = analysed(tmp_path, measurements(), rank="pc1")
    last = ["Methods", "What was assumed, left out or filled"]
    assert pages_of(report(result, source, sections=("none",)))[1] == last
    page = report(result, source, sections=("variance", "ranking", "segments"))
    assert pages_of(page)[1] == ["Ranking", "How much the components keep", *last]
    found = adequacy(result.fit)
    assert f"{found.kmo:.3f}" in page
    assert f"{found.bartlett_chi2:,.2f}" in page
    assert "loadings" not in charts(page)


def test_each_finding_has_a_slide_with_its_chart(tmp_path):
    result, source = analysed(tmp_path, measurements(), segments=2, rank="weights")
    page = report(result, source)
    slides = re.findall(r'<section class="slide">\s*<h2.*?>(.*?)</h2>(.*?)</section>', page, re.S)
    shown = {html.unescape(words): re.findall('data-chart="(.*?)"', rest) for words, rest in slides}
    for finding in findings(result):
        (name,) = shown[finding.text]
        assert name in charts(page)
        if finding.component is not None:
            assert name == f"component-{finding.component + 1}"


def test_it_speaks_to_its_reader(tmp_path):
    choices = {"excluded": (1, 2), "where": ("site!=east",), "roles": (("v1", "ignore"),)}
    page = report(*analysed(tmp_path, measurements(gaps=0.02), missing="drop", **choices))
    assert not re.findall(r"\byour?\b", page, re.I)


def test_labels_stay_out_of_panels_rankings_segments_and_filters(tmp_path):
    frame = measurements(96).drop(columns="name")
    frame["country"] = np.repeat([f"Secret{letter}" for letter in "abcdefghijkl"], 8)
    frame["year"] = np.tile(np.arange(2001, 2009), 12)
    frame.loc[frame["country"] == "Secretc", ["v0", "v1"]] += 30
    frame.loc[20, "v4"] += 50
    choices = {"segments": 3, "rank": "weights", "where": ("country!=Secreta",), "excluded": (50,)}
    result, source = analysed(tmp_path, frame, **choices)
    assert "Secretc, 2005" in report(result, source)
    for view in (View(), View(colour="country", find="Secretc")):
        assert "secret" not in report(result, source, view, labels=False).lower()


def test_dates_that_name_the_rows_stay_out_too(tmp_path):
    frame = measurements(200).drop(columns="name")
    frame.insert(0, "day", pd.date_range("1987-01-01", periods=200).astype(str))
    frame.loc[190:, ["v0", "v1"]] += 15
    result, source = analysed(tmp_path, frame)
    assert "1987-0" in report(result, source)
    assert "1987-0" not in report(result, source, labels=False)


def test_the_methods_claim_no_share_that_was_not_reached(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 120))).add_prefix("m")
    result, _ = analysed(tmp_path, noise, solver="arpack")
    assert result.kept_share < 0.8
    assert "85%" not in methods_paragraph(result)


def test_only_the_users_own_flips_are_called_reversed(tmp_path):
    aligned, _ = analysed(tmp_path, measurements(), aligned=(0,), convention="factominer")
    assert "reversed" not in methods_paragraph(aligned)
    choices = {"components": 2, "rotation": "promax", "rotated_flipped": (1,)}
    assert "reversed for RC2" in methods_paragraph(analysed(tmp_path, measurements(), **choices)[0])


def test_the_methods_cover_filters_categories_segments_and_ranks(tmp_path):
    choices = {"where": ("site=north", "site=south"), "segments": 2}
    words = methods_paragraph(
        analysed(tmp_path, mixed(), roles=(("plan", "feature"),), **choices)[0]
    )
    for part in ("7 variables and 80", "site north or south", "mixed data", "k-means"):
        assert part in words
