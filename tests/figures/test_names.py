from itertools import combinations

import numpy as np
import pytest

from pca_workbench.figures import theme
from pca_workbench.figures.names import Sheet, add_names, text_size

SIZE = (480, 340)


def written(points, names, **options):
    figure, sheet = theme.canvas(), Sheet(np.vstack([points, [[-3, -3], [3, 3]]]), SIZE)
    sheet.avoid(points)
    add_names(figure, sheet, points, names, **options)
    return figure.layout.annotations, sheet


def box(note, sheet, growth=1):
    """In pixels, from the annotation alone, on a chart `growth` times as large as planned."""
    anchor = np.array([note.ax, note.ay] if note.showarrow else [note.x, note.y])
    at = growth * sheet.pixels(anchor) + [note.xshift or 0, note.yshift or 0]
    size = np.array(text_size(note.text, note.font.size))
    back = {"left": 0, "bottom": 0, "center": 0.5, "middle": 0.5, "right": 1, "top": 1}
    low = at - size * [back[note.xanchor], back[note.yanchor]]
    return low, low + size


def overlaps(boxes):
    pairs = combinations(boxes, 2)
    return sum((a[0] < b[1] - 1).all() and (b[0] < a[1] - 1).all() for a, b in pairs)


@pytest.mark.parametrize("seed", range(3))
def test_sixty_names_all_fit_and_none_covers_another(seed):
    points = np.random.default_rng(seed).normal(size=(60, 2)).clip(-3, 3)
    notes, sheet = written(points, [f"Country {index}" for index in range(60)])
    assert len(notes) == 60
    assert [overlaps([box(n, sheet, growth) for n in notes]) for growth in (1, 1.7)] == [0, 0]
    corners = np.array([box(note, sheet) for note in notes])
    assert corners.min() >= -1e-6
    assert (corners <= np.array(SIZE) + 1e-6).all()


def test_names_at_one_spot_spread_out_on_leaders():
    notes, sheet = written(np.full((12, 2), 2.9), [f"feature {index}" for index in range(12)])
    assert len(notes) == 12
    assert overlaps([box(note, sheet) for note in notes]) == 0
    assert sum(note.showarrow for note in notes) >= 8


def test_in_a_crowd_only_names_that_cover_no_point_are_written():
    points = np.random.default_rng(0).normal(size=(2_000, 2)).clip(-3, 3)
    notes, sheet = written(points, [f"id {index}" for index in range(2_000)], insist=False, most=25)
    assert len(notes) == 25
    pixels = sheet.pixels(points)
    for low, high in (box(note, sheet) for note in notes):
        assert not ((pixels > low) & (pixels < high)).all(axis=1).any()


def test_long_names_keep_what_tells_them_apart():
    ends = [f"Percentage of the population aged {ages}" for ages in ("0-14", "15-64")]
    assert [note.text[-3:] for note in written(np.eye(2), ends)[0]] == ["-14", "-64"]
    middles = [f"Concentration of {metal} in soil (mg/kg)" for metal in ("lead", "zinc")]
    assert [note.text[:5] for note in written(np.eye(2), middles)[0]] == ["…lead", "…zinc"]


def test_a_name_at_the_edge_lies_inward_and_a_chinese_one_is_cut_sooner():
    (note,), _ = written(np.array([[2.9, 0]]), ["医院" * 10])
    assert (note.xanchor, len(note.text)) == ("right", 13)


def test_a_name_keeps_clear_of_a_point_that_is_not_its_own():
    points = np.array([[0, 0], [0.55, -0.27]])
    figure, sheet = theme.canvas(), Sheet(np.array([[-3, -3], [3, 3]]), SIZE)
    sheet.avoid(points)
    add_names(figure, sheet, points[:1], ["Minnesota"])
    assert figure.layout.annotations[0].xanchor == "right"
