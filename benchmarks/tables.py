"""The CSV files that the product benchmarks use, generated once into a temporary folder."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

FOLDER = Path(tempfile.gettempdir()) / "pca-workbench-benchmarks"
FACTORS = 8


@dataclass(frozen=True)
class Shape:
    rows: int
    columns: int
    gaps: float = 0
    text_values: int = 0  # in one extra column
    noise: float = 0.7
    seed: int = 0
    mixed: bool = False  # with three categories and a date

    @property
    def name(self) -> str:
        gaps = f", {self.gaps:.0%} gaps" if self.gaps else ""
        text = f", {self.text_values:,} text values" if self.text_values else ""
        kind = ", noisy" * (self.noise > 1) + ", categories and dates" * self.mixed
        return f"{self.rows:,} x {self.columns:,}{gaps}{text}{kind}"

    def values(self) -> np.ndarray:
        rng = np.random.default_rng(self.seed)
        loadings = rng.normal(size=(FACTORS, self.columns)) * np.geomspace(1, 0.3, FACTORS)[:, None]
        values = rng.normal(size=(self.rows, FACTORS)) @ loadings
        values += self.noise * rng.normal(size=values.shape)
        if self.gaps:
            values[rng.random(values.shape) < self.gaps] = np.nan
        return values.round(6)

    def csv(self) -> Path:
        parts = (str(value) for value in vars(self).values() if value is not False)
        path = FOLDER / f"{'-'.join(parts)}.csv"
        if not path.exists():
            FOLDER.mkdir(exist_ok=True)
            names = [f"v{index}" for index in range(self.columns)]
            frame = pl.from_numpy(self.values(), names, orient="row").fill_nan(None)
            if self.text_values:
                codes = np.random.default_rng(1).integers(self.text_values, size=self.rows)
                frame = frame.with_columns(kind="kind " + pl.Series(codes).cast(pl.String))
            if self.mixed:
                frame = frame.with_columns(**_descriptions(frame))
            frame.write_csv(path.with_suffix(".part"))
            path.with_suffix(".part").rename(path)
        return path


def _descriptions(frame: pl.DataFrame) -> dict[str, pl.Series]:
    """A day for each row, and categories that follow the first columns."""
    days = np.datetime64("2020-01-01") + np.arange(len(frame)) * 1_500 // len(frame)
    columns = {"day": pl.Series(days)}
    for column, (name, count) in enumerate({"plan": 3, "region": 12, "product": 60}.items()):
        ranks = frame[:, column].fill_null(0).rank("ordinal").cast(pl.Int64) - 1
        columns[name] = f"{name} " + (ranks * count // len(frame)).cast(pl.String)
    return columns


SMALL = Shape(178, 13)
TALL = Shape(100_000, 50)
WIDE = Shape(200, 20_000)
MILLION = Shape(1_000_000, 50)
LONG = Shape(700_000, 44)
SQUARE = (Shape(4_200, 3_800, noise=2), Shape(5_000, 5_000))
UNTUNED = (
    Shape(120, 30_000),
    Shape(200_000, 24, gaps=0.03, mixed=True),
    Shape(100_000, 50, gaps=0.05),
    Shape(300_000, 30, text_values=100_000),
    Shape(100_000, 50, text_values=500),
    SQUARE[1],
)
