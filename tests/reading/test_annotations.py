import numpy as np
import pytest

from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.notes import Refusal
from pca_workbench.reading import Limits, ReadOptions, join_annotations, read_table
from tests.reading.files import codes, csv, note, rows, values, xlsx

TABLE = read_table(csv(rows(6)))


def test_annotations_follow_their_ids_not_their_order():
    cells = [
        ["site", "sample", "age"],
        *([f"at{i % 2}", f"s{i}", 20 + i] for i in range(5, -1, -1)),
    ]
    for file in (csv(cells), xlsx({"about": [["Notes"]], "samples": cells})):
        joined = join_annotations(TABLE, file)
        assert joined.columns == (*TABLE.columns, "site", "age")
        assert joined.annotations == {"site", "age"}
        assert list(joined.text["site"].cells()) == ["at0", "at1"] * 3
        np.testing.assert_array_equal(joined.numbers, np.c_[values(6), 20:26])
        assert joined.numbers.flags.f_contiguous
        assert set(codes(joined)) - {"other-sheets"} == {"joined"}


def test_unmatched_and_repeated_ids_are_named():
    file = b"id,kind\ns0,a\ns1,b\ns1,c\ns2,a\ns3,b\ns9,d\n"
    joined = join_annotations(TABLE, file)
    assert list(joined.text["kind_2"].cells()) == ["a", "b", "a", "b", None, None]
    assert list(joined.text["kind_2"].levels) == ["a", "b"]
    for code, ids in {
        "unmatched-ids": "s4 and s5",
        "unused-ids": "s9",
        "repeated-ids": "s1",
    }.items():
        assert note(joined, code).warning
        assert ids in note(joined, code).text


def test_numeric_ids_match_padded_ones():
    table = read_table(b"id,x,y\n7,1.5,2\n12,2.5,7\n30,0.5,1\n")
    joined = join_annotations(table, b"code,group\n030,c\n007,a\n012,b\n")
    assert list(joined.text["group"].cells()) == ["a", "b", "c"]


def test_numbers_that_meet_by_chance_are_no_ids():
    table = read_table(b"name,score,x\na,1,0.5\nb,2,0.7\nc,2,0.1\nd,1,0.2\n")
    with pytest.raises(Refusal, match="matches"):
        join_annotations(table, b"who,rank\np,1\nq,2\nr,3\n")


def test_the_annotations_are_held_to_the_same_limits_as_the_data(tmp_path):
    data, about = (File(name, tmp_path / name) for name in ("data.csv", "about.csv"))
    data.path.write_bytes(csv(rows(6)))
    about.path.write_bytes(csv([["id", "site"], *([f"s{i}", "north"] for i in range(100))]))
    with pytest.raises(Refusal, match="limit of 100 cells"):
        Source(data, about).table(Settings(), Limits(max_cells=100))


def test_ids_match_in_any_letter_case_unless_capitals_tell_them_apart():
    file = csv([["id", "site"], *([f"S{i}", f"at{i}"] for i in range(6))])
    joined = join_annotations(TABLE, file)
    assert list(joined.text["site"].cells()) == [f"at{i}" for i in range(6)]
    exactly = note(joined, "any-case-ids").fix.changes["annotation_reading"]
    with pytest.raises(Refusal, match="matches"):
        join_annotations(TABLE, file, options=exactly)
    twins = read_table(b"id,x,y\naa,1.5,2\nAA,2.5,7\nbb,0.5,1\n")
    joined = join_annotations(twins, b"id,site\nAA,up\naa,down\nbb,mid\n")
    assert list(joined.text["site"].cells()) == ["down", "up", "mid"]


def test_two_columns_keep_their_first_rows():
    doses = ["vehicle", "vehicle", "10 mg", "10 mg", "100 mg", "100 mg"]
    file = csv([["sample", "dose"], *([f"s{i}", dose] for i, dose in enumerate(doses))])
    assert list(join_annotations(TABLE, file).text["dose"].cells()) == doses


def test_annotations_have_reading_options_of_their_own(tmp_path):
    data, about = (File(name, tmp_path / name) for name in ("data.csv", "about.xlsx"))
    data.path.write_bytes(csv(rows(6)))
    ids = [f"s{i}" for i in range(6)]
    sheets = {
        "sites": [["id", "site"], *([name, "north"] for name in ids)],
        "turned": [["id", *ids], ["age", *range(20, 26)]],
    }
    about.path.write_bytes(xlsx(sheets))
    source = Source(data, about)
    first = source.table(Settings())
    assert first.annotations == {"site"}
    other = Settings().changed(**note(first, "other-sheets").fix.changes)
    assert (other.reading.sheet, other.annotation_reading.sheet) == (None, "turned")
    turned = Settings(annotation_reading=ReadOptions(sheet="turned", transpose=True))
    assert source.table(turned).number("age").tolist() == list(range(20, 26))
