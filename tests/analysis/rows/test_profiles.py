import numpy as np
import pandas as pd
import pytest

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.profiles import highest_and_lowest, profile
from pca_workbench.analysis.rows.traits import amount_text
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Text
from tests.reference.wine import wine
from tests.simulated import result_of
from tests.tables import matrix_of, measurements, table_of


def traits(fit, positions):
    return {trait.column: trait for trait in profile(fit, positions).traits}


@pytest.mark.parametrize("settings", [{}, {"scale": "robust", "log": True}, {"excluded": (3, 70)}])
@pytest.mark.parametrize("positions", [[121], list(range(59))])
def test_numbers_are_compared_in_the_files_units_strongest_first(positions, settings):
    fit = wine(**settings).fit
    frame = pd.DataFrame(fit.raw(), columns=fit.inputs)
    inside, outside = frame.iloc[positions].mean(), frame.drop(positions).mean()
    sizes = ((inside - outside) / frame.std()).sort_values(key=abs, ascending=False)
    found = [trait for trait in profile(fit, positions).traits if trait.value is None]
    assert [trait.column for trait in found] == list(sizes.index)
    expected = np.column_stack([sizes, inside[sizes.index], outside[sizes.index]])
    np.testing.assert_allclose([(t.size, t.inside, t.outside) for t in found], expected)


def test_categories_and_supplementary_columns_are_described_too():
    extra = {
        "contract": ["monthly"] * 48 + ["yearly"] * 2 + ["monthly", "yearly", "none"] * 50,
        "spend": np.r_[np.full(50, 900.0), np.linspace(100, 300, 150)],
        "note": ["a"] * 50 + ["b"] * 150,
    }
    roles = (("spend", "supplementary"), ("note", "ignore"))
    fit = result_of(matrix_of(measurements(200)), extra, roles=roles).fit
    assert profile(fit, range(50)).sentence == (
        "Compared with the rest: higher spend (900 against 200); "
        "contract = monthly (96% against 33%)."
    )


def test_a_fact_is_stated_once_and_an_outcome_is_not_crowded_out():
    values = matrix_of(measurements(100))
    values[:40, :3] += 50
    online = ["none"] * 40 + ["yes", "no"] * 30
    extra = {"mail": online, "backup": online, "left": ["yes", "no"] * 20 + ["no"] * 60}
    stated = profile(result_of(values, extra).fit, range(40)).stated
    assert sorted(trait.column for trait in stated)[:2] == ["left", "mail"]
    assert "backup" not in [trait.column for trait in stated]


def test_a_filled_gap_is_never_stated():
    values = matrix_of(measurements(80, noise=0.05))
    far = np.argsort(-values[:, 0])[:6]
    values[far[:5], 0] = np.nan
    fit = result_of(values).fit
    assert "v0" not in traits(fit, far[:1])
    assert (traits(fit, far)["v0"].known, traits(fit, far)["v0"].inside) == (1, values[far[5], 0])
    assert "v0" not in profile(fit, far).sentence


def test_one_huge_value_does_not_spoil_the_mean_of_the_rest():
    extra = {"size": np.r_[1e30, np.full(59, 2.5)]}
    fit = result_of(matrix_of(measurements()), extra, roles=(("size", "supplementary"),)).fit
    assert traits(fit, [0])["size"].outside == 2.5


def test_deeper_samples_are_described_by_what_differs_besides_depth():
    rng = np.random.default_rng(0)
    rates = np.full((12, 40), 500.0)
    rates[:6] *= 8
    rates[:6, 7] /= 3
    fit = result_of(rng.poisson(rates).astype(float), normalise="total", log=True).fit
    assert profile(fit, range(6)).telling(1)[0].phrase == "relatively lower v7"


def test_changes_over_time_are_described_as_changes():
    columns = {name: np.cumsum(steps) for name, steps in measurements(40).items()}
    fit = analyze(table_of(columns), Settings(change="difference")).fit
    trait = traits(fit, [4])["v1"]
    assert (trait.name, trait.inside) == ("change in v1", pytest.approx(np.diff(columns["v1"])[4]))


@pytest.mark.parametrize("positions", [[], range(178)])
def test_no_row_or_every_row_has_nothing_to_differ_from(positions):
    assert profile(wine().fit, positions).traits == ()


@pytest.mark.parametrize(
    ("amount", "apart", "text"),
    [(1234.567, np.inf, "1,235"), (0.99612, 0.002, "0.9961"), (100, 5, "100"), (0, 1, "0")],
)
def test_amounts_have_the_digits_that_tell_them_apart(amount, apart, text):
    assert amount_text(amount, apart) == text


def test_the_groups_at_each_end_are_named():
    groups = Text.of(np.repeat(["a", "b", "c", "d", ""], 3))
    scores = np.repeat([0.2, 3, -2, -1.8, 99], 3)
    assert highest_and_lowest(groups, scores) == "highest for “b”, lowest for “c” and “d”"


def test_a_group_column_that_only_names_the_filtered_rows_is_no_trait():
    values = np.random.default_rng(0).normal(size=(60, 3))
    extra = {"land": list("abcdefghijkl") * 5, "wave": np.repeat(list("vwxyz"), 12).tolist()}
    for where, is_listed in (((), True), (("wave=v",), False)):
        traits = profile(result_of(values, extra, where=where).fit, [0]).traits
        assert ("land" in [trait.column for trait in traits]) == is_listed
