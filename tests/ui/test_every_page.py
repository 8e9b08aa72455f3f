import gc
from dataclasses import replace

import pytest

from pca_workbench import analyze
from pca_workbench.reading import Table
from pca_workbench.ui import session
from pca_workbench.ui.server.workspace import WORKSPACES
from tests.combinations import KINDS, NOT_A_WORD, combination
from tests.ui.dashboard import PAGES, Dashboard


@pytest.mark.parametrize("kind", ["mixed", "categories", "series", "tiny"])
def test_every_page_and_tab_draws(kind):
    frame, options = combination(KINDS.index(kind))
    settings = replace(analyze(frame, **options).result.settings, selections=(("Mine", (0, 1)),))
    tab = Dashboard().upload("table.csv", frame.to_csv(index=False))
    tab.do(lambda: session.load(session.source(), settings))
    tab.do(lambda: session.change_view(colour="Mine", find="Zqa", outside=True, biplot=True))
    for page in sorted(path.stem for path in PAGES.glob("*.py")):
        texts = [tab.go(page).text()]
        for label in [part.label for part in tab.app.main.tabs][1:]:
            tab.app.session_state[f"{page}_tab"] = label
            texts.append(tab.run().text())
        assert not NOT_A_WORD.search(" ".join(texts)), page
    assert not widgets_that_hold_a_table(tab)


def widgets_that_hold_a_table(tab):
    """Streamlit never forgets a widget, so each of these would keep a table from being freed."""
    holders = []
    for name, widget in tab.app._session_state._state._new_widget_state.widget_metadata.items():
        seen, found = set(), [widget]
        for part in found:
            inner = [] if isinstance(part, type) else gc.get_referents(part)
            inner = [each for each in inner if not (type(each) is dict and "__name__" in each)]
            found += [each for each in inner if id(each) not in seen]
            seen.update(map(id, inner))
        holders += [name] * any(isinstance(part, Table) for part in found)
    return holders


def test_a_click_counts_though_the_results_had_left_memory():
    tab = Dashboard().upload("table.csv", combination(0)[0].to_csv(index=False))
    for workspace in WORKSPACES.values():
        workspace.forget()
    assert tab.set("number_input", "Components kept", 1).inputs.settings.components == 1
