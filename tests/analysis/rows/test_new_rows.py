import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.data.column_matching import read_alike
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.new_rows import added_columns, project, reference
from pca_workbench.analysis.rows.reading_alike import read_new_rows
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File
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
    assert found.outliers.t2[0] == pytest.approx(377.84, abs=0.005)
    assert found.outliers.q[0] == pytest.approx(5791.0, abs=0.05)
    assert "its magnesium is 1,270, where its other values suggest about 1" in found.verdict


def test_scores_and_distances_match_scikit_learn():
    old, new = WINE.iloc[::2], WINE.iloc[1::2]
    scaler = StandardScaler().fit(old)
    pca = PCA(3).fit(scaler.transform(old))
    scores = pca.transform(scaler.transform(new))
    residuals = scaler.transform(new) - pca.inverse_transform(scores)
    found = project(reference(fitted(old, limits="classical")), table_of(new))
    np.testing.assert_allclose(found.scores, scores, atol=1e-10)
    np.testing.assert_allclose(found.outliers.t2, (scores**2 / pca.explained_variance_).sum(axis=1))
    np.testing.assert_allclose(found.outliers.q, (residuals**2).sum(axis=1))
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
    np.testing.assert_allclose(found.scores[rows], result.unrotated.scores(result.kept), atol=1e-10)
    shown = found.shown_scores(list(result.kept))[rows]
    np.testing.assert_allclose(shown, result.scores(result.kept), atol=1e-10)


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
    ],
)
def test_a_file_that_does_not_fit_is_refused_by_name(frame, words):
    with pytest.raises(Refusal, match=words):
        projected(frame)


@pytest.mark.parametrize("huge", [1e300, -1.7e308])
@pytest.mark.parametrize(
    "settings", [{}, {"scale": "pareto"}, {"snv": True}, {"limits": "classical"}, {"segments": 3}]
)
def test_a_number_too_large_to_square_marks_its_row_and_no_other(huge, settings):
    slipped = WINE.copy()
    slipped.loc[4, "hue"] = huge
    found, clean = projected(slipped, **settings), projected(WINE, **settings)
    assert set(found.outliers.ranked) == {4, *clean.outliers.ranked}
    np.testing.assert_allclose(np.delete(found.scores, 4, 0), np.delete(clean.scores, 4, 0))
    assert np.isfinite(found.outliers.excess).all()
    assert added_columns(found)["Main cause"][4] == "hue"
    assert f"its hue is {huge:.4g}" in found.verdict
    assert "in Row 5" in next(note.text for note in found.notes if note.code == "too-large")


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
    assert found.inspection.labels(np.array([2])) == ["d"]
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
    found = project(reference(fitted(frame[:100], limits="classical")), table_of(frame[100:]))
    assert 0.003 < len(found.outliers.ranked) / 3000 < 0.05


def test_rotated_components_keep_their_names_beside_the_principal_ones():
    settings = {"rotation": "varimax", "rotated_names": ("Body",), "names": ("First",)}
    result = fitted(**settings)
    added = added_columns(project(reference(result), result.fit.table))
    np.testing.assert_allclose(added["RC1 Body (varimax)"], result.scores([0])[:, 0], atol=1e-10)
    np.testing.assert_allclose(added["PC1 First"], result.unrotated.scores([0])[:, 0], atol=1e-10)
    assert reference(result).axis_title(0) == result.axis_title(0)


def test_a_batch_with_an_unreadable_cell_is_not_all_within_the_limits():
    batch = WINE.head(8).astype({"hue": object}).assign(lot=[f"lot {c}" for c in "abcdefgh"])
    assert "All 8 new rows are within" in projected(batch).verdict
    batch.loc[3, "hue"] = "#VALUE!"
    found = projected(batch)
    assert "within the limits" not in found.verdict
    assert "lot d could not be checked in full" in found.verdict
    assert "lot d (hue)" in codes(found)["filled-gaps"]


def test_a_point_that_meant_thousands_still_does_in_a_few_new_rows(tmp_path):
    rng = np.random.default_rng(0)
    values = rng.integers(1_001, 999_999, (30, 3))
    values[-1] += 1_000_000
    lines = ["a\tb\tc", *("\t".join(f"{v:,}".replace(",", ".") for v in row) for row in values)]
    (tmp_path / "new.tsv").write_text("\n".join(lines[:4]))
    result = analyze(read_table("\n".join(lines).encode()), Settings())
    saved = reference(result)
    table = read_new_rows(File("new.tsv", tmp_path / "new.tsv"), saved, saved.settings.reading)
    np.testing.assert_allclose(project(saved, table).scores, result.scores(result.kept)[:3])


def test_categories_match_by_text_and_an_unseen_value_is_named():
    frame = WINE.assign(cellar=np.where(WINE.hue > 1, "north", "south"))
    result = fitted(frame, roles=(("cellar", "feature"),))
    batch = frame.tail(4).assign(cellar=["south", "SOUTH", "south", "attic"])
    found = project(reference(result), table_of(batch))
    np.testing.assert_allclose(found.scores[:3], result.scores(result.kept)[-4:-1], atol=1e-10)
    assert "attic" in codes(found)["unseen-values"]
    assert "Row 4 could not be checked in full" in found.verdict


def test_new_rows_are_not_filtered():
    result = fitted(where=("hue>1",))
    found = project(reference(result), result.fit.table)
    assert len(found.rows) == 178 > result.fit.n_rows
    np.testing.assert_allclose(found.scores[result.fit.rows], result.scores(result.kept), atol=1e-9)


def test_a_wide_tables_own_rows_are_as_ordinary_when_they_come_again():
    values = np.random.default_rng(0).normal(size=(30, 300))
    result = analyze(table_of(pd.DataFrame(values).add_prefix("v")), Settings())
    assert "All 30 new rows are within" in project(reference(result), result.fit.table).verdict
