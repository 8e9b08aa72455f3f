"""What version 0.1.0 saved gives the numbers that it gave then, whatever the defaults are now."""

import json
import runpy
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from pca_workbench.cli.commands import commands
from pca_workbench.exports.saved import load_analysis

CASES = sorted(path.parent for path in Path(__file__).parent.glob("release_0_1/*/analysis.json"))
each_case = pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def assert_holds(path, expected_path):
    expected = pd.read_csv(expected_path, skip_blank_lines=False)
    found = pd.read_csv(path)[expected.columns]
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-8, check_dtype=False)


@each_case
def test_it_resumes_with_its_features_rows_names_and_signs(case, tmp_path):
    run("analyze", case / "data.csv", "--settings", case / "analysis.json", "--out", tmp_path)
    assert_holds(tmp_path / "scores.csv", case / "scores.csv")
    then = json.loads((case / "analysis.json").read_text())
    now = load_analysis(tmp_path / "analysis.json").reference
    assert list(now.model.features) == then["model"]["features"]
    assert (now.model.n_rows, now.k) == (then["model"]["rows"], len(then["model"]["axes"]))
    assert (now.settings.limits, now.settings.rotated_names) == ("classical", ())

    again = tmp_path / "again"
    run("analyze", case / "data.csv", "--settings", tmp_path / "analysis.json", "--out", again)
    assert_holds(again / "scores.csv", case / "scores.csv")


@each_case
def test_it_projects_to_the_same_scores_and_verdicts(case, tmp_path):
    printed = run("project", case / "analysis.json", case / "data.csv").stdout_bytes
    (tmp_path / "new.csv").write_bytes(printed)
    assert_holds(tmp_path / "new.csv", case / "projected.csv")


@each_case
def test_its_script_still_runs(case, tmp_path, monkeypatch):
    script = shutil.copy(case / "reproduce.txt", tmp_path / "reproduce.py")
    shutil.copy(case / "data.csv", tmp_path)
    monkeypatch.setattr(sys, "argv", [str(script)])
    runpy.run_path(str(script))
    assert_holds(tmp_path / "reproduced_scores.csv", case / "scores.csv")
