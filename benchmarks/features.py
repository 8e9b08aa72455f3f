"""Each feature through the command line and Python, on tables that nothing was tuned to.

python -m benchmarks.features [TEXT]    # only the tables or features with this in their name
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pca_workbench
from benchmarks import measuring
from benchmarks.tables import FOLDER, Shape
from tests.browser.driver import COMMAND

Features = dict[str, dict[str, Any]]  # each one's options
REPEATED_FLAGS = {"where": "--where", "roles": "--role"}


def shops(count: int, weeks: int) -> pd.DataFrame:
    """A panel with skewed amounts, three categories and 3% gaps."""
    rng, rows = np.random.default_rng(2), count * weeks
    values = Shape(rows, 23, gaps=0.03).values()
    values[:, :8] = np.exp(values[:, :8] / 2) * 100
    about = {
        "shop": np.repeat([f"Shop {number}" for number in range(count)], weeks),
        "week": np.tile(pd.date_range("2021-01-04", periods=weeks, freq="7D").astype(str), count),
        "region": np.repeat(rng.choice(["North", "South", "East", "West"], count), weeks),
        "format": np.repeat(rng.choice([f"Format {c}" for c in "ABCDEFGHIJK"], count), weeks),
    }
    return pd.DataFrame(about).join(pd.DataFrame(values.round(3)).add_prefix("measure_"))


def counts(samples: int, genes: int) -> pd.DataFrame:
    rng = np.random.default_rng(3)
    means = np.exp(rng.normal(3, 2, genes) + Shape(samples, genes).values() / 4)
    frame = pd.DataFrame(rng.poisson(means).T).add_prefix("sample_")
    return frame.set_axis([f"ENSG{n:011}" for n in range(genes)]).reset_index(names="gene_id")


def spectra(samples: int, points: int) -> pd.DataFrame:
    rng, waves = np.random.default_rng(4), np.linspace(1100, 2500, points)
    peaks = np.exp(-(((waves - rng.uniform(1200, 2400, (12, 1))) / 60) ** 2))
    values = (rng.random((samples, 12)) @ peaks + 1) * rng.uniform(0.8, 1.2, (samples, 1))
    values += rng.normal(0, 0.002, values.shape)
    return pd.DataFrame(values.round(5), columns=waves.round(2).astype(str))


OF_SHOPS: Features = {
    "Defaults": {},
    "Filter": {"where": ["region=North"]},
    "Categories": {"roles": {"region": "feature", "format": "feature"}},
    "Changes over time": {"change": "difference"},
    "Rotation": {"rotation": "promax"},
    "Cross-validation": {"components": "cv"},
    "Segments": {"segments": "auto"},
    "Ranking": {"rank": "weights"},
}
OF_COUNTS: Features = {
    "Defaults": {},
    "No preset": {"preset": "none"},
    "Composition": {"preset": "composition"},
    "Segments": {"segments": "auto"},
}
OF_SPECTRA: Features = {"Defaults": {}, "SNV, derivative": {"preset": "spectra", "derivative": 1}}
TABLES: dict[str, tuple[Callable[[], pd.DataFrame], Features]] = {
    "Shops, 240 x 27": (partial(shops, 20, 12), OF_SHOPS),
    "Shops, 624,000 x 27": (partial(shops, 4_000, 156), OF_SHOPS),
    "Counts, 900 x 13": (partial(counts, 12, 900), OF_COUNTS),
    "Counts, 45,000 x 141": (partial(counts, 140, 45_000), OF_COUNTS),
    "Spectra, 60 x 350": (partial(spectra, 60, 350), OF_SPECTRA),
    "Spectra, 9,000 x 1,400": (partial(spectra, 9_000, 1_400), OF_SPECTRA),
}


def stored(name: str) -> Path:
    path = FOLDER / ("".join(filter(str.isalnum, name)) + ".csv")
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        TABLES[name][0]().to_csv(path.with_suffix(".part"), index=False)
        path.with_suffix(".part").rename(path)
    return path


def _flags(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        values = map("=".join, value.items()) if isinstance(value, dict) else np.atleast_1d(value)
        yield from (f"{REPEATED_FLAGS.get(name, f'--{name}')}={each}" for each in values)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _answer(frame: pd.DataFrame, options: dict[str, Any]) -> object:
    found = pca_workbench.analyze(frame, **options)
    return found.scores, found.findings


def _timed(name: str, only: str) -> Iterator[tuple[str, float, float]]:
    """Whole commands; and calls on a frame, in a process that has loaded its libraries."""
    file, features = stored(name), TABLES[name][1]
    frame, analyze = pd.read_csv(file), [COMMAND, "analyze", file]
    for feature, options in features.items():
        if only in name + feature:
            command = measuring.run_command([*analyze, *_flags(options)])
            yield feature, command, _seconds(partial(_answer, frame, options))
    if only in name + "Exports, new rows":
        with tempfile.TemporaryDirectory() as out:
            command = measuring.run_command([*analyze, "--out", out])
            yield "Exports", command, _seconds(lambda: pca_workbench.analyze(frame).save(out))
            command = measuring.run_command([COMMAND, "project", f"{out}/analysis.json", file])
            yield (
                "New rows",
                command,
                _seconds(partial(pca_workbench.analyze(frame).project, frame)),
            )


def main(only: str = "") -> None:
    _answer(shops(20, 12), {"segments": "auto"})
    print("| Table | Feature | Command line, s | Python, s |\n| --- | --- | --: | --: |")
    for name in TABLES:
        for feature, command, call in _timed(name, only):
            print(f"| {name} | {feature} | {command:.2f} | {call:.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
