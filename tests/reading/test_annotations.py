import numpy as np
import pytest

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
        assert codes(joined) == ["joined"]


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
        Source(data, about).read(ReadOptions(), Limits(max_cells=100))
