import numpy as np

from pca_workbench.analysis.diagnostics.spectra import is_spectrum
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Text
from tests.tables import measurements, table_of

rng = np.random.default_rng(0)


def warnings(table, settings=None):
    notes = analyze(table, settings or Settings()).notes
    return {note.code: note for note in notes if note.warning}


def test_flags_that_outnumber_the_measurements_are_asked_about():
    flags = {f"has {index}": rng.integers(0, 2, 60) for index in range(7)}
    table = table_of(measurements() | flags)
    fixed = Settings().changed(**warnings(table)["many-flags"].fix.changes)
    assert analyze(table, fixed).fit.features == tuple(measurements())
    assert "many-flags" not in warnings(table_of(flags))


def test_two_features_that_share_no_row_are_named():
    columns = measurements()
    columns["v1"][:30], columns["v3"][30:] = np.nan, np.nan
    assert "v1 and v3" in warnings(table_of(columns))["never-together"].text
    columns["v1"][0] = 30
    assert "never-together" not in warnings(table_of(columns))


def test_dated_rows_are_not_variables():
    yields = np.cumsum(rng.normal(0, 0.05, (1000, 1)), axis=0) + rng.normal(3, 0.02, (1000, 8))
    table = table_of(
        {"Date": ["x"] * 1000} | {f"{i}Y": column for i, column in enumerate(yields.T)}
    )
    days = np.arange("2019-01-01", 1000, dtype="datetime64[D]").astype(str).astype(object)
    table.text["Date"] = Text(np.arange(1000, dtype=np.int32), days, is_date=True)
    assert "transposed" not in warnings(table)


def test_a_list_of_sparse_counts_is_no_spectrum_and_repeats_nothing():
    counts = rng.poisson(0.3, (8, 2000)) * rng.integers(1, 4, 2000)
    table = table_of({f"ENSG{1000 + index:011}": column for index, column in enumerate(counts.T)})
    assert not is_spectrum(analyze(table, Settings()).fit)
    assert "duplicate-columns" not in warnings(table)
