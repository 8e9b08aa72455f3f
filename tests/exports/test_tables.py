import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.exports import tables
from pca_workbench.exports.csv_file import CsvStyle, csv_bytes, write_csv
from tests.exports.cases import analysed, measurements, mixed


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
    frame.loc[::3, "v1"] = "broken"
    exported = tables.scores_frame(analysed(tmp_path, frame)[0])["v1"]
    assert (exported == "broken").tolist() == (frame["v1"] == "broken").tolist()


def test_blocks_of_rows_make_the_same_file_as_one_frame(tmp_path):
    choices = {"segments": 3, "rank": "weights", "rotation": "varimax", "components": 3}
    selections = (("Odd", (1, 3, 41)), ("PC1", (2,)))
    result, _ = analysed(
        tmp_path, measurements(), excluded=tuple(range(9, 25)), selections=selections, **choices
    )
    for blocks in (tables.scores_blocks, tables.reconstructed_blocks):
        stream = io.BytesIO()
        write_csv(blocks(result, 7), stream)
        pieced = pd.read_csv(io.BytesIO(stream.getvalue()))
        whole = pd.read_csv(io.BytesIO(csv_bytes(next(blocks(result, None)))))
        pd.testing.assert_frame_equal(pieced, whole)
    scores = tables.scores_frame(result)
    assert np.flatnonzero(scores["Odd"] == "yes").tolist() == [1, 3, 41]
    assert scores["PC1 (selection)"][2] == "yes"
    assert scores["Rank"][scores["Index"].idxmax()] == 1
    assert (scores["Segment"].nunique(), scores["Segment"].isna().sum()) == (3, 16)


def test_categories_are_rebuilt_as_their_values(tmp_path):
    frame = mixed()
    result, _ = analysed(tmp_path, frame, roles=(("plan", "feature"),), components=9)
    assert tables.reconstructed_frame(result)["plan"].tolist() == frame["plan"].tolist()
    loadings = tables.loadings_frame(result).set_index("Feature")
    scores = tables.scores_frame(result)
    between = scores.groupby("plan")["PC1"].transform("mean").var() / scores["PC1"].var()
    share = loadings.loc["plan = a", "PC1 share explained by the variable"]
    assert share == pytest.approx(between)


def test_with_decimal_commas_only_numbers_change():
    frame = pd.DataFrame({"x.1": [1.5, -2e-9], "worded": ["1.25", "n.d."], "code": ["1.10", "a"]})
    text = csv_bytes(frame, CsvStyle(True, frozenset({"worded"}))).decode("utf-8-sig")
    assert text == '"x.1";"worded";"code"\n1,5;"1,25";"1.10"\n-2e-9;"n.d.";"a"\n'


def test_a_block_may_hold_no_row_that_was_used(tmp_path):
    choices = {"roles": (("plan", "feature"),), "excluded": tuple(range(10, 40)), "segments": 2}
    result, _ = analysed(tmp_path, mixed(), **choices)
    scores = pd.concat(tables.scores_blocks(result, 10))["PC1"].dropna()
    np.testing.assert_allclose(scores, result.scores([0])[:, 0], atol=1e-12)
    assert pd.concat(tables.reconstructed_blocks(result, 10))["plan"].isna().sum() == 30


def test_a_negative_number_beside_a_word_stays_a_number_under_decimal_commas():
    frame = pd.DataFrame({"level": ["-0.5", "n.d."], "size": [-1.5, np.nan]})
    written = csv_bytes(frame, CsvStyle(True, frozenset({"level"}))).decode("utf-8-sig")
    assert written == '"level";"size"\n"-0,5";-1,5\n"n.d.";\n'


@pytest.mark.parametrize("shape", [(3, 250_000), (9_000, 60)])
def test_a_table_of_many_pieces_is_written_whole_and_in_order(shape):
    numbers = np.random.default_rng(0).integers(-999, 999, shape) / 8
    frame = pd.DataFrame(numbers)
    frame.insert(20, "name", [f'say "{row}",\nagain' for row in range(len(frame))])
    header, *rows = csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig")))
    assert header == list(map(str, frame.columns))
    assert [row.pop(20) for row in rows] == frame["name"].tolist()
    np.testing.assert_array_equal(np.array(rows, dtype=float), numbers)
