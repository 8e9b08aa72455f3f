import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.components.rotation import rotated
from pca_workbench.analysis.data.column_matching import read_alike
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from pca_workbench.reading import ReadOptions, read_table

WINE = load_wine(as_frame=True).data


def table_of(frame):
    return read_table(frame.to_csv(index=False).encode())


def fitted(frame=WINE, **settings):
    return analyze(table_of(frame), Settings(**{"components": 3} | settings))


def projected(frame, **settings):
    return project(reference(fitted(**settings)), table_of(frame))


def codes(projection):
    return {note.code: note.text for note in projection.notes}


def test_a_spoiled_wine_is_flagged_and_magnesium_is_blamed():
    row = WINE.head(1).assign(magnesium=lambda frame: frame.magnesium * 10)
    found = projected(row)
    assert found.t2[0] == pytest.approx(377.84, abs=0.005)
    assert found.q[0] == pytest.approx(5791.0, abs=0.05)
    assert "87% of its Q comes from magnesium" in found.verdict


def test_scores_and_distances_match_scikit_learn():
    old, new = WINE.iloc[::2], WINE.iloc[1::2]
    scaler = StandardScaler().fit(old)
    pca = PCA(3).fit(scaler.transform(old))
    scores = pca.transform(scaler.transform(new))
    residuals = scaler.transform(new) - pca.inverse_transform(scores)
    found = project(reference(fitted(old)), table_of(new))
    np.testing.assert_allclose(found.scores, scores, atol=1e-10)
    np.testing.assert_allclose(found.t2, (scores**2 / pca.explained_variance_).sum(axis=1))
    np.testing.assert_allclose(found.q, (residuals**2).sum(axis=1))
    limit = 3 * (89**2 - 1) / (89 * 86) * stats.f.ppf(0.99, 3, 86)
    assert found.reference.limits.t2_99 == pytest.approx(limit)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"log": True, "snv": True, "scale": "pareto"},
        {"convention": "spss", "flipped": (1,), "rotation": "promax", "missing": "median"},
        {"convention": "prcomp", "excluded": (0, 5), "rotation": "varimax", "missing": "drop"},
    ],
)
def test_the_fitted_file_gets_its_fitted_scores(settings):
    gappy = WINE.mask(np.random.default_rng(0).random(WINE.shape) < 0.03)
    result = fitted(gappy, **settings)
    found, rows = project(reference(result), result.fit.table), result.fit.rows
    np.testing.assert_allclose(found.scores[rows], result.scores(result.kept), atol=1e-10)
    if turned := rotated(result):
        np.testing.assert_allclose(found.rotated_scores[rows], turned.scores, atol=1e-10)


def test_columns_match_in_any_order_and_case_and_extras_are_named():
    shuffled = WINE[WINE.columns[::-1]].rename(columns=str.upper).assign(price=3.5)
    found = projected(shuffled)
    np.testing.assert_allclose(found.scores, projected(WINE).scores, atol=1e-12)
    assert "price" in codes(found)["extra-columns"]


def test_names_that_differ_only_in_case_keep_apart():
    frame = WINE.iloc[:, :3].set_axis(["a", "A", "b"], axis=1)
    result = fitted(frame)
    found = project(reference(result), table_of(frame[["b", "A", "a"]]))
    np.testing.assert_allclose(found.scores, result.scores(result.kept), atol=1e-12)


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (WINE.drop(columns=["hue", "ash"]), "lacks 2 columns .* ash and hue"),
        (WINE.add_prefix("x"), "none of the analysis's features"),
        (WINE.drop(columns="hue").assign(Hue=1, HUE=2), "Hue and HUE all match hue"),
        (WINE.assign(hue="dark"), "hue should hold numbers"),
        (WINE.assign(hue=1e200), "hue holds a number too large"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_by_name(frame, words):
    with pytest.raises(Refusal, match=words):
        projected(frame)


def test_gaps_are_filled_from_the_model_and_not_from_the_batch():
    gappy = WINE.assign(flavanoids=np.nan)
    whole, alone = projected(gappy), projected(gappy.head(3))
    np.testing.assert_allclose(alone.scores, whole.scores[:3], atol=1e-12)
    by_mean, truth = projected(gappy, missing="mean"), projected(WINE).scores
    assert np.abs(whole.scores - truth).mean() < 0.6 * np.abs(by_mean.scores - truth).mean()
    assert "178 gaps" in codes(whole)["filled-gaps"]


def test_a_row_without_measurements_is_marked_and_not_invented():
    frame = WINE.head(6).assign(name=list("abcdef"))
    frame.loc[2, WINE.columns] = np.nan
    found = projected(frame)
    assert found.rows.tolist() == [0, 1, 3, 4, 5]
    assert found.labels(np.array([2])) == ["d"]
    assert "empty-rows" in codes(found)


def test_a_value_without_a_logarithm_is_a_gap_with_a_warning():
    found = projected(WINE.head(4).assign(ash=[2.4, -1, 2.1, 2.2]), log=True)
    assert np.isfinite(found.scores).all()
    assert "ash" in codes(found)["no-logarithm"]


def test_a_batch_is_read_in_whichever_way_shows_the_features(tmp_path):
    spectra = WINE.set_axis([f"{400 + 2 * i}.0" for i in range(13)], axis=1)
    result, path = fitted(spectra.assign(id=[f"s{i}" for i in range(178)])), tmp_path / "new.csv"
    batch = spectra.head(3).rename(columns=lambda name: name[:-2])
    for text in (batch.to_csv(index=False), batch.set_axis(list("abc")).T.to_csv()):
        path.write_text(text)
        found = project(reference(result), read_alike(path, result.fit.features, ReadOptions()))
        np.testing.assert_allclose(found.scores, result.scores(result.kept)[:3], atol=1e-10)


def test_ordinary_new_rows_rarely_pass_the_limits():
    random = np.random.default_rng(1)
    values = random.normal(size=(3100, 3)) @ random.normal(size=(3, 40))
    frame = pd.DataFrame(values + random.normal(size=values.shape)).add_prefix("v")
    found = project(reference(fitted(frame[:100])), table_of(frame[100:]))
    assert 0.003 < len(found.ranked) / 3000 < 0.05
