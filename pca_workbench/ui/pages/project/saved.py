"""Opening an analysis.json in the dashboard."""

from functools import partial

import streamlit as st

from pca_workbench.analysis.source import File
from pca_workbench.exports.restoring import restore
from pca_workbench.exports.saved import Saved, load_analysis
from pca_workbench.notes import Note, Refusal, listed, shortened
from pca_workbench.reading import ReadOptions, Table
from pca_workbench.ui import session, show, uploads
from pca_workbench.ui.server.workspace import BUDGET

BYTES_PER_BYTE = 8  # of memory while JSON is parsed


def box(label: str) -> Saved | None:
    """An upload box. Returns each analysis once, or says why it cannot be opened."""
    file = uploads.file_box(label, "analysis", help="The analysis.json from the Export page.")
    try:
        return _opened(file) if file else None
    except Refusal as refusal:
        show.problem(f"{shortened(file.name if file else '', 60)} was not opened. {refusal}")
        return None


def _opened(file: File) -> Saved:
    try:
        with BUDGET.reserve(BYTES_PER_BYTE * file.path.stat().st_size):
            return load_analysis(file.path)
    finally:
        file.path.unlink(missing_ok=True)


def _table_for(saved: Saved) -> tuple[Table, ReadOptions] | None:
    """The loaded data, read in a way that shows at least half of the saved features."""
    features, source = saved.reference.model.features, session.source()
    ways = [saved.reference.settings.reading] if isinstance(source.data, File) else []
    for reading in dict.fromkeys([*ways, session.settings().reading]):
        try:
            table = session.workspace().table(source, reading)
        except Refusal:
            continue
        if 2 * sum(name in table.number_index for name in features) >= len(features):
            return table, reading
    return None


def fits_loaded_data(saved: Saved) -> bool:
    found = _table_for(saved)
    return found is not None and saved.was_fitted_on(found[0])


def apply(saved: Saved) -> None:
    """Put the saved settings and view on the loaded data. May raise `Refusal`."""
    if (found := _table_for(saved)) is None:
        raise Refusal(
            f"It belongs to {listed([saved.data_name])}, and the loaded data lacks its features "
            f"({listed(saved.reference.model.features, 3)}). Upload that data in the sidebar "
            "first; to check new rows without it, use Project new rows."
        )
    source = session.source()
    result = restore(saved, *found, partial(session.workspace().fit, source))
    session.load(source, result.settings, saved.view)
    restored = Note("restored", "The saved analysis is restored: settings, names and view.")
    st.session_state[session.key("restored")] = result.origin_notes or (restored,)


def outcome() -> None:
    """What the last analysis that was applied brought, and what it did not."""
    show.notes(st.session_state.pop(session.key("restored"), ()), "restored")
