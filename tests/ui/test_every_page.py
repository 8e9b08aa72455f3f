from dataclasses import replace

import pytest

from pca_workbench import analyze
from pca_workbench.ui import session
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
