import numpy as np
import pytest

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from tests.tables import measurements, table_of

rng = np.random.default_rng(2)


def warnings_of(table, settings):
    return {note.code: note for note in analyze(table, settings).notes if note.warning}


def raised_and_mended(code, table, settings=None):
    settings = settings or Settings()
    note = warnings_of(table, settings)[code]
    assert code not in warnings_of(table, settings.changed(**note.fix.changes))
    return note.text


def test_a_column_that_dominates_by_its_units():
    text = raised_and_mended("dominant-column", example_table("wine"), Settings(scale="center"))
    assert "proline" in text
    assert "99.8%" in text


def test_a_row_that_dominates():
    columns = {name: np.append(v, v.sum()) for name, v in measurements().items()}
    assert "Row 61" in raised_and_mended("dominant-row", table_of(columns))


def test_a_column_repeated_in_other_units():
    columns = measurements()
    columns["fahrenheit"] = columns["v2"] * 1.8 + 32
    assert "fahrenheit repeats v2" in raised_and_mended("duplicate-columns", table_of(columns))


def test_a_strongly_skewed_column():
    columns = measurements(300) | {"income": rng.lognormal(8, 1.6, 300)}
    assert "income" in raised_and_mended("skewed-column", table_of(columns))


@pytest.mark.parametrize(
    ("label", "row", "column"),
    [("gene", "G{}x", "K{}"), ("id", "x{}", "Sample_{}"), ("name", "TP{}", "A{}")],
)
def test_a_table_with_its_variables_in_rows(label, row, column):
    levels = rng.normal(8, 2, 1500)
    columns = {label: [row.format(i) for i in range(1500)]}
    columns |= {column.format(j): levels + rng.normal(size=1500) for j in range(12)}
    assert warnings_of(table_of(columns), Settings())["transposed"].fix.changes == {
        "transpose": True
    }


@pytest.mark.parametrize("shape", [(8, 3), (12, 200), (60, 5), (2000, 20)])
def test_clean_data_raises_no_warning(shape):
    for seed in range(5):
        names = {"name": [f"plant {i}" for i in range(shape[0])]}
        assert not warnings_of(table_of(names | measurements(*shape, seed=seed)), Settings())


def spectra(rows=40):
    rng = np.random.default_rng(0)
    curves = rng.normal(size=(rows, 1)) + rng.normal(0, 0.05, (rows, 100))
    return {str(900 + 2 * index): column for index, column in enumerate(curves.T)}


def test_a_response_beside_a_spectrum_is_offered_the_supplementary_role():
    assert not warnings_of(table_of(spectra()), Settings())
    note = warnings_of(table_of({"Protein": np.linspace(8, 14, 40)} | spectra()), Settings())
    assert note["off-axis-column"].fix.changes == {"roles": {"Protein": "supplementary"}}
    assert "900–1098" in note["off-axis-column"].text


def test_one_skewed_column_among_thousands_raises_no_warning():
    skewed = {"income": np.exp(2 * np.random.default_rng(0).normal(size=300))}
    assert "skewed-column" in warnings_of(table_of(measurements(300, 8) | skewed), Settings())
    assert not warnings_of(table_of(measurements(300, 2000) | skewed), Settings())


@pytest.mark.parametrize(("skewed", "is_offered"), [(3, False), (40, True)])
def test_a_curve_is_offered_logarithms_only_as_a_whole(skewed, is_offered):
    random = np.random.default_rng(0)
    values = random.normal(9, 1, (400, 40))
    values[:, :skewed] = random.lognormal(0, 1.5, (400, skewed))
    table = table_of({str(400 + 2 * place): column for place, column in enumerate(values.T)})
    found = [note.code for note in analyze(table, Settings()).notes]
    assert ("skewed-column" in found) == is_offered
