"""No change drops a choice without saying so, and each can be taken back."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_workbench.ui import session
from tests.tables import measurements
from tests.ui.dashboard import Dashboard

FRAME = pd.DataFrame({"plant": [f"p{i}" for i in range(60)]} | measurements())
PLANTS = FRAME.to_csv(index=False)


def changed(tab, **changes):
    return tab.do(lambda: session.change(**changes))


def test_undo_takes_back_one_change_of_the_fit_and_keeps_later_names():
    tab = changed(changed(Dashboard(), scale="center"), exclude=[3])
    changed(tab, names=("Body",)).click("Undo")
    settings = tab.inputs.settings
    assert (settings.scale, settings.excluded, settings.names) == ("center", (), ("Body",))
    assert tab.click("Undo").inputs.settings.scale == "standard"
    assert "Undo" not in [button.label for button in tab.app.button]


def test_a_change_that_is_tried_and_refused_alters_nothing():
    tab, reasons = Dashboard(), []
    before = tab.inputs.settings
    tab.do(lambda: reasons.append(session.try_change(where=("alcohol>99",))))
    assert (tab.inputs.settings, tab.inputs.history) == (before, [])
    tab.do(lambda: reasons.append(session.try_change(where=("alcohol>13",))))
    assert [bool(reason) for reason in reasons] == [True, False]
    assert tab.inputs.previous() == before


def test_axes_point_the_same_way_after_a_filter():
    tab, axes = Dashboard(), []

    def note_axes():
        result = session.result()
        axes.append((result.weights(range(4)), result.fit.model.axes[:4].T))

    changed(tab.do(note_axes), where=("cultivar!=class_0",)).do(note_axes)
    (shown, fitted), (shown_after, fitted_after) = axes
    assert (np.sum(fitted * fitted_after, axis=0) < 0).any()
    assert (np.sum(shown * shown_after, axis=0) > 0).all()


def test_another_encoding_keeps_roles_names_and_exclusions():
    tab = Dashboard().upload("plants.csv", PLANTS.replace("v4", "Größe"))
    changed(tab, roles={"Größe": "supplementary"}, names=("Size",), exclude=[2])
    settings = changed(tab, encoding="cp1252").inputs.settings
    assert settings.roles == (("Größe".encode().decode("cp1252"), "supplementary"),)
    assert (settings.names, settings.excluded, tab.inputs.notice) == (("Size",), (2,), "")


def test_each_sheet_has_its_own_header_row_and_choices():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as sheets:
        FRAME.to_excel(sheets, sheet_name="one", index=False, startrow=3)
        FRAME.rename(columns="other {}".format).to_excel(sheets, sheet_name="two", index=False)
    tab = changed(Dashboard().upload("book.xlsx", book.getvalue()), sheet="one")
    changed(changed(tab, header_row=4), names=("Size",), exclude=[2])
    assert "60 rows" in changed(tab, sheet="two").text()
    assert "not kept: excluded rows and names" in tab.text()
    settings = changed(tab, sheet="one").inputs.settings
    assert (settings.reading.header_row, settings.names, settings.excluded) == (4, ("Size",), (2,))


def test_joining_and_removing_annotations_are_steps_like_any_other():
    tab = changed(Dashboard().upload("plants.csv", PLANTS), scale="center")
    notes = FRAME[["plant"]].assign(site=["hill", "shore"] * 30).to_csv(index=False)

    def join():
        file = session.workspace().store("notes.csv", io.BytesIO(notes.encode()))
        session.load(replace(session.source(), annotations=file), session.settings())

    changed(tab.do(join), roles={"site": "label"})
    tab.do(lambda: session.load(replace(session.source(), annotations=None), session.settings()))
    assert tab.inputs.settings.roles == ()
    tab = Dashboard(**tab.address).click("Undo")
    assert tab.inputs.annotations.path.read_text() == notes
    assert tab.inputs.settings.roles == (("site", "label"),)
    assert tab.click("Undo").click("Undo").inputs.annotations is None
    assert tab.click("Undo").inputs.settings.scale == "standard"
