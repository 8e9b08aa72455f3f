import subprocess
import sys

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import polars as pl
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

import pca_workbench
from pca_workbench import Refusal, analyze
from pca_workbench.api.options import flags_for
from pca_workbench.figures.catalogue import CHARTS
from pca_workbench.notes import Fix

WINES = load_wine(as_frame=True)
WINE = WINES.data.set_axis([f"w{row}" for row in range(178)])
EXPECTED = PCA(3).fit_transform(StandardScaler().fit_transform(WINE))


def test_a_file_a_pandas_frame_and_a_polars_frame_give_scikit_learns_scores(tmp_path):
    WINE.to_csv(tmp_path / "wine.csv")
    for data in (WINE, tmp_path / "wine.csv", str(tmp_path / "wine.csv"), pl.from_pandas(WINE)):
        scores = analyze(data, components=3).scores
        np.testing.assert_allclose(scores, EXPECTED, atol=1e-9)
        assert scores.index[5] == (5 if isinstance(data, pl.DataFrame) else "w5")
        assert analyze(data).project(data).index.equals(scores.index)


def test_rows_left_out_keep_their_place_on_an_index_with_repeats():
    frame = WINE.set_axis([7, 3] * 89).assign(year=[2006, 2007] * 89)
    found = analyze(frame, roles={"year": "group"}, where=["year=2007"], exclude=[2])
    assert found.scores.index.equals(frame.index)
    assert found.scores["PC1"].notna().tolist() == [False, False] + [False, True] * 88


def test_options_are_counted_from_1():
    found = analyze(WINE, components=3, flip=[2], names={1: "Phenols"})
    assert list(found.scores) == ["PC1 Phenols", "PC2", "PC3"]
    np.testing.assert_allclose(found.scores, EXPECTED * [1, -1, 1], atol=1e-9)


def test_names_and_flips_follow_a_rotation():
    plain, named = (
        analyze(WINE, rotation="varimax", **o) for o in ({}, {"flip": 1, "name": "1=A"})
    )
    np.testing.assert_allclose(named.scores["RC1 A (varimax)"], -plain.scores["RC1 (varimax)"])
    np.testing.assert_allclose(named.scores["PC1"], plain.scores["PC1"])
    assert named.figure().layout.xaxis.title.text.startswith("RC1 A (")


def test_a_rotation_that_cannot_be_made_says_so():
    (note,) = analyze(WINE, components=1, rotation="varimax").notes
    assert (note.code, flags_for(note.fix)) == ("not-rotated", ["--components", "2"])


def test_changes_over_time_are_called_changes():
    series = WINE.cumsum().assign(day=pd.date_range("2020-01-01", periods=178))
    headline, first, *_ = analyze(series, change="difference").findings
    assert "differ most in their changes in flavanoids" in headline
    assert "rises with change in flavanoids" in first


def test_a_slip_is_the_first_unusual_row_with_its_cause():
    spoiled = WINE.copy()
    spoiled.loc["w40", "magnesium"] = 1170
    unusual = analyze(spoiled).unusual
    assert unusual.index[0] == "w40"
    assert "magnesium" in unusual["cause"].iloc[0]


def test_segments_and_a_ranking_are_columns_of_fitted_and_new_rows():
    found = analyze(
        WINE, segments="auto", segment_names={2: "Pale"}, rank="weights", lower_is_better=["ash"]
    )
    assert (found.n_above_noise, found.natural_segments) == (3, True)
    assert adjusted_rand_score(WINES.target, found.scores["Segment"]) > 0.85
    assert "Pale" in set(found.scores["Segment"])
    new = found.project(WINE.iloc[::20, ::-1])
    for column in ("PC1", "Index"):
        np.testing.assert_allclose(new[column], found.scores[column].iloc[::20], atol=1e-9)
    assert new["Segment"].tolist() == found.scores["Segment"].iloc[::20].tolist()
    assert new.index.equals(WINE.index[::20])


@pytest.mark.parametrize("name", CHARTS)
def test_every_figure_is_drawn(name):
    figure = analyze(WINE.assign(day=pd.date_range("2020-01-01", periods=178))).figure(name)
    assert isinstance(figure, go.Figure)
    assert figure.data


def test_saving_writes_what_the_command_line_resumes(tmp_path):
    found = analyze(WINE, components=3, names={1: "Phenols"}, title="Cellar")
    written = {path.name: path for path in found.save(tmp_path / "out")}
    assert "Cellar" in written["report.html"].read_text(encoding="utf-8")
    assert list(pd.read_csv(written["loadings.csv"])) == list(found.loadings)
    pd.testing.assert_frame_equal(
        analyze(WINE, settings=written["analysis.json"]).scores, found.scores
    )


def test_a_notebook_shows_findings_and_map_with_names_as_text():
    page = analyze(WINE.rename(columns={"flavanoids": "<img src=x>"}))._repr_html_()
    assert "&lt;img src=x&gt;" in page
    assert "<img src=x>" not in page
    assert "Plotly.newPlot" in page
    assert "<script src" not in page


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ("no such file.csv", {}, "could not be opened"),
        (np.eye(3), {}, "not a ndarray"),
        (WINE.iloc[:1], {}, "two rows"),
        (WINE, {"component": 3}, "try components"),
        (WINE, {"components": 1.5}, "a count such as 6"),
        (WINE, {"components": True}, "a count such as 6"),
        (WINE, {"scale": "huge"}, "choose one of"),
        (WINE, {"flip": [0]}, "1 or more"),
        (WINE, {"roles": {"ash": "boss"}}, "COLUMN=ROLE"),
        (WINE, {"lower_is_better": "cash"}, "cash"),
        (WINE, {"segments": 1}, "2 or more"),
        (WINE, {"settings": "nothing.json"}, "could not be opened"),
    ],
)
def test_bad_input_is_refused(data, options, words):
    with pytest.raises(Refusal, match=words):
        analyze(data, **options)


def test_a_notes_button_has_its_flags():
    fix = Fix("", {"roles": {"a b": "ignore"}, "exclude": (4,), "transpose": False})
    assert flags_for(fix) == ["--role", "a b=ignore", "--exclude", "5", "--no-transpose"]


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, pca_workbench; print('numpy' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True).stdout.strip() == b"False"
    )
    assert pca_workbench.Analysis is type(analyze(WINE))
