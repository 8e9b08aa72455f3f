from itertools import combinations

import numpy as np
import pytest

from pca_workbench.figures import theme
from pca_workbench.figures.arrows import LINE_HEIGHT, add_names


def heights(tips, names):
    figure = theme.canvas()
    add_names(figure, np.array(tips), names, reach=1)
    return np.array([note.y for note in figure.layout.annotations])


@pytest.mark.parametrize("centre", [-0.95, 0, 0.95])
def test_crowded_names_part_in_order_within_the_frame(centre):
    tips = np.random.default_rng(0).normal([0.5, centre], 0.01, size=(15, 2))
    placed = heights(tips, [f"feature {i}" for i in range(15)])
    assert all(abs(a - b) > 0.99 * LINE_HEIGHT for a, b in combinations(placed, 2))
    assert (np.argsort(placed) == np.argsort(tips[:, 1])).all()
    assert np.abs(placed).max() <= 1


def test_names_with_room_stay_at_their_points():
    assert heights([[0.1, 0.3], [0.8, 0.3], [-0.1, 0.3]], ["a", "b", "c"]) == pytest.approx(0.3)


def test_long_names_keep_the_ends_that_tell_them_apart():
    figure = theme.canvas()
    names = [f"Percentage of the population aged {ages}" for ages in ("0-14", "15-64")]
    add_names(figure, np.eye(2), names, reach=1)
    assert [note.text[-3:] for note in figure.layout.annotations] == ["-14", "-64"]


def test_names_that_differ_in_the_middle_stay_apart():
    figure = theme.canvas()
    names = [f"Concentration of {metal} in soil (mg/kg)" for metal in ("lead", "zinc")]
    add_names(figure, np.eye(2), names, reach=1)
    assert [note.text[:5] for note in figure.layout.annotations] == ["…lead", "…zinc"]


def test_a_points_name_lies_inward_and_a_chinese_one_is_cut_sooner():
    figure = theme.canvas()
    add_names(figure, np.array([[0.9, 0]]), ["医院" * 10], reach=1, of_points=True)
    (note,) = figure.layout.annotations
    assert (note.xanchor, len(note.text)) == ("right", 13)
