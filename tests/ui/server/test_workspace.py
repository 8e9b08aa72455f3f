import io
import threading
import weakref

import pytest
from streamlit.runtime.scriptrunner import StopException

from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import Source
from pca_workbench.cancelling import checkpoint, stopped_by
from pca_workbench.ui.server import workspace

CSV = b"a,b,c\n1.5,2,7\n2.5,4,1\n3.1,7,3\n0.2,1,9\n"
CENTRED = Settings(scale="center")


@pytest.fixture
def visitor(store, monkeypatch):
    space = workspace.Workspace(store.folder("cookie"))
    monkeypatch.setattr(workspace, "WORKSPACES", {"id": space})
    return space, Source(space.store("t.csv", io.BytesIO(CSV)))


def test_restating_a_result_does_not_refit(visitor):
    space, source = visitor
    fit = space.fit(source, Settings())
    assert space.fit(source, Settings(components=1, flipped=(0,), convention="spss")) is fit
    assert space.fit(source, CENTRED) is not fit
    assert space.fit(source, Settings()) is fit


def test_results_and_unused_uploads_go_soon_after_the_visitor(visitor):
    space, source = visitor
    fit = weakref.ref(space.fit(source, Settings()))
    space.connected_at -= workspace.FORGET_RESULTS_SECONDS + 1
    workspace.sweep(connected=set())
    assert fit() is None
    assert not source.data.path.exists()


def test_a_connected_visitor_keeps_everything(visitor):
    space, source = visitor
    fit = space.fit(source, Settings())
    space.connected_at -= workspace.FORGET_TAB_SECONDS + 1
    workspace.sweep(connected={"id"})
    assert space.fit(source, Settings()) is fit
    assert source.data.path.exists()


def test_a_reload_takes_over_the_fit_but_another_browser_does_not(visitor, store):
    space, _ = visitor
    fit = space.fit(Source("iris"), Settings())
    assert workspace.Workspace(space.folder).fit(Source("iris"), Settings()) is fit
    assert workspace.Workspace(store.folder("other")).fit(Source("iris"), Settings()) is not fit


class Run(threading.Thread):
    """As Streamlit runs a page, until the next click supersedes it."""

    def __init__(self, work):
        super().__init__(daemon=True)
        self.work, self.superseded, self.outcome = work, False, None
        self.has_asked = threading.Event()
        self.start()

    def run(self):
        def check():
            self.has_asked.set()
            if self.superseded:
                raise StopException

        try:
            with stopped_by(check):
                self.outcome = self.work()
        except StopException:
            self.outcome = "stopped"

    def ended(self):
        self.join(20)
        return self.outcome


@pytest.fixture
def slow_fits(visitor, monkeypatch):
    """After a first one, fits last until they are let go."""
    space, source = visitor
    first, fit_table = space.fit(source, Settings()), workspace.fit_table
    begun, running, let_go = [], threading.Event(), threading.Event()

    def slow(table, settings, **options):
        begun.append(settings.scale)
        running.set()
        while not let_go.wait(0.01):
            checkpoint()
        checkpoint()
        return fit_table(table, settings, **options)

    monkeypatch.setattr(workspace, "fit_table", slow)
    run = Run(lambda: space.fit(source, CENTRED))
    assert running.wait(20)
    yield first, run, begun, let_go
    let_go.set()


def test_quick_clicks_that_end_where_they_began_wait_for_nothing(visitor, slow_fits):
    (space, source), (first, running, begun, _) = visitor, slow_fits
    queued = Run(lambda: space.fit(source, Settings(scale="robust")))
    assert queued.has_asked.wait(20)
    queued.superseded = True
    assert space.fit(source, Settings()) is first
    assert queued.ended() == "stopped"
    running.superseded = True
    assert running.ended() == "stopped"
    assert begun == ["center"]


def test_a_page_switch_takes_over_the_fit_in_progress(visitor, slow_fits):
    (space, source), (_, running, begun, let_go) = visitor, slow_fits
    successor = Run(lambda: space.fit(source, CENTRED))
    assert successor.has_asked.wait(20)
    running.superseded = True
    let_go.set()
    assert successor.ended().settings.scale == "center"
    assert begun == ["center"]
