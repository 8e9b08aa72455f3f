"""Write the files in this folder: a format-2 analysis whose expectation has no `evening`.

PYTHONPATH=CHECKOUT_FROM_BEFORE_THAT_FIELD python make.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).resolve().parent


def run(*arguments):
    command = [sys.executable, "-c", "from pca_workbench.cli import main; main()", *arguments]
    return subprocess.run(command, cwd=HERE, check=True, stdout=subprocess.PIPE).stdout


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    values = np.exp(0.5 * rng.normal(size=(150, 1)) + 0.4 * rng.normal(size=(150, 5)))
    values[np.arange(120, 140), np.arange(20) % 5] *= np.linspace(2, 20, 20)
    frame = pd.DataFrame(values.round(2)).add_prefix("v").mask(rng.random(values.shape) < 0.05)
    frame[120:].to_csv(HERE / "new.csv", index=False)
    with tempfile.TemporaryDirectory() as out:
        frame[:120].to_csv(Path(out, "data.csv"), index=False)
        run("analyze", Path(out, "data.csv"), "--out", Path(out, "saved"))
        (HERE / "analysis.json").write_bytes(Path(out, "saved", "analysis.json").read_bytes())
    (HERE / "projected.csv").write_bytes(run("project", "analysis.json", "new.csv"))
