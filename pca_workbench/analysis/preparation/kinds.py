"""What kind of table this looks like, from a sample of its features."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.profile import data_rows
from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.reading import Table

Kind = Literal["none", "counts", "intensities", "composition", "spectra", "series"]

SAMPLE_ROWS, SAMPLE_COLUMNS = 100, 2_000
LEAST_COUNTED, SURELY_COUNTED = 50, 500  # features


@dataclass(frozen=True)
class Likeness:
    kind: Kind = "none"
    evidence: str = ""
    beyond_doubt: bool = False


@once
def likeness(table: Table) -> Likeness:
    names = [name for name, (role, _) in suggested_roles(table).items() if role == "feature"]
    columns = np.array([table.number_index[name] for name in names if name in table.number_index])
    rows = data_rows(table)
    if len(columns) < LEAST_COUNTED or len(rows) < 3:
        return Likeness()
    rows = rows[sample_rows(len(rows), SAMPLE_ROWS)]
    sample = table.numbers[np.ix_(rows, columns[sample_rows(len(columns), SAMPLE_COLUMNS)])]
    if _are_counts(sample):
        evidence = f"{len(columns):,} columns of whole numbers, from zero to very large"
        return Likeness("counts", evidence, len(columns) >= SURELY_COUNTED)
    return Likeness()


def _are_counts(sample: Matrix) -> bool:
    if not (sample.min() >= 0 and (sample == np.round(sample)).all() and sample.max() > 255):
        return False
    rare, common = np.percentile(sample.mean(axis=0), [5, 99])
    return bool(common > 30 * rare and rare < 50)
