import numpy as np
import pytest

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from tests.tables import table_of

SIZES = np.array([55, 1, 15, 0.2, 400, 90])


@pytest.mark.parametrize(
    ("labels", "is_asked"),
    [
        (["SiO2", "TiO2", "Al2O3", "MnO", "Sr", "Rb"], True),
        (["Revenue", "Debt ratio", "Growth (%)", "Margin", "Staff", "Price"], True),
        (["Lyon", "Albi", "Metz", "Foix", "Paris", "Nice"], False),
    ],
)
def test_quantities_in_rows_are_asked_about_in_a_short_table(labels, is_asked):
    random = np.random.default_rng(0)
    columns = {name: SIZES * random.uniform(0.8, 1.2, 6) for name in ("MX", "KL", "RU", "ZB")}
    notes = analyze(table_of({"name": labels} | columns), Settings()).notes
    assert ("transposed" in [note.code for note in notes]) == is_asked


def test_thousands_of_rows_with_levels_of_their_own_are_asked_about():
    random = np.random.default_rng(0)
    values = random.normal(6, 2, 1200) + random.normal(0, 0.7, (150, 1200))
    columns = {f"mix_{index}": column for index, column in enumerate(values)}
    table = table_of({"tag": [f"b{row:04}" for row in range(1200)]} | columns)
    assert "transposed" in [note.code for note in analyze(table, Settings()).notes]


@pytest.mark.parametrize(("scatter", "is_asked"), [(0.3, True), (2.5, False)])
def test_a_few_rows_on_scales_of_their_own_are_asked_about_under_any_names(scatter, is_asked):
    random = np.random.default_rng(0)
    columns = {f"mix {name}": SIZES * random.lognormal(0, scatter, 6) for name in "ABCDEFGHJKLM"}
    table = table_of({"kind": ["QA", "QB", "QC", "QD", "QE", "QF"]} | columns)
    assert ("transposed" in [note.code for note in analyze(table, Settings()).notes]) == is_asked
