"""Real data that resembles something which reading sets aside."""

import numpy as np

from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.reading import ReadOptions, read_table


def read(lines, **options):
    return read_table("\n".join(lines).encode(), ReadOptions(**options))


def test_a_row_of_sparse_counts_is_no_total():
    others = ["3,1,2,0,4", "4,1,3,0,2", "5,0,1,3,3", "2,0,4,0,5", "4,0,2,0,2"]
    assert not read(["a,b,c,d,e", "0,2,0,3,0", *others]).set_aside
    assert not read(["a,b,c,d,e", *others, "0,2,0,3,0"]).set_aside


def test_a_sorted_measurement_is_no_counter():
    ages = [*range(21, 34), 40, 65]
    table = read(["weight,age", *(f"{60 + age % 7}.5,{age}" for age in ages)])
    assert suggested_roles(table)["age"].role == "feature"


def test_samples_named_like_descriptions_are_transposed_too():
    counts = np.random.default_rng(0).poisson(50, (30, 5))
    rows = [f"g{index}," + ",".join(map(str, row)) for index, row in enumerate(counts)]
    assert read(["gene,4C,RT,37C,50C,End", *rows], transpose=True).n_rows == 5


def test_known_answers_vouch_for_the_rest_of_their_scale():
    scale = ["1 - Very poor", "2 - Poor", "3 - So so", "4 - Good", "5 - Superb"]
    arms = ["1 - Control", "2 - Treated"]
    rows = [f"{scale[i % 5]},{scale[i * 2 % 5]},{arms[i % 2]}" for i in range(20)]
    table = read(["food,staff,arm", *rows])
    assert table.number("food").tolist() == [1, 2, 3, 4, 5] * 4
    assert "arm" in table.text
