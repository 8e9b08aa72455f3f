import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.reference.wine import from_r


def drawn(visitor, chart, name):
    return next(trace for trace in visitor.chart(chart)["traces"] if trace["name"] == name)


def test_a_rule_is_adopted_in_one_click(visit):
    visitor = visit("/variance")
    assert drawn(visitor, "cumulative", "cumulative")["y"][5] == pytest.approx(0.8510, abs=5e-5)
    assert drawn(visitor, "cumulative", "chosen")["x"] == [6]
    bars, noise = (
        np.array(drawn(visitor, "scree", name)["y"]) for name in ("scree", "Random noise")
    )
    assert np.count_nonzero(bars > noise) == 3

    visitor.tab("Compare the rules").page.locator(".st-key-use-parallel button").click()
    assert drawn(visitor.settle(), "cumulative", "chosen")["x"] == [3]
    visitor.page.get_by_role("slider").press("End")
    assert drawn(visitor.settle(), "cumulative", "chosen")["x"] == [13]
    assert "PC1, PC2 and PC3 would come out" in visitor.tab("How stable is each?").text()
    assert "0.779" in visitor.tab("Does PCA suit this data?").text()


def test_loadings_are_drawn_as_r_gives_them(visit):
    visitor = visit("/loadings?dataset=wine&components=3")
    weights = np.abs(from_r("conventions", "standard", "prcomp", "loadings"))
    assert_allclose(np.abs(drawn(visitor, "bars", "loadings")["x"]), -np.sort(-weights[:, 0]))

    arrows = drawn(visitor.tab("Correlation circle"), "circle", "variables")
    correlations = np.abs(from_r("conventions", "standard", "spss", "loadings"))
    assert_allclose(np.sort(np.abs(arrows["y"][1::3])), np.sort(correlations[:, 1]))

    visitor.tab("Heat map").choose("Rotation", "Varimax")
    cells = np.sort(drawn(visitor, "heat", "loadings")["z"], axis=0)
    assert_allclose(cells, np.sort(from_r("varimax", "loadings"), axis=0), atol=1e-6)
    assert "3 components rotated by varimax" in visitor.text()


def test_an_unusual_row_is_explained_and_excluded(visit):
    visitor = visit("/outliers?dataset=wine&components=3")
    points = visitor.points("distances")
    assert points[0] == pytest.approx([3.173, 2.891], abs=5e-4)

    furthest = int(points[:, 0].argmax())
    x, y = visitor.plot("distances").evaluate(
        """(plot, [x, y]) => {
            const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.left + xaxis._offset + xaxis.d2p(x),
                    box.top + yaxis._offset + yaxis.d2p(y)];
        }""",
        points[furthest].tolist(),
    )
    visitor.page.mouse.move(x, y, steps=3)
    visitor.page.wait_for_timeout(200)
    visitor.page.mouse.click(x, y)
    visitor.main.get_by_text(f"Row {furthest + 1} is ").wait_for()

    assert len(visitor.settle().click("Exclude this row and refit").points("distances")) == 177
    assert "1 excluded" in visitor.text()
