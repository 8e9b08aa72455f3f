import io
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.cli import main
from pca_workbench.exports import files
from tests.exports.cases import hostile, measurements

WINE = load_wine(as_frame=True).data
WRITTEN = {
    *("scores.csv", "loadings.csv", "variance.csv", "results.xlsx"),
    *("report.html", "reproduce.py", "reproduce_numbers.csv", "analysis.json"),
}


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs a command line in a folder that holds wine.csv and data.csv."""
    monkeypatch.chdir(tmp_path)
    WINE.to_csv("wine.csv", index=False)
    measurements(gaps=0.02).to_csv("data.csv", index=False)

    def command(line, *more):
        monkeypatch.setattr(sys, "argv", ["pca-workbench", *line.split(), *more])
        refusal = None
        try:
            main()
        except SystemExit as stop:
            refusal = stop.code
        sys.stdout.flush()
        out, err = capfd.readouterr()
        return SimpleNamespace(out=out, err=err, refusal=refusal)

    return command


@pytest.fixture
def facts(run):
    return lambda line: json.loads(run(f"analyze {line} --json").out)


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True, **options)


def test_json_matches_scikit_learn(facts):
    found, pca = facts("wine.csv"), PCA().fit(StandardScaler().fit_transform(WINE))
    assert (found["rows"], found["rows_used"], found["n_components"]) == (178, 178, 6)
    assert found["features"] == list(WINE.columns)
    np.testing.assert_allclose(found["eigenvalues"], pca.explained_variance_)
    np.testing.assert_allclose(found["explained_variance_ratio"], pca.explained_variance_ratio_)


def test_json_loads_no_heavy_library(run):
    code = (
        "import sys; from pca_workbench.cli import main; main(); "
        "print({'pandas', 'plotly', 'scipy', 'pydantic', 'streamlit'} & set(sys.modules))"
    )
    assert python("-c", code, "analyze", "data.csv", "--json").stdout.splitlines()[-1] == b"set()"


def test_the_summary_is_readable_and_cannot_steer_the_terminal(run):
    WINE.rename(columns={"ash": "a\x1b[2Jsh"}).to_csv("odd.csv", index=False)
    out = run("analyze odd.csv").out
    assert "6 components" in out
    assert "36.20%" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("text", "count"), [("3", 3), ("1", 1), ("1.0", 13), ("50%", 2), ("0.9", 8), ("kaiser", 3)]
)
def test_components(facts, text, count):
    assert facts(f"wine.csv --components {text}")["n_components"] == count


@pytest.mark.parametrize(
    ("flags", "prepared"),
    [
        ("--scale center", WINE),
        ("--scale center --solver full --log", np.log10(WINE)),
        ("--scale center --log-column proline", WINE.assign(proline=np.log10(WINE.proline))),
        ("--scale center --snv", ((WINE.T - WINE.T.mean()) / WINE.T.std()).T),
        ("--scale center --exclude 1 --exclude 3", WINE.drop(index=[0, 2])),
        ("--scale center --role ash=ignore --role hue=group", WINE.drop(columns=["ash", "hue"])),
        ("--scale pareto", WINE / np.sqrt(WINE.std())),
        ("--scale robust", WINE / (WINE.quantile(0.75) - WINE.quantile(0.25))),
        ("--convention prcomp", WINE / WINE.std()),
    ],
)
def test_preparation_flags(facts, flags, prepared):
    expected = PCA(4, svd_solver="full").fit(prepared).explained_variance_
    np.testing.assert_allclose(facts(f"wine.csv {flags}")["eigenvalues"][:4], expected)


def test_missing(facts):
    assert facts("data.csv")["rows_used"] == 60
    assert facts("data.csv --missing drop")["rows_used"] == len(pd.read_csv("data.csv").dropna())


def test_reading_flags(facts, tmp_path):
    expected = facts("wine.csv")["eigenvalues"]
    text = "Größe\n" + WINE.to_csv(index=False, sep="\t", decimal=",")
    (tmp_path / "a.txt").write_text(text, encoding="cp1252")
    WINE.rename(index="w{}".format).T.to_csv("turned.csv")
    with pd.ExcelWriter("book.xlsx") as book:
        WINE[:20].to_excel(book, sheet_name="Few", index=False)
        WINE.to_excel(book, sheet_name="All", index=False)
    for line in (
        "a.txt --encoding cp1252 --separator tab --decimal , --header-row 2",
        "turned.csv --transpose",
        "book.xlsx --sheet All",
    ):
        np.testing.assert_allclose(facts(line)["eigenvalues"], expected)


def test_annotations(facts):
    measurements()[["name"]].assign(batch=["a", "b"] * 30)[::-1].to_csv("extra.csv", index=False)
    assert facts("data.csv --annotations extra.csv")["roles"]["batch"] == "group"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("analyze nothing.csv", "does not exist"),
        ("analyze wine.csv --scale huge", "--scale"),
        ("analyze wine.csv --components 0", "a count such as 6"),
        ("analyze wine.csv --components nan", "a count such as 6"),
        ("analyze wine.csv --role ash", "COLUMN=ROLE"),
        ("analyze wine.csv --role cash=ignore", "no column named cash"),
        ("analyze wine.csv --log-column cash", "no column named cash"),
        ("analyze wine.csv --exclude 179", "Row 179"),
        ("analyze wine.csv --name Size", "NUMBER=NAME"),
        ("analyze wine.csv --flip 14", "no PC14"),
        ("analyze wine.csv --encoding klingon", "klingon"),
        ("analyze wine.csv --title x", "need --out"),
        ("analyze wine.csv --out data.csv", "is a file"),
        ("analyze wine.csv --out data.csv/inside", "could not be written"),
        ("analyze wine.csv --settings data.csv", "not a saved analysis"),
        ("project wine.csv wine.csv", "not a saved analysis"),
        ("--port 0", "--port"),
    ],
)
def test_bad_input_gets_one_sentence(run, line, words):
    done = run(line)
    assert words in done.refusal
    assert "\n" not in done.refusal
    assert done.out == ""


def test_out_writes_every_file_and_the_script_runs_from_anywhere(run, tmp_path):
    hostile().to_csv("=odd name.csv", index=False)
    flags = "--out deep/out --name 2==1+1 --flip 1 --rotation promax --components 3 --title Hello"
    assert run(f"analyze {flags}", "=odd name.csv").refusal is None
    out = tmp_path / "deep" / "out"
    assert {path.name for path in out.iterdir()} == WRITTEN
    assert "<h1>Hello</h1>" in (out / "report.html").read_text(encoding="utf-8")
    before = (out / "scores.csv").read_bytes()
    python(out / "reproduce.py", cwd=tmp_path.parent)
    again = pd.read_csv(out / "reproduced_scores.csv", index_col="row")
    assert list(again.columns[2:5]) == ["PC3", "RC1 (promax)", "RC2 =1+1 (promax)"]
    np.testing.assert_allclose(again, pd.read_csv(out / "scores.csv")[again.columns], atol=1e-8)
    assert (out / "scores.csv").read_bytes() == before


def test_report_flags_and_reconstructed(run, tmp_path):
    run("analyze data.csv --out out --no-labels --reconstructed --remarks", "Mind the gap.")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "Mind the gap." in page
    assert "Secret0" not in page
    assert len(pd.read_csv("out/reconstructed.csv")) == 60


@pytest.mark.parametrize("make", [os.rename, os.link, os.symlink])
def test_out_never_overwrites_its_input(run, tmp_path, make):
    content = (tmp_path / "wine.csv").read_bytes()
    make("wine.csv", "scores.csv")
    name = "scores.csv" if make is os.rename else "wine.csv"
    assert "would overwrite an input" in run(f"analyze {name} --out .").refusal
    assert (tmp_path / name).read_bytes() == content
    assert not (tmp_path / "report.html").exists()


def test_a_failure_leaves_the_folder_as_it_was(run, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    run("analyze wine.csv --out old")
    before = {path: path.read_bytes() for path in (tmp_path / "old").iterdir()}
    monkeypatch.setattr(files, "write_analysis", full_disk)
    for out in ("old", "new/inner"):
        assert "No space left" in run(f"analyze data.csv --out {out}").refusal
    assert {path: path.read_bytes() for path in (tmp_path / "old").iterdir()} == before
    assert not (tmp_path / "new").exists()


def test_settings_repeat_a_run_and_flags_override_them(run, facts, tmp_path):
    flags = "--log --exclude 5 --role v0=ignore --components 2 --convention spss"
    first = facts(f"data.csv {flags} --name 1=Size --flip 2 --out first")
    again = "data.csv --settings first/analysis.json"
    assert facts(f"{again} --out second") == first
    for name in ("scores.csv", "analysis.json"):
        assert (tmp_path / "second" / name).read_bytes() == (tmp_path / "first" / name).read_bytes()

    changed = facts(f"{again} --no-log --components 3 --separator ,")
    expected = facts("data.csv --exclude 5 --role v0=ignore --components 3 --convention spss")
    assert (changed["eigenvalues"], changed["n_components"]) == (expected["eigenvalues"], 3)
    assert "would overwrite an input" in run(f"analyze {again} --out first").refusal

    measurements(seed=1).to_csv("next.csv", index=False)
    other = facts("next.csv --settings first/analysis.json")
    assert (other["rows_used"], other["roles"]["v0"]) == (60, "ignore")
    assert "exclusions-not-carried" in {note["code"] for note in other["notes"]}


def test_project_needs_only_the_saved_analysis(run, tmp_path):
    run("analyze wine.csv --components 3 --out out")
    fitted = pd.read_csv("out/scores.csv").filter(like="PC")
    same = run("project out/analysis.json wine.csv").out
    assert same.startswith('"alcohol"')
    np.testing.assert_allclose(pd.read_csv(io.StringIO(same))[fitted.columns], fitted, atol=1e-10)

    (tmp_path / "wine.csv").unlink()
    batch = WINE.head(1).assign(magnesium=1270, note="=产量").rename(columns=str.upper)
    batch[batch.columns[::-1]].to_csv("new.csv", index=False)
    done = run("project out/analysis.json new.csv")
    assert done.out.startswith("\ufeff")
    row = pd.read_csv(io.StringIO(done.out)).iloc[0]
    assert (round(row["T2"], 2), round(row["Q"], 1)) == (377.84, 5791.0)
    assert (row["Main cause"], row["NOTE"]) == ("magnesium", "'=产量")
    assert "its magnesium is 1,270, where its other values suggest about 102" in done.err

    batch.drop(columns="HUE").to_csv("new.csv", index=False)
    assert "needs: hue" in run("project out/analysis.json new.csv").refusal


def test_project_reads_a_file_as_the_fitted_one_was_read(run):
    WINE.rename(index="w{}".format).T.to_csv("turned.csv")
    run("analyze turned.csv --transpose --out out")
    for line in ("turned.csv", "wine.csv", "wine.csv --no-transpose"):
        rows = pd.read_csv(io.StringIO(run(f"project out/analysis.json {line}").out))
        np.testing.assert_allclose(rows["PC1"], pd.read_csv("out/scores.csv")["PC1"], atol=1e-10)


def test_serving_hands_the_address_to_streamlit(run, monkeypatch):
    calls = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda flags, **_: calls.append(flags))
    run("--port 8600")
    _, app, *flags = calls[0]
    assert Path(app).is_file()
    assert {"--server.address=127.0.0.1", "--server.port=8600"} <= set(flags)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_in_another_encoding(run):
    name = os.fsdecode(b"donn\xe9es.csv")
    Path("data.csv").rename(name)
    assert run("analyze --out out", name).refusal is None
    assert json.loads(Path("out/analysis.json").read_bytes())["data"]["name"] == "donn\ufffdes.csv"
