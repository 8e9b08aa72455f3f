import io

import numpy as np
import openpyxl
import pandas as pd

from pca_workbench.exports import workbook
from tests.exports.cases import analysed, hostile, measurements


def opened(result, name="data.csv"):
    return openpyxl.load_workbook(io.BytesIO(workbook.workbook_bytes(result, name)))


def words(sheet):
    return " ".join(str(cell) for row in sheet.values for cell in row)


def test_it_holds_the_tables_and_the_settings(tmp_path):
    frame = measurements().astype({"v2": object})
    frame.loc[5, "v2"] = "broken"
    result, _ = analysed(tmp_path, frame, excluded=(1,), names=("Size",), convention="prcomp")
    book = opened(result)
    assert book.sheetnames == [
        *("Summary", "Scores", "Loadings", "Variance", "Reconstructed", "Columns", "Settings")
    ]
    header, *rows = book["Scores"].values
    scores = pd.DataFrame(rows, columns=header)
    assert scores["v2"].tolist() == frame["v2"].tolist()
    np.testing.assert_allclose(scores["PC1 Size"].dropna(), result.scores([0])[:, 0])
    assert scores["Left out"][1] == "excluded by the analyst"
    assert dict(book["Settings"].values)["Convention"] == "R prcomp"
    assert "broken" in words(book["Summary"])


def test_text_stays_text_and_negative_numbers_stay_numbers(tmp_path):
    result, _ = analysed(tmp_path, hostile(), names=("=2+2",))
    book = opened(result, "=3+3.csv")
    every = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in every} <= {"s", "n"}
    assert not any(cell.hyperlink for cell in every)
    header, *rows = book["Scores"].values
    assert header[: len(result.fit.table.columns)] == result.fit.table.columns
    assert {"=1+1", "<r>&</r>", "产量"} <= {row[0] for row in rows}
    assert min(row[2] for row in rows) < 0


def test_past_excels_columns_it_says_so_and_keeps_the_scores(tmp_path):
    result, _ = analysed(tmp_path, measurements(4, 16_500), components=1)
    book = openpyxl.load_workbook(io.BytesIO(workbook.workbook_bytes(result, "")), read_only=True)
    header, *rows = book["Scores"].values
    assert (header[0], header[-1], len(rows)) == ("name", "PC1", 4)
    assert "Excel's limit of 16,384 columns" in words(book["Summary"])
    assert "reconstructed.csv" in words(book["Reconstructed"])


def test_past_excels_rows_it_points_to_csv(tmp_path):
    lines = [f"{a:.2f},{b:.2f}\n" for a, b in np.random.default_rng(0).normal(size=(1024, 2))]
    result, _ = analysed(tmp_path, ("a,b\n" + "".join(lines) * 1024).encode())
    pointer = words(opened(result)["Scores"])
    assert "Excel's limit of 1,048,576 rows" in pointer
    assert "scores.csv" in pointer


def test_a_large_table_keeps_every_row_and_fewer_columns(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_CELLS", 300)
    monkeypatch.setattr(workbook, "MOST_NARROWED_CELLS", 360)
    book = opened(analysed(tmp_path, measurements(), components=6)[0])
    header, *rows = book["Scores"].values
    assert (header, len(rows)) == (("name", "site", "PC1", "PC2", "PC3", "PC4"), 60)
    assert "the first 4 of 6 components" in words(book["Summary"])


def test_segments_and_the_ranking_have_their_sheets(tmp_path):
    choices = {"segments": 3, "rank": "weights", "where": ("site!=east",)}
    book = opened(analysed(tmp_path, measurements(), **choices)[0])
    header, *rows = book["Scores"].values
    scores = pd.DataFrame(rows, columns=header)
    sizes = {name: size for name, size, *_ in list(book["Segments"].values)[1:]}
    assert sizes == scores["Segment"].value_counts().to_dict()
    assert list(book["Ranking"].values)[1][1] == scores.set_index("Rank")["name"][1]
    assert {"Profiles", "Weights"} <= set(book.sheetnames)
    assert dict(book["Settings"].values)["Filter"] == "site not east"
