import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from tests.analysis.preparation.kinds import counts, named
from tests.browser.test_validate import STEPS, VALIDATE
from tests.tables import measurements


def pick(visitor, value):
    visitor.choose("Values", value).page.keyboard.press("Escape")
    return visitor.settle()


def test_a_filter_is_built_compared_and_taken_off(visit, tmp_path):
    frame = pd.DataFrame(measurements(90, 4))
    frame["region"] = ["North", "South", "<b>East</b>"] * 29 + ["Isle", "North", "South"]
    frame.to_csv(tmp_path / "shops.csv", index=False)
    visitor = visit().upload(tmp_path / "shops.csv").go("Data").tab("Filter rows")

    pick(visitor.choose("Filter rows by value", "region"), "Isle")
    assert "leaves 1 row" in visitor.text() and "Remove filter" not in visitor.text()
    pick(visitor, "<b>East</b>").click("Apply")
    assert "30 of 90 rows · region Isle or <b>East</b>" in visitor.text()
    visitor.choose("Filter rows by value", "v0").type("From", 25).click("Apply")
    kept = frame[frame["region"].isin(["Isle", "<b>East</b>"]) & (frame["v0"] >= 25)]
    pca = PCA().fit(StandardScaler().fit_transform(kept.drop(columns="region")))
    share = f"PC1 carries {pca.explained_variance_ratio_[0]:.1%} of the variance"
    assert share in visitor.tab("Compare").text()

    assert f"{len(kept)} of 90 rows" in visitor.go("Scores").text()
    assert "· 90 rows · 4 features" in visitor.click("Remove filter").text()


def test_counts_arrive_prepared_and_one_click_takes_it_back(visit, tmp_path):
    values = counts(genes=800)
    pd.DataFrame(named(values, "g{}x")).astype(int).to_csv(tmp_path / "reads.csv", index=False)
    visitor = visit().upload(tmp_path / "reads.csv").go("Data").tab("Preparation")
    assert "500 features" in visitor.text() and "Prepared as sequencing counts" in visitor.text()
    assert "correlation with each row's total went from" in visitor.tab("Compare").text()

    visitor.tab("Preparation").click("Analyse them as they are")
    assert f"{np.count_nonzero(values.std(axis=0))} features · standardised" in visitor.text()
    assert "centred log-ratios · centred only" in visitor.press("Parts of a whole").text()


@pytest.mark.parametrize(
    "settings",
    [
        'roles=[["cultivar","feature"]]&rotation=varimax&where=["alcohol>12"]',
        "normalise=total&log=true&log_kind=counts&most_variable=6&scale=center",
    ],
)
def test_every_check_and_step_is_drawn_or_says_why_not(visit, settings):
    visitor = visit(f"/validate?dataset=wine&{settings}")
    seen = {name: visitor.tab(name).text() for name in VALIDATE}
    assert "agrees with" in seen["Cross-check"] and "Rebuilt from" in seen["Reconstruction"]
    visitor.go("Step by step")
    seen = {name: visitor.tab(name).text() for name in STEPS}
    assert ("then rotate" in seen["5 Project"]) == ("rotation" in settings)
