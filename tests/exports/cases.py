"""Files and results for the export tests."""

import numpy as np
import pandas as pd

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source

HOSTILE = [
    "=1+1",
    "@a",
    "<b>x</b>",
    "</script>",
    "![x](y)",
    "%{y}",
    "say \"hi\"\n'there'",
    "<img src=x onerror=alert(1)>",
    "<r>&</r>",
    '"""; {{ 7 * 7 }} \\',
    "-cmd",
    "产量",
]


def measurements(rows=60, columns=6, seed=0, gaps=0.0):
    """Positive, correlated numbers, with a label and a group."""
    random = np.random.default_rng(seed)
    mixing = np.random.default_rng(99).normal(size=(3, columns)) * [[3], [1.5], [0.7]]
    values = random.normal(size=(rows, 3)) @ mixing + 0.4 * random.normal(size=(rows, columns)) + 40
    values[random.random(values.shape) < gaps] = np.nan
    frame = pd.DataFrame(values.round(4)).add_prefix("v")
    frame.insert(0, "name", [f"Secret{row:03}x" for row in range(rows)])
    frame.insert(1, "site", np.resize(["north", "south", "east"], rows))
    return frame


def counts(gaps=0.0):
    """Whole amounts, with zeros, in rows of different depth."""
    random = np.random.default_rng(0)
    means = random.lognormal(2, 1.5, 40) * random.uniform(0.5, 3, (24, 1))
    values = random.poisson(means * random.lognormal(0, 0.3, means.shape)).astype(float)
    values[random.random(values.shape) < gaps] = np.nan
    return pd.DataFrame(values).add_prefix("part ").rename(columns=lambda name: f"{name}x")


def mixed(gaps=0.0):
    """Measurements, and two categories that follow them."""
    frame = measurements(120)
    frame["size"] = pd.qcut(frame["v0"], 3, ["small", "middling", "large"]).astype(str)
    frame["plan"] = pd.qcut(frame["v1"] - frame["v2"], [0, 0.2, 0.5, 0.6, 1], [*"abcd"]).astype(str)
    empty = np.random.default_rng(0).random(frame.shape) < gaps
    empty[:, :2] = False
    return frame.mask(empty)


def hostile():
    frame = measurements(4 * len(HOSTILE), len(HOSTILE))
    frame.iloc[:, 2:] -= 40
    frame.iloc[3, 4] += 30
    frame["name"] = [f"{text}{copy or ''}" for copy in range(4) for text in HOSTILE]
    frame["site"] = np.resize(HOSTILE[:6], len(frame))
    return frame.set_axis(["name", "+site", *HOSTILE], axis=1)


def analysed(folder, content, name="data.csv", **settings):
    """The result and its source, from a frame or a file's bytes."""
    path = folder / name
    path.write_bytes(
        content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    )
    source, chosen = Source(File(name, path)), Settings(**settings)
    return analyze(source.table(chosen), chosen), source
