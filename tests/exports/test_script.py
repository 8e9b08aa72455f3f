import io
import runpy
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.preparation.presets import steps_for
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.source import Source
from pca_workbench.exports import script
from pca_workbench.exports.tables import scores_frame
from pca_workbench.reading import ReadOptions
from tests.exports.cases import HOSTILE, analysed, counts, hostile, measurements, mixed

WITH_ONLY_NUMPY_AND_PANDAS = """
import runpy, sys
sys.modules.update(dict.fromkeys(["pca_workbench", "pca_engine", "scipy", "sklearn", "polars"]))
runpy.run_path(sys.argv[1], run_name="__main__")
"""


def unpacked(result, folder):
    stream = io.BytesIO()
    script.write_zipped_script(result, stream)
    zipfile.ZipFile(stream).extractall(folder)
    return folder / script.SCRIPT


def assert_agrees(result, folder):
    theirs = pd.read_csv(folder / script.OUTPUT, index_col="row").reset_index(drop=True)
    ours = scores_frame(result, []).drop(columns="Left out", errors="ignore")
    if "Rank" in ours:
        ours["Rank"] = ours["Rank"].astype(float)
    pd.testing.assert_frame_equal(theirs, ours, rtol=0, atol=1e-8, check_dtype=False)


@pytest.fixture
def check(tmp_path):
    """Runs the script, and compares what it writes with the exported scores."""

    def run(content, **settings):
        result, _ = analysed(tmp_path, content, **settings)
        path = unpacked(result, tmp_path / "out")
        runpy.run_path(str(path))
        assert_agrees(result, path.parent)
        return path.read_text(encoding="utf-8")

    return run


def test_it_runs_where_neither_the_package_nor_the_data_is(tmp_path):
    choices = {"where": ("site!=east",), "rotation": "varimax", "segments": 3, "rank": "weights"}
    result, source = analysed(tmp_path, measurements(gaps=0.05), components=3, **choices)
    path = unpacked(result, tmp_path / "out")
    source.data.path.unlink()
    subprocess.run([sys.executable, "-I", "-c", WITH_ONLY_NUMPY_AND_PANDAS, path], check=True)
    assert_agrees(result, path.parent)
    assert "site not east" in path.read_text()
    assert "Secret" not in (path.parent / script.NUMBERS).read_text()


@pytest.mark.parametrize("scale", ["standard", "center", "robust", "pareto"])
@pytest.mark.parametrize(("convention", "gaps"), [("prcomp", 0), ("factominer", 0), ("spss", 0.1)])
def test_every_scale_and_convention(check, scale, convention, gaps):
    check(measurements(gaps=gaps), scale=scale, convention=convention, components=4)


@pytest.mark.parametrize("missing", ["em", "iterative", "median", "drop"])
@pytest.mark.parametrize(
    "settings",
    [
        {"excluded": (0, 9), "flipped": (1,), "names": ("Size",), "rotation": "promax"},
        {"log": True, "snv": True},
        {"log_columns": ("v1", "v4"), "roles": (("v2", "supplementary"),)},
    ],
)
def test_gaps_with_every_preparation(check, missing, settings):
    frame = measurements(gaps=0.05)
    frame.loc[4, "v1"], frame.loc[6, "v4"] = 0, -2
    frame.iloc[11, 2:] = np.nan
    check(frame, missing=missing, components=3, **settings)


@pytest.mark.parametrize(
    "settings",
    [
        steps_for("counts") | {"most_variable": 20},
        steps_for("intensities"),
        steps_for("composition"),
        steps_for("spectra") | {"derivative": 1},
        {"derivative": 2, "derivative_window": 7, "normalise": "median"},
        {"normalise": "quotient"},
    ],
)
@pytest.mark.parametrize("gaps", [0, 0.03])
def test_each_fields_preparation(check, settings, gaps):
    text = check(counts(gaps), components=3, **settings)
    assert ("ALREADY_DONE" in text) == bool(gaps)


def test_changes_over_time(check):
    frame = measurements().assign(day=pd.date_range("2020-01-01", periods=60).astype(str)[::-1])
    assert "differences" in check(frame, change="difference")


@pytest.mark.parametrize("gaps", [0, 0.05])
@pytest.mark.parametrize("numbers", ["feature", "ignore"])
def test_categories(check, gaps, numbers):
    roles = (("size", "feature"), ("plan", "feature"), *((f"v{i}", numbers) for i in range(6)))
    check(mixed(gaps), roles=roles, components=3, segments=2)


@pytest.mark.parametrize("rank", ["weights", "textbook", "pc1"])
def test_segments_and_ranks_ignore_flips(check, rank):
    choices = {
        "flipped": (0,),
        "lower_is_better": ("v1", "v3"),
        "excluded": (7,),
        "scale": "pareto",
    }
    check(
        measurements(), segments="auto", segment_names=("Big",), rank=rank, components=1, **choices
    )


def test_a_messy_file(check):
    frame = measurements(gaps=0.02).rename(columns={"v0": "Größe", "v1": "row"}).assign(same=1.5)
    frame.loc[len(frame)] = ["Total", "", *frame.iloc[:, 2:].sum()]
    lines = frame.to_csv(index=False, sep=";", decimal=",").splitlines()
    lines[9] = lines[9].replace(lines[9].split(";")[4], "kaputt")
    assert "left out" in check("\r\n".join(["Messwerte für März", "", *lines]).encode("cp1252"))


def test_a_wide_table_with_gaps_stays_short(check):
    frame = measurements(20, 500, gaps=0.02).drop(columns="site").set_index("name")
    text = check(frame.T.to_csv().encode(), reading=ReadOptions(transpose=True))
    assert len(text.splitlines()) < 100


def test_a_wide_table_whose_rows_differ_in_their_gaps(check):
    frame, random = measurements(30, 150), np.random.default_rng(0)
    empty = random.random(frame.shape) < random.uniform(0, 0.4, (30, 1))
    empty[:, :2] = False
    check(frame.mask(empty), convention="spss", components=6)


def test_built_in_data(tmp_path):
    settings = EXAMPLES["digits"].settings
    result = analyze(Source("digits").table(settings), settings)
    runpy.run_path(str(unpacked(result, tmp_path)))
    assert_agrees(result, tmp_path)


def test_hostile_names_stay_text(check):
    names = tuple(HOSTILE)
    check(hostile(), components=12, names=names, segments=4, segment_names=names[6:10])


def test_missing_numbers_are_explained(tmp_path):
    path = unpacked(analysed(tmp_path, measurements())[0], tmp_path)
    (tmp_path / script.NUMBERS).unlink()
    with pytest.raises(SystemExit, match="beside this script"):
        runpy.run_path(str(path))


def test_a_balanced_design_whose_components_are_tied_is_reproduced(check):
    levels = {
        "soil": ["clay", "sand", "peat"],
        "feed": ["low", "mid", "high"],
        "lit": ["on", "off"],
    }
    design = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    check(pd.concat([design] * 3), components=4)


def test_a_part_that_is_always_a_tenth_is_left_out_there_too(check):
    frame = measurements()
    frame.insert(2, "tenth", frame.iloc[:, 2:].sum(axis=1) / 9)
    assert "now the same in every row" in check(
        frame, normalise="total", roles=(("tenth", "feature"),)
    )
