import numpy as np
import pytest

from pca_workbench.analysis.data.examples import EXAMPLES, example_table
from pca_workbench.analysis.diagnostics.offers import offers
from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.preparation.presets import FIELDS, kind_of, starting_settings, steps_for
from pca_workbench.analysis.settings import Settings
from tests.analysis.preparation import kinds
from tests.analysis.preparation.kinds import named
from tests.tables import table_of

RNG = np.random.default_rng(0)
DAYS = np.datetime_as_string(np.arange("2020-01-01", "2020-12-31", dtype="datetime64[D]"))


def offered(table, settings=None):
    settings = settings or starting_settings(table, Settings())
    return list(offers(fit_table(table, settings)))


@pytest.mark.parametrize("options", [{}, {"genes": 300, "reads": 3e4}, {"samples": 60, "seed": 1}])
def test_counts_are_prepared_unasked_with_a_note_and_a_way_back(options):
    table = kinds.counts_table(**options)
    start = starting_settings(table, Settings())
    (note,) = offered(table)
    assert kind_of(start) == "counts" and note.code == "prepared-as-counts"
    assert start.changed(**note.fix.changes) == Settings()
    assert starting_settings(table, Settings(), "none") == Settings()


@pytest.mark.parametrize("reads", [3e4, 2e7])
def test_a_contaminant_that_swells_some_totals_does_not_become_pc1(reads):
    values = kinds.counts(reads=reads)
    assert starting_settings(table_of(named(values)), Settings()).normalise == "total"
    values[:, 0] = np.round(values.sum(axis=1) * [0.05, 3, 2, 0.1, 0.1, 0.3, 4, 0.2])
    table = table_of(named(values))
    pc1 = fit_table(table, starting_settings(table, Settings())).scores([0])[:, 0]
    assert np.corrcoef(pc1, np.arange(8) % 2)[0, 1] ** 2 > 0.8


def test_counts_sorted_by_abundance_are_still_counts():
    values = kinds.counts()
    table = table_of(named(values[:, np.argsort(-values.sum(axis=0))], "OTU_{}", 1))
    assert kind_of(starting_settings(table, Settings())) == "counts"


@pytest.mark.parametrize(
    "values",
    [
        RNG.integers(0, 3, (40, 3000)),  # genotypes
        RNG.integers(1, 6, (100, 300)),  # ratings
        RNG.integers(0, 256, (50, 784)) * (RNG.random(784) < 0.6),  # pixels
        RNG.integers(0, 5000, (20, 400)),
        np.round(kinds.intensities()[0] * (RNG.random((20, 300)) < 0.8)),
        RNG.poisson(3 + 5000 * np.clip(kinds.spectra(points=600) - 1, 0, None)),  # photons
        kinds.counts() + 0.5,
        kinds.counts(samples=400, genes=60),
    ],
)
def test_other_whole_numbers_are_not_prepared_unasked(values):
    assert starting_settings(table_of(named(values, "c{}x")), Settings()) == Settings()


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("counts", named(kinds.counts(samples=100, genes=80), "t{}x")),
        ("intensities", named(kinds.intensities()[0], "m{}x")),
        ("composition", named(kinds.parts())),
        ("composition", named(np.round(kinds.parts() / 100, 2))),
        ("spectra", named(kinds.spectra(), "{}", 1100, 2)),
        ("series", {"date": DAYS.tolist()} | named(RNG.normal(size=(365, 4)).cumsum(axis=0))),
    ],
)
def test_a_table_that_looks_like_a_kind_is_offered_it_once(kind, columns):
    table = table_of(columns)
    if kind == "series":
        object.__setattr__(table.text["date"], "is_date", True)
    (note,) = offered(table)
    taken = Settings().changed(**note.fix.changes)
    assert taken == Settings().changed(**steps_for(kind))
    assert not offered(table, taken)


@pytest.mark.parametrize("key", ["wine", "iris", "digits", "breast_cancer", "diabetes"])
def test_ordinary_tables_get_no_offer(key):
    assert not offered(example_table(key), EXAMPLES[key].settings)


def test_years_across_the_top_are_no_spectrum():
    assert not offered(table_of(named(kinds.spectra(points=60), "{}", 1960)))


def test_one_answer_replaces_another_and_is_recognised():
    for first in FIELDS:
        for second in FIELDS:
            settings = Settings().changed(**steps_for(first)).changed(**steps_for(second))
            assert settings == Settings().changed(**steps_for(second))
            assert kind_of(settings) == second
