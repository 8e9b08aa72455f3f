import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

VALIDATE = (
    "Prediction",
    "Reconstruction",
    "PCA and LDA",
    "Factor analysis",
    "Compare",
    "Cross-check",
)
STEPS = (
    *("1 Standardise", "2 Covariance", "3 Eigenvectors", "4 Choose k", "5 Project"),
    *("The way back", "The SVD", "Try it"),
)


def traces(visitor, chart):
    return {trace["name"]: trace for trace in visitor.chart(chart)["traces"]}


def test_digits_opens_on_the_classic_experiment_and_rebuilds_pictures(visit):
    visitor, digits = visit("/validate?dataset=digits"), load_digits()
    assert "99.26% of test rows without PCA, and 99.07% with 28 components" in visitor.text()
    drawn = traces(visitor, "accuracy")
    curve = dict(zip(drawn["With PCA"]["x"], drawn["With PCA"]["y"], strict=True))
    assert (curve[28], drawn["Without PCA"]["y"][0]) == pytest.approx((535 / 540, 536 / 540))

    visitor.tab("Reconstruction").type("Components kept", 5)
    pictures = np.array([trace["z"] for trace in visitor.chart("pictures")["traces"]])
    pca = PCA(5, svd_solver="full").fit(digits.data)
    rebuilt = pca.inverse_transform(pca.transform(digits.data[:10])).reshape(10, 8, 8)
    np.testing.assert_allclose(pictures, np.concatenate([digits.images[:10], rebuilt]), atol=1e-4)


def test_a_link_restores_the_experiment(visit):
    visitor = visit("/validate?dataset=wine").press("Cross-validate").press("Whiten")
    drawn = traces(visitor, "accuracy")
    assert "± 1 SD of the folds" in drawn
    assert traces(visit(visitor.page.url.removeprefix(visitor.url)), "accuracy") == drawn


def test_two_groups_are_drawn_on_ldas_single_axis(visit):
    visitor = visit("/validate?dataset=breast_cancer").tab("PCA and LDA")
    expected = LinearDiscriminantAnalysis().fit_transform(*load_breast_cancer(return_X_y=True))
    right = visitor.chart("lda")["traces"][2:]
    rows, places = (np.concatenate([trace[key] for trace in right]) for key in ("customdata", "x"))
    np.testing.assert_allclose(abs(places), abs(expected[rows, 0]), atol=1e-4)
    assert "Two groups give LDA a single axis" in visitor.text()


def test_the_steps_show_wines_numbers_and_the_line_turns_to_pc1(visit):
    visitor = visit("/steps").tab("2 Covariance")
    assert "178 / 177 = 1.00564972" in visitor.text()
    visitor.tab("Try it").click("Turn to PC1")
    assert "At 45°" in visitor.text() and "This is PC1" in visitor.text()
    kept, kept_now, lost, lost_now = (trace["y"] for trace in visitor.chart("angles")["traces"])
    assert (kept_now[0], lost_now[0]) == pytest.approx((max(kept), min(lost)))


def test_every_view_takes_a_tiny_table_with_one_component_and_hostile_names(visit, tmp_path):
    path = tmp_path / "tiny.csv"
    path.write_text("<b>a</b>,$x$ [y](z)\n1.5,3\n2,4\n4.5,9\n")
    visitor = visit("/validate").upload(path)
    seen = {name: visitor.tab(name).text() for name in VALIDATE}
    assert "needs a group column" in seen["Prediction"]
    assert "saves no storage" in seen["Reconstruction"] and "<b>a</b>" in seen["Reconstruction"]
    assert "needs at least 10 rows" in seen["Factor analysis"]
    assert "agrees with" in seen["Cross-check"]
    visitor.go("Step by step")
    seen = {name: visitor.tab(name).text() for name in STEPS}
    assert "It is exact" in seen["The way back"] and "$x$ [y](z)" in seen["Try it"]
