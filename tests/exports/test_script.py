import runpy
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.script import OUTPUT, reproduce_script
from pca_workbench.exports.tables import scores_frame
from pca_workbench.reading import ReadOptions
from tests.exports.cases import HOSTILE, analysed, hostile, measurements


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Runs the script, and compares what it writes with the exported scores."""

    def run(result, source, *arguments):
        script = tmp_path / "reproduce.py"
        script.write_bytes(reproduce_script(result, source))
        monkeypatch.setattr(sys, "argv", [str(script), *arguments])
        runpy.run_path(str(script))
        theirs = pd.read_csv(tmp_path / OUTPUT, index_col="row")
        ours = scores_frame(result, []).drop(columns="Left out", errors="ignore")
        assert list(theirs.columns) == list(ours.columns)
        np.testing.assert_allclose(theirs, ours, rtol=0, atol=1e-8)
        return script.read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize("scale", ["standard", "center", "robust", "pareto"])
@pytest.mark.parametrize("convention", ["sklearn", "prcomp", "factominer", "spss"])
def test_every_scale_and_convention(tmp_path, check, scale, convention):
    check(*analysed(tmp_path, measurements(), scale=scale, convention=convention, components=4))


@pytest.mark.parametrize("missing", ["iterative", "mean", "median", "drop"])
@pytest.mark.parametrize(
    "settings",
    [
        {"excluded": (0, 9), "flipped": (1,), "names": ("Size",), "rotation": "promax"},
        {"log": True, "snv": True},
        {"log_columns": ("v1", "v4"), "roles": (("v2", "supplementary"),)},
    ],
)
def test_gaps_with_every_preparation(tmp_path, check, missing, settings):
    frame = measurements(gaps=0.05)
    frame.loc[4, "v1"], frame.loc[6, "v4"] = 0, -2
    frame.iloc[11, 2:] = np.nan
    check(*analysed(tmp_path, frame, missing=missing, components=3, **settings))


def test_a_messy_file(tmp_path, check):
    frame = measurements(gaps=0.02).rename(columns={"v0": "Größe"}).assign(constant=1.5)
    frame.loc[len(frame)] = ["Total", "", *frame.iloc[:, 2:].sum()]
    lines = frame.to_csv(index=False, sep=";", decimal=",").splitlines()
    lines[9] = lines[9].replace(lines[9].split(";")[4], "kaputt")
    content = "\r\n".join(["Messwerte für März", "", *lines]).encode("cp1252")
    result, source = analysed(tmp_path, content)
    assert {"totals-row", "stray-words"} <= {note.code for note in result.notes}
    check(result, source)


def test_a_column_that_proves_constant_still_decides_the_rows(tmp_path, check):
    frame = measurements().assign(flag=[2.5, np.nan, *[1.5] * 58])
    check(*analysed(tmp_path, frame, missing="drop", excluded=(0,)))
    frame.iloc[5, 2:-1] = np.nan
    check(*analysed(tmp_path, frame, excluded=(0,)))


def test_a_wide_transposed_table_with_annotations_stays_short(tmp_path, check):
    frame = measurements(20, 500, gaps=0.02)
    frame.drop(columns="site").set_index("name").T.to_csv(tmp_path / "genes.csv")
    frame[["name", "site"]].assign(dose=np.arange(20) / 3)[::-1].to_csv(tmp_path / "a", index=False)
    source = Source(File("genes.csv", tmp_path / "genes.csv"), File("a", tmp_path / "a"))
    settings = Settings(ReadOptions(transpose=True))
    script = check(analyze(source.read(settings.reading), settings), source)
    assert len(script.splitlines()) < 100


@pytest.mark.parametrize("key", ["digits", "diabetes"])
def test_built_in_data(check, key):
    check(analyze(Source(key).read(ReadOptions()), EXAMPLES[key].settings), Source(key))


def test_hostile_names_stay_text(tmp_path, check):
    check(*analysed(tmp_path, hostile(), 'a\'"""\nb.csv', components=12, names=tuple(HOSTILE)))


def test_the_file_may_be_given_and_a_missing_one_is_explained(tmp_path, check):
    result, source = analysed(tmp_path, measurements())
    renamed = replace(source, data=File("elsewhere.csv", source.data.path))
    check(result, renamed, str(source.data.path))
    with pytest.raises(SystemExit, match="give its path as FILE"):
        check(result, renamed)
