"""Wine, with what R reports for it. Run as a module, prints the CSV that make.R reads."""

import json
from pathlib import Path

import numpy as np

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings


def wine(**settings):
    return analyze(example_table("wine"), Settings(**settings))


def from_r(*path):
    values = json.loads(Path(__file__).with_name("values.json").read_text())
    for key in path:
        values = values[key]
    return values if isinstance(values, dict) else np.array(values)


if __name__ == "__main__":
    from sklearn.datasets import load_wine

    print(load_wine(as_frame=True).frame.rename(columns={"target": "cultivar"}).to_csv(index=False))
