from dataclasses import replace

import pytest

from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.settings import Settings, Share
from pca_workbench.figures.view import View
from pca_workbench.ui import links
from pca_workbench.ui.inputs import Inputs
from tests.ui.dashboard import PAGES, Dashboard


@pytest.mark.parametrize("components", [1, Share(1.0), Share(0.5), "kaiser"])
def test_a_link_brings_back_every_choice(components):
    settings = Settings(
        where=("alcohol>12",),
        roles=(("ash", "ignore"),),
        excluded=(3, 177),
        components=components,
        names=("a & b", "", "大小"),
        row_noun="2020",
    )
    view = View(y=2, colour="", biplot=True, find='"x"', hide_below=0.3, target="null")
    opened = links.linked_example(links.parameters(Inputs("wine", settings, view)))
    assert (opened.settings, opened.view, opened.notice) == (settings, view, "")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("components", value) for value in ("1.5", "0", "-3", "NaN", "true", "[1]", "")],
        ("dataset", "nothing"),
        ("excluded", "[178]"),
        ("excluded", "[-1]"),
        ("flipped", f"[{10**30}]"),
        ("selections", '[["far", [999]]]'),
        ("hide_below", "NaN"),
        ("neighbours", "0"),
        ("solver", "guess"),
        ("scale", "odd"),
    ],
)
def test_an_impossible_value_is_ignored_and_named(name, value):
    opened = links.linked_example({name: value, "y": "2"})
    assert (opened.data, opened.settings) == ("wine", EXAMPLES["wine"].settings)
    assert opened.view == replace(View(), y=2)
    assert opened.notice.endswith(f"ignored: {name}.")


def test_far_fetched_values_break_no_page():
    far = dict.fromkeys(("x", "y", "z", "component", "neighbours", "rotated_count"), "9999")
    absent = dict.fromkeys(("colour", "symbol", "size", "target"), "nothing")
    tab = Dashboard(
        dataset="iris",
        components="1.5",
        rotation="varimax",
        flipped="[9999]",
        lower_is_better='["nothing"]',
        **far | absent,
    )
    for page in PAGES.glob("*.py"):
        assert "150 rows" in tab.go(page.stem).text()


def test_a_link_that_cannot_be_analysed_has_a_way_out():
    tab = Dashboard(where='["alcohol>99"]').click("Undo the last change")
    assert "178 rows" in tab.text()
    assert tab.address == {"dataset": "wine"}
