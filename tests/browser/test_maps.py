import struct
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.tables import measurements

VISIBLE_NAMES = """plot => [...plot.querySelectorAll('.annotation')]
    .filter(note => note.style.visibility != 'hidden'
        && plot.layout.annotations[note.dataset.index].name.startsWith('name:'))
    .map(note => note.querySelector('text'))
    .map(text => [text.textContent, text.getBoundingClientRect().toJSON()])"""
HIGHLIGHTED = "plot => plot.data.flatMap(trace => trace.selectedpoints ?? []).length"
EVERYTHING = [(-4.5, -4.1), (4.5, -4.1), (4.5, 3.7), (-4.5, 3.7)]


def point_at(visitor, place):
    x, y = visitor.plot("map").evaluate(
        """(plot, [x, y]) => {
            const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.left + xaxis._offset + xaxis.d2p(x),
                    box.top + yaxis._offset + yaxis.d2p(y)];
        }""",
        place.tolist(),
    )
    visitor.page.mouse.move(x, y, steps=3)
    expect(visitor.plot("map").locator(".hovertext")).to_be_visible()
    return x, y


def overlapping(names):
    return [
        (one, other)
        for (one, a), (other, b) in combinations(names, 2)
        if min(a["right"], b["right"]) - max(a["left"], b["left"]) > 1
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 2
    ]


def test_a_selection_is_what_was_seen_and_outlasts_a_redraw(visit):
    visitor = visit("/scores", width=1440, height=900)
    panel = visitor.page.locator(".st-key-selection")
    points = visitor.points("map")
    highest = int(points[:, 1].argmax())
    x, y = point_at(visitor, points[highest])
    assert "cultivar: class_2" in visitor.plot("map").locator(".hovertext").text_content()
    visitor.page.mouse.click(x, y)
    expect(panel).to_contain_text(f"Selected: Row {highest + 1}.")

    visitor.settle().plot("map").locator(".legendtoggle").first.click()
    expect(visitor.plot("map").locator(".scatterlayer .trace")).to_have_count(2)
    visitor.lasso("map", EVERYTHING)
    expect(panel).to_contain_text("Selected: 119 wines.")
    box = panel.bounding_box()
    assert box["y"] + box["height"] < 900

    visitor.choose("Up", "PC3").choose("Colour by", "alcohol")
    expect(panel).to_contain_text("Selected: 119 wines.")
    plot = visitor.plot("map").element_handle()
    visitor.page.wait_for_function(f"plot => ({HIGHLIGHTED})(plot) == 119", arg=plot)
    assert visitor.plot("map").locator('[data-title="Lasso Select"]').count() == 1

    visitor.type("Keep under a name", "Not the first").click("Clear").choose("Colour by", "Not the")
    sizes = {trace["name"]: len(trace["x"]) for trace in visitor.chart("map")["traces"]}
    assert sizes == {"no": 59, "yes": 119}
    visitor.choose("Select a group", "no")
    expect(panel).to_contain_text("Selected: 59 wines.")
    assert visitor.go("Overview").plot("map").evaluate(HIGHLIGHTED) == 0


def test_names_never_overlap_on_a_laptop_or_a_phone_and_all_are_saved(visit, tmp_path):
    towns = [f"{stem}{end}" for stem in ("Ash", "Wood", "MILL", "Green", "King", "Bur") for end in
             ("ford", "ton", "bury", "field", "mouth", "wick", "ham", "stead")]  # fmt: skip
    pd.DataFrame({"town": towns} | measurements(48)).to_csv(tmp_path / "towns.csv", index=False)
    visitor = visit().upload(tmp_path / "towns.csv")
    names = visitor.plot("map").evaluate(VISIBLE_NAMES)
    assert (sorted(name for name, _ in names), overlapping(names)) == (sorted(towns), [])

    names = visitor.go("Scores").press("Biplot").plot("map").evaluate(VISIBLE_NAMES)
    assert (len(names), overlapping(names)) == (48 + 5, [])
    drawing = save_chart(visitor, tmp_path, "column", "Save SVG").decode()
    assert set(towns) <= set(ElementTree.fromstring(drawing).itertext())
    assert "visibility: hidden" not in drawing

    visitor.page.set_viewport_size({"width": 390, "height": 800})
    visitor.page.wait_for_timeout(800)
    names = visitor.settle().plot("map").evaluate(VISIBLE_NAMES)
    assert visitor.plot("map").bounding_box()["y"] < 360
    assert len(names) > 15
    assert overlapping(names) == []


def save_chart(visitor, folder, size, button, title=None):
    visitor.plot("map").hover()
    visitor.plot("map").locator('[data-title^="Download plot"]').click()
    dialog = visitor.page.get_by_role("dialog", name="Save this chart")
    dialog.get_by_label("Size").select_option(size)
    if title:
        dialog.get_by_label("Title").fill(title)
    return visitor.download(button, folder).read_bytes()


def test_a_chart_saves_at_a_chosen_size_with_a_title_and_as_vectors(visit, tmp_path):
    pd.DataFrame(measurements(3_000)).to_csv(tmp_path / "many.csv", index=False)
    visitor = visit(color_scheme="dark").upload(tmp_path / "many.csv").go("Scores")
    assert visitor.chart("map")["traces"][0]["type"] == "scattergl"
    picture = save_chart(visitor, tmp_path, "slide", "Save PNG")
    assert struct.unpack(">II", picture[16:24]) == (1920, 1080)

    drawing = save_chart(visitor, tmp_path, "column", "Save SVG", "A <b>bold</b> claim").decode()
    assert 'width="336"' in drawing[:300]
    assert "A <b>bold</b> claim" in "".join(ElementTree.fromstring(drawing).itertext())
    assert "<image" not in drawing
    assert drawing.count('class="point plotly-customdata"') == 3_000


def test_rotated_components_are_named_beside_their_sentence(visit):
    visitor = visit("/?dataset=wine&rotation=varimax")
    before = visitor.points("map")
    visitor.page.locator(".st-key-naming-RC2 button").first.click()
    visitor.settle().type("Name of RC2", "Body")
    assert visitor.chart("map")["y_title"].startswith("RC2 Body (")
    assert "RC2 Body (" in visitor.text()
    np.testing.assert_allclose(visitor.points("map"), before)
    np.testing.assert_allclose(before.std(axis=0, ddof=1), 1, rtol=1e-5)
