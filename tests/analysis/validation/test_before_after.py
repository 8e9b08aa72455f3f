from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.preparation.presets import steps_for
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.before_after import before_and_after, occasions
from pca_workbench.figures.comparisons import before_beside_after
from pca_workbench.figures.view import View
from tests.analysis.preparation.kinds import counts_table
from tests.tables import measurements, table_of


def compared(table, now, occasion, previous=None):
    shown = analyze(table, now)
    before, after = (
        shown if settings == now else analyze(table, settings)
        for settings in occasions(now, previous)[occasion]
    )
    return before_and_after(before, after, shown)


def test_centred_against_standardised_matches_scikit_learn_and_names_the_cause():
    both, data = compared(example_table("wine"), Settings(), "scaling"), load_wine().data
    for side, values in ((both.after, StandardScaler().fit_transform(data)), (both.before, data)):
        expected = PCA(2, svd_solver="full").fit_transform(values)
        np.testing.assert_allclose(abs(side.scores([0, 1])), abs(expected), atol=1e-7)
    assert both.titles == ("centred only", "standardised")
    assert "PC1 carries 36.2% of the variance, against 99.8% before" in both.verdict
    assert "proline makes up 8.2% of PC1, against 100.0% before" in both.verdict


@pytest.mark.parametrize("convention", ["sklearn", "factominer", "spss"])
@pytest.mark.parametrize("flipped", [(), (0,), (0, 1)])
def test_both_sides_point_as_the_analysis_does(convention, flipped):
    now = Settings(where=("alcohol>11.7",), flipped=flipped, convention=convention)
    both = compared(example_table("wine"), now, "last", Settings())
    shown = analyze(example_table("wine"), now).scores([0, 1])
    np.testing.assert_allclose(both.after.scores([0, 1]), shown)
    before = both.before.scores([0, 1])[both.after.fit.rows]
    assert min(np.corrcoef(before[:, c], shown[:, c])[0, 1] for c in (0, 1)) > 0.95
    assert both.verdict.startswith("The map hardly moves")


def test_components_that_change_places_are_recognised():
    one, other = np.random.default_rng(0).normal(size=(2, 200))
    noise = np.random.default_rng(1).normal(size=(5, 200)) / 5
    signals = (one, one, one, 9 * other, 9 * other)
    table = table_of({f"v{i}": signal + noise[i] for i, signal in enumerate(signals)})
    both = compared(table, Settings(), "scaling")
    assert both.verdict.startswith("What was PC2 now comes first")
    assert both.likeness[1, 0] > 0.95 and both.likeness[0, 1] > 0.95


def test_preparing_counts_is_said_to_trade_depth_for_treatment():
    verdict = compared(counts_table(), Settings().changed(**steps_for("counts")), "plain").verdict
    assert verdict.startswith("What was PC2 now comes first")
    assert "each row's total went from 1.00 to 0." in verdict
    assert "treatment accounts for 100% of PC1" in verdict


def test_subsets_without_a_shared_row_are_compared_by_their_weights():
    before, now = (Settings(where=(f"cultivar=class_{n}",)) for n in (0, 2))
    both = compared(example_table("wine"), replace(now, rotation="varimax"), "last", before)
    assert "weights agree" in both.verdict and both.after.name(0) == "PC1"
    figure = before_beside_after(both, View(colour="cultivar"))
    assert [trace.name for trace in figure.data if trace.showlegend] == ["class_0", "class_2"]
    assert figure.layout.xaxis2.matches == "x"


def test_only_comparisons_that_differ_are_offered():
    logged, filtered = Settings(log=True), Settings(log=True, where=("v0>30",))
    assert list(occasions(Settings(), Settings(components=2))) == ["scaling"]
    assert list(occasions(logged, Settings())) == ["last", "scaling"]
    assert list(occasions(filtered, logged)) == ["last", "plain", "scaling"]


def test_one_component_gives_one_axis():
    column = measurements()["v0"]
    both = compared(table_of({"a": column, "b": 2 * column}), Settings(), "scaling")
    assert both.likeness.tolist() == [[pytest.approx(1)]]
    assert both.verdict.startswith("PC1 hardly moves")
