import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.exports import tables
from pca_workbench.exports.csv_file import csv_bytes
from tests.exports.cases import analysed, measurements


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "@x", "+A1", "-2+3", "\t=1", " =1", "\r=1", "＝1"])
@pytest.mark.parametrize("dtype", ["str", "category", object])
def test_text_never_becomes_a_formula(text, dtype):
    frame = pd.DataFrame({text: pd.Series([text], dtype=dtype)})
    assert cells(frame) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_and_harmless_text_are_unchanged():
    frame = pd.DataFrame(
        {"x": [-1.5, 0.1 + 0.2], "id": [12345678901234.0, np.nan], "t": ["-3.5", '产 "a",\nb']}
    )
    assert csv_bytes(frame).startswith(b"\xef\xbb\xbf")
    assert cells(frame)[1:] == [
        ["-1.5", "12345678901234", "-3.5"],
        ["0.30000000000000004", "", '产 "a",\nb'],
    ]


def test_scores_stand_beside_every_row_and_left_out_rows_are_marked(tmp_path):
    frame = measurements()
    frame.loc[7, "v1"] = np.nan
    result, _ = analysed(tmp_path, frame, excluded=(2,), missing="drop", components=2)
    scores = tables.scores_frame(result)
    assert list(scores.columns) == [*frame.columns, "PC1", "PC2", "Left out"]
    pd.testing.assert_frame_equal(scores[frame.columns], frame)
    assert scores["Left out"].dropna().to_dict() == {2: "excluded by the analyst", 7: "has gaps"}
    used = frame.drop(index=[2, 7]).filter(like="v")
    expected = PCA(2).fit_transform(StandardScaler().fit_transform(used))
    np.testing.assert_allclose(scores[["PC1", "PC2"]].dropna(), expected, atol=1e-10)


def test_a_users_column_named_like_ours_is_kept(tmp_path):
    frame = measurements().rename(columns={"v0": "PC1", "v1": "PC1 (original)"})
    result, _ = analysed(tmp_path, frame)
    scores = tables.scores_frame(result)
    np.testing.assert_array_equal(scores["PC1 (original) (original)"], frame["PC1"])
    np.testing.assert_array_equal(scores["PC1"], result.scores([0])[:, 0])


def test_a_word_among_numbers_is_exported_as_it_was(tmp_path):
    frame = measurements().astype({"v2": object})
    frame.loc[5, "v2"] = "broken"
    result, _ = analysed(tmp_path, frame)
    column = tables.rows_frame(result.fit.table, np.array([5, 1]))["v2"]
    assert column.tolist() == ["broken", str(frame.loc[1, "v2"])]


def test_names_flips_rotation_and_convention_show(tmp_path):
    frame = measurements()
    choices = {"names": ("Size",), "flipped": (0,), "rotation": "varimax", "convention": "spss"}
    result, _ = analysed(tmp_path, frame, components=2, **choices)
    scores, loadings = tables.scores_frame(result), tables.loadings_frame(result)
    pca = PCA(2).fit(StandardScaler().fit_transform(frame.filter(like="v")))
    np.testing.assert_allclose(loadings["PC1 Size weight"], -pca.components_[0])
    assert scores["PC1 Size"].std() == pytest.approx(1)
    for ours, column in (("PC1 Size", "correlation"), ("RC2 (varimax)", "loading")):
        correlations = frame.filter(like="v").corrwith(scores[ours])
        np.testing.assert_allclose(loadings[f"{ours} {column}"], correlations)
    variance = tables.variance_frame(result)
    assert variance["Component"][0] == "PC1 Size"
    assert variance["Eigenvalue"].sum() == pytest.approx(6)


def test_all_components_reconstruct_the_data_in_its_own_units(tmp_path):
    frame = measurements()
    result, _ = analysed(tmp_path, frame, components=6, log=True, excluded=(0,))
    rebuilt = tables.reconstructed_frame(result)
    np.testing.assert_allclose(rebuilt.filter(like="v")[1:], frame.filter(like="v")[1:])
    assert rebuilt["Left out"][0] == "excluded by the analyst"


def test_new_rows_carry_their_columns_and_name_the_cause(tmp_path):
    result, _ = analysed(tmp_path, measurements(), components=3)
    batch = measurements(8, seed=1).assign(Q="mine")
    batch.loc[4, "v5"] += 60
    table = analysed(tmp_path, batch)[0].fit.table
    frame = tables.projection_frame(project(reference(result), table))
    assert frame["Q (original)"].eq("mine").all()
    assert frame["Main cause"][4] == "v5"
    assert frame["Q"].idxmax() == 4
    assert frame["Past 99% limit"].eq("no").sum() >= 6


def test_every_word_among_numbers_is_exported(tmp_path):
    frame = measurements(4000, 3).astype({"v1": object})
    frame.loc[::3, "v1"] = "<LOD"
    exported = tables.scores_frame(analysed(tmp_path, frame)[0])["v1"]
    assert (exported == "<LOD").tolist() == (frame["v1"] == "<LOD").tolist()
