import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from pca_workbench.exports import files
from pca_workbench.exports.files import NAMES, ExportOptions
from pca_workbench.exports.folder import DRAFT, save_folder
from pca_workbench.notes import Refusal
from tests.exports.cases import analysed, measurements

on_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and permission bits")


@pytest.fixture(autouse=True)
def quick_report(monkeypatch):
    monkeypatch.setattr(files, "report_html", lambda result, *_: result.basis.encode())


@pytest.fixture
def out(tmp_path):
    """A folder with an earlier run in it."""
    options = ExportOptions(reconstructed=True)
    save_folder(tmp_path / "out", *analysed(tmp_path, measurements(30)), options=options)
    return tmp_path / "out"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["results.xlsx", "analysis.json", "reconstructed.csv"])
def test_a_locked_file_leaves_every_file_as_it_was(tmp_path, out, monkeypatch, name):
    before, replace = contents(out), Path.replace

    def as_on_windows(start, end):
        if out / name in (start, end):
            raise PermissionError(13, "Permission denied")
        return replace(start, end)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(Refusal, match=f"{name} could not be written .* close it"):
        save_folder(out, *analysed(tmp_path, measurements()))
    assert contents(out) == before


def test_a_full_disk_under_the_workbook_is_one_sentence(tmp_path, out, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    before = contents(out)
    monkeypatch.setattr(xlsxwriter.Workbook, "_store_workbook", full_disk)
    for folder in (out, tmp_path / "new" / "inner"):
        with pytest.raises(Refusal, match=r"results\.xlsx could not be written \(No space left"):
            save_folder(folder, *analysed(tmp_path, measurements()))
    assert contents(out) == before
    assert not (tmp_path / "new").exists()


def test_an_earlier_runs_extra_file_goes_unless_it_is_the_input(tmp_path, out):
    save_folder(out, *analysed(out, measurements(), "reconstructed.csv"))
    assert (out / "reconstructed.csv").exists()
    (out / "notes.txt").write_text("mine")
    assert save_folder(out, *analysed(tmp_path, measurements())) == list(NAMES)
    assert set(contents(out)) == {*NAMES, "notes.txt"}


@on_posix
def test_files_get_the_folders_usual_permissions(out):
    (out / "usual").touch()
    assert len({stat.S_IMODE(path.stat().st_mode) for path in out.iterdir()}) == 1


@on_posix
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_a_run_that_is_ended_leaves_no_data_behind(tmp_path, out, ending):
    before = contents(out)
    program = f"""
import os, signal
from pathlib import Path
from pca_workbench.exports import files, folder
from tests.exports.cases import analysed, measurements
files.workbook_bytes = lambda *_: os.kill(os.getpid(), signal.{ending}) or signal.pause()
folder.save_folder(Path({str(out)!r}), *analysed(Path({str(tmp_path)!r}), measurements()))
"""
    ended = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2])
    if ending == "SIGTERM":
        assert (ended.returncode, contents(out)) == (128 + signal.SIGTERM, before)
    else:
        assert list(out.glob(f"{DRAFT}*"))
        save_folder(out, *analysed(tmp_path, measurements()))
        assert set(contents(out)) == set(NAMES)


@pytest.mark.parametrize(
    ("separator", "decimal", "asked", "written"),
    [
        (";", ",", None, ";,"),
        (";", ",", False, ",."),
        (",", ".", None, ",."),
        (",", ".", True, ";,"),
    ],
)
def test_csv_follows_the_input_unless_told(tmp_path, separator, decimal, asked, written):
    frame = measurements().assign(name=lambda rows: rows.name + ' "v1.5"; a.b')
    text = frame.to_csv(index=False, sep=separator, decimal=decimal)
    result, source = analysed(tmp_path, text.encode())
    save_folder(tmp_path / "out", result, source, options=ExportOptions(semicolons=asked))
    scores = pd.read_csv(tmp_path / "out/scores.csv", sep=written[0], decimal=written[1])
    pd.testing.assert_frame_equal(scores[frame.columns], frame)
    assert scores["PC1"].tolist() == pytest.approx(result.scores([0])[:, 0])
