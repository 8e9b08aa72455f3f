import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import serving

TEXTS = """plot => [...plot.querySelectorAll('.main-svg text')].map(text => text.textContent)"""
AREA = "({_fullLayout: {_size}}) => [_size.l, _size.t, _size.w, _size.h]"
EYE = "plot => plot._fullLayout.scene._scene.getCamera().eye"


def test_a_changed_figure_is_drawn_on_the_same_chart_as_it_would_be_on_a_new_one(visit):
    visitor = visit("/scores")
    plot = visitor.plot("map").element_handle()
    visitor.choose("Colour by", "alcohol").press("Biplot").choose("Up", "PC3")
    visitor.choose("Colour by", "cultivar").press("Biplot")
    assert plot.evaluate("plot => plot.isConnected")
    texts, box = plot.evaluate(TEXTS), plot.evaluate(AREA)
    visitor.page.reload()
    plot = visitor.settle().plot("map")
    assert sorted(plot.evaluate(TEXTS)) == sorted(texts)
    np.testing.assert_allclose(plot.evaluate(AREA), box, atol=2)


def test_a_chart_follows_the_theme_and_fills_the_screen(visit):
    visitor = visit("/scores", color_scheme="light")
    label = visitor.plot("map").locator(".legendtext").first
    expect(label).to_have_css("fill", "rgb(47, 45, 43)")
    visitor.page.emulate_media(color_scheme="dark")
    expect(label).not_to_have_css("fill", "rgb(47, 45, 43)")

    picture = visitor.settle().plot("map").locator(".main-svg").first
    usual = picture.get_attribute("width")
    for width in ("1280", usual):
        visitor.plot("map").hover()
        visitor.plot("map").locator('[data-title="Fullscreen"]').click()
        expect(picture).to_have_attribute("width", width)


def test_the_3d_view_fits_a_narrow_window_and_keeps_its_angle(visit):
    visitor = visit("/scores?scores_tab=3D&equal_axes=false", width=800, height=1100)
    cloud = visitor.plot("cloud")
    inked = np.array(Image.open(io.BytesIO(cloud.screenshot())).convert("L"))[60:] < 230
    assert inked.any()
    assert not inked[:, [0, 1, -2, -1]].any()

    opening, box = cloud.evaluate(EYE), cloud.bounding_box()
    visitor.page.mouse.move(box["x"] + 200, box["y"] + 300)
    visitor.page.mouse.down()
    visitor.page.mouse.move(box["x"] + 300, box["y"] + 300, steps=4)
    visitor.page.mouse.up()
    visitor.settle().choose("Colour by", "alcohol")
    assert abs(cloud.evaluate(EYE)["x"] - opening["x"]) > 0.2


def test_charts_are_drawn_under_a_base_path(visit):
    with serving(health="/pca/_stcore/health", STREAMLIT_SERVER_BASE_URL_PATH="pca") as server:
        visitor = visit("/pca", url=server.url)
        assert len(visitor.points("map")) == 178
        assert all("/pca/" in url for url in visitor.requests if "plotly" in url)
