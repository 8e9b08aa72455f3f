import numpy as np
import pandas as pd
import pytest

from pca_workbench.analysis.diagnostics.summaries import column_summaries, correlations, gap_map
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from tests.tables import measurements, table_of


def test_summaries_and_gap_map_match_pandas():
    columns = measurements()
    columns["v3"][[4, 9]] = np.nan
    table, expected = table_of(columns), pd.DataFrame(columns).describe()
    names = {"Mean": "mean", "Standard deviation": "std", "Lowest": "min", "Median": "50%"}
    for ours, theirs in names.items():
        assert column_summaries(table)[ours] == pytest.approx(expected.loc[theirs].to_numpy())
    assert gap_map(table).columns == ("v3",)
    assert np.flatnonzero(gap_map(table).shares).tolist() == [4, 9]


def test_correlations_match_pandas_and_stay_small_for_wide_tables():
    columns = measurements(30, 500)
    found = correlations(analyze(table_of(columns), Settings()).fit)
    assert found.matrix.shape == (40, 40)
    assert found.matrix == pytest.approx(pd.DataFrame(columns)[list(found.features)].corr().values)
