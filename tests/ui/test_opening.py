"""Uploads become stored analyses, which nothing but Delete takes away."""

import io
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import streamlit as st

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.saved import write_analysis
from pca_workbench.figures.view import View
from pca_workbench.ui import opening, session, show
from tests.tables import measurements
from tests.ui.dashboard import Dashboard

FRAME = pd.DataFrame({"plant": [f"p{i}" for i in range(60)]} | measurements())
PLANTS = FRAME.to_csv(index=False)
NOTES = FRAME[["plant"]].assign(site=["hill", "shore"] * 30).to_csv(index=False)
CHOSEN = Settings(scale="center", excluded=(4,), names=("Size",))


def stored_files(store):
    return [path for path in store.root.rglob("*") if path.is_file()]


def listed(tab):
    return [button.label.strip("`") for button in tab.app.sidebar.button if "`" in button.label]


def test_a_reload_brings_back_everything_and_another_browser_nothing():
    tab = Dashboard().upload("plants.csv", PLANTS)
    tab.do(lambda: (session.change(scale="center", names=("Size",)), session.change_view(y=2)))
    tab.do(lambda: session.change_report(title="Spring", remarks="Look at PC1."))
    assert list(tab.address) == ["analysis"]
    again = Dashboard(**tab.address)
    assert "plants.csv · 60 rows" in again.text()
    assert (again.inputs.settings, again.inputs.view.y) == (tab.inputs.settings, 2)
    assert again.inputs.report.remarks == "Look at PC1."

    stranger = Dashboard("another browser", **tab.address)
    assert "This analysis is not here" in stranger.text()
    assert (listed(stranger), stranger.address) == ([], tab.address)


def test_switching_destroys_nothing_and_delete_removes_the_files(store):
    tab = Dashboard().do(lambda: session.change(names=("Body",))).upload("plants.csv", PLANTS)
    tab.do(lambda: session.change(exclude=[1])).upload("plants.csv", PLANTS)
    assert tab.set("selectbox", "Example data", "wine").inputs.settings.names == ("Body",)
    assert listed(tab) == ["plants.csv (2)", "plants.csv"]
    assert "59 of 60 rows" in tab.click("plants.csv").text()
    tab.click("Delete it and its files").click("Delete it and its files")
    assert "has been deleted" in tab.text()
    assert "Wine" not in tab.text()
    assert stored_files(store) == []


def test_an_example_is_stored_once_it_has_remarks():
    tab = Dashboard(dataset="iris").do(lambda: session.change_report(remarks="Private."))
    assert list(tab.address) == ["analysis"]
    assert Dashboard(**tab.address).inputs.report.remarks == "Private."


def test_a_refused_file_replaces_nothing_and_is_not_kept(store):
    tab = Dashboard().upload("plants.csv", PLANTS)
    address, files = tab.address, stored_files(store)
    assert "paper.pdf was not loaded" in tab.upload("paper.pdf", b"%PDF-1.7\n\0").text()
    assert tab.click("Keep the current data").address == address
    assert stored_files(store) == files
    tab.upload("paper.pdf", b"%PDF-1.7\n\0").click("Choose how to read it")
    assert listed(tab) == ["paper.pdf", "plants.csv"]


def test_a_refusal_that_rests_on_a_guess_can_be_overruled():
    tab = Dashboard().upload("r.csv", ",a,b,c\na,1,.5,.2\nb,.5,1,.3\nc,.2,.3,1\n")
    assert "r.csv was not loaded" in tab.text()
    assert "r.csv · 3 rows" in tab.click(tab.app.main.button[1].label).text()
    assert listed(tab) == ["r.csv"]


def test_a_full_disk_refuses_the_upload_and_keeps_the_rest(store, monkeypatch):
    tab = Dashboard().upload("plants.csv", PLANTS)
    files = stored_files(store)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    tab.upload("more.csv", PLANTS)
    assert any("its disk is full" in part.proto.body for part in tab.app.sidebar.get("html"))
    assert "plants.csv · 60 rows" in tab.text()
    assert stored_files(store) == files


@pytest.mark.parametrize("second", ["", PLANTS])
def test_a_double_click_on_paste_analyses_once(second):
    tab = Dashboard().do(lambda: (opening.offer_text(PLANTS), opening.offer_text(second)))
    assert "Pasted table · 60 rows" in tab.text()
    assert "was not" not in tab.text()
    assert listed(tab) == ["Pasted table"]


def test_a_paste_outlasts_a_run_that_a_second_click_ends(monkeypatch):
    def cut_short(_):
        monkeypatch.setattr(opening, "offer", offer)
        st.rerun()

    offer = opening.offer
    monkeypatch.setattr(opening, "offer", cut_short)
    tab = Dashboard().do(lambda: opening.offer_text(PLANTS))
    assert listed(tab) == ["Pasted table"]


def saved(folder, annotated=False):
    (folder / "plants").write_text(PLANTS)
    (folder / "notes").write_text(NOTES)
    notes = File("notes.csv", folder / "notes") if annotated else None
    source, stream = Source(File("plants.csv", folder / "plants"), notes), io.BytesIO()
    write_analysis(analyze(source.table(CHOSEN), CHOSEN), View(y=2), source, stream)
    return stream.getvalue()


def test_a_saved_analysis_asks_for_its_data_and_its_annotations(tmp_path):
    tab = Dashboard().upload("analysis.json", saved(tmp_path, annotated=True))
    assert "Upload its data, plants.csv" in tab.text()
    assert "from notes.csv" in tab.upload("plants.csv", PLANTS, "The data").text()
    assert "is restored" in tab.upload("notes.csv", NOTES).text()
    assert (tab.inputs.settings.names, tab.inputs.view.y) == (("Size",), 2)
    assert "59 of 60 rows" in Dashboard(**tab.address).text()


def test_resuming_without_the_annotations_says_what_is_lost(tmp_path):
    tab = Dashboard().upload("analysis.json", saved(tmp_path, annotated=True))
    tab.upload("plants.csv", PLANTS).click("Go on without them")
    assert "Not carried over: site" in tab.text()


def test_the_wrong_data_is_refused_and_asked_for_again(tmp_path):
    tab = Dashboard().upload("analysis.json", saved(tmp_path))
    tab.upload("other.csv", PLANTS.replace("v", "w"))
    assert "other.csv does not fit" in tab.text()
    assert "is restored" in tab.upload("renamed.csv", PLANTS).text()


def test_a_saved_analysis_finds_its_stored_data_and_can_be_undone(tmp_path):
    tab = Dashboard().upload("plants.csv", PLANTS)
    tab.do(lambda: session.change(names=("Mine",), exclude=[7])).set(
        "selectbox", "Example data", "iris"
    )
    assert tab.upload("analysis.json", saved(tmp_path)).inputs.settings.excluded == (4,)
    settings = tab.click("Undo").inputs.settings
    assert (settings.names, settings.excluded, tab.inputs.view) == (("Mine",), (7,), View())


def test_the_page_is_drawn_before_a_large_table_has_all_its_components(monkeypatch):
    drawn, figure = [], show.tall_figure

    def noting(*arguments, **options):
        drawn.append(session.result().fit.pending)
        return figure(*arguments, **options)

    tab = Dashboard().go("scores")
    monkeypatch.setattr(show, "tall_figure", noting)
    values = np.random.default_rng(0).integers(0, 99, (1_030, 1_010)) / 4
    tab.upload("square.csv", pd.DataFrame(values).add_prefix("v ").to_csv(index=False))
    assert drawn == [True, False]
    assert tab.app.sidebar.number_input[0].value > 10
