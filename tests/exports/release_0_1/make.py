"""Write the files in this folder: what version 0.1.0 saved for a few generated tables.

PYTHONPATH=CHECKOUT_OF_0.1.0 python make.py
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).resolve().parent
RANDOM = np.random.default_rng(0)


def related(rows, columns):
    mixing = RANDOM.normal(size=(2, columns)) * [[2], [1]]
    values = RANDOM.normal(size=(rows, 2)) @ mixing + 0.5 * RANDOM.normal(size=(rows, columns))
    return pd.DataFrame((values + 20).round(2)).add_prefix("v")


def with_gaps(frame):
    return frame.mask(RANDOM.random(frame.shape) < 0.08)


def sensors():
    """Much that is now read otherwise: codes for missing, a limit, dashes, places, a total."""
    frame = related(40, 7)
    frame["total"] = frame[["v4", "v5", "v6"]].sum(axis=1).round(2)
    frame.loc[::6, ["v0", "v1", "v2"]] = -200
    frame = frame.astype({"v3": object}).assign(rain=RANDOM.integers(1, 90, 40).astype(object))
    frame.loc[[3, 11, 17], "v3"], frame.loc[[2, 9, 20, 31], "rain"] = "<0.7", "-"
    places = RANDOM.uniform([48, 7], [54, 14], (40, 2)).round(4)
    return frame.assign(latitude=places[:, 0], longitude=places[:, 1])


def counts():
    means = RANDOM.lognormal(4, 1.5, (120, 1)) * RANDOM.uniform(0.5, 2, 6)
    frame = pd.DataFrame(RANDOM.poisson(means)).add_prefix("sample")
    frame.insert(0, "gene_id", [f"ENSG{number:011}" for number in RANDOM.permutation(9000)[:120]])
    return frame


GENES = counts()
CASES = {
    "sensors": (sensors(), "--name 1=Outage"),
    "gaps": (with_gaps(related(40, 6)), "--components parallel --exclude 4 --flip 1"),
    "spss": (related(30, 6), "--convention spss --rotation varimax --components 3 --name 2=Shape"),
    "snv": (with_gaps(related(30, 6)), "--log --snv --missing median --convention factominer"),
    "genes-as-rows": (GENES, "--components 2"),
    "genes-turned": (GENES, "--transpose --components 2"),
}


def run(*arguments):
    command = [sys.executable, "-c", "from pca_workbench.cli import main; main()", *arguments]
    return subprocess.run(command, cwd=HERE, check=True, stdout=subprocess.PIPE).stdout


def record(name, data, flags):
    case = HERE / name
    case.mkdir(exist_ok=True)
    data.to_csv(case / "data.csv", index=False)
    with tempfile.TemporaryDirectory() as out:
        run("analyze", case / "data.csv", "--out", out, *flags.split())
        for file, kept in (("analysis.json", "analysis.json"), ("reproduce.py", "reproduce.txt")):
            text = Path(out, file).read_text()
            lines = [
                "DATA = HERE / 'data.csv'" if line.startswith("DATA =") else line
                for line in text.splitlines()
            ]
            (case / kept).write_text(("" if file.endswith("json") else "\n").join(lines) + "\n")
        scores = pd.read_csv(Path(out, "scores.csv"))
    scores.filter(regex=r"^[PR]C\d").to_csv(case / "scores.csv", index=False)
    new = pd.read_csv(io.BytesIO(run("project", case / "analysis.json", case / "data.csv")))
    new.filter(regex=r"^[PR]C\d|^T2$|^Q$|^Past").to_csv(case / "projected.csv", index=False)


if __name__ == "__main__":
    for name, (data, flags) in CASES.items():
        record(name, data, flags)
