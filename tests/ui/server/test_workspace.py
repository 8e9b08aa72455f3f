import io
import threading
import weakref
from types import SimpleNamespace

import pytest

from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import Source
from pca_workbench.notes import Refusal
from pca_workbench.ui.server import budget, workspace

CSV = b"a,b,c\n1.5,2,7\n2.5,4,1\n3.1,7,3\n0.2,1,9\n"
GIGABYTE = 1 << 30


@pytest.fixture
def visitor(monkeypatch):
    space = workspace.Workspace()
    monkeypatch.setattr(workspace, "WORKSPACES", {"id": space})
    yield space, Source(space.store("t.csv", io.BytesIO(CSV)))
    space.close()


def test_restating_a_result_does_not_refit(visitor):
    space, source = visitor
    fit = space.fit(source, Settings())
    assert space.fit(source, Settings(components=1, flipped=(0,), convention="spss")) is fit
    assert space.fit(source, Settings(scale="center")) is not fit


def test_results_go_soon_after_the_visitor_and_files_later(visitor):
    space, source = visitor
    fit = weakref.ref(space.fit(source, Settings()))
    space.connected_at -= workspace.FORGET_RESULTS_SECONDS + 1
    workspace.sweep(connected=set())
    assert fit() is None
    assert space.fit(source, Settings()).n_rows == 4

    space.connected_at -= workspace.FORGET_FILES_SECONDS
    workspace.sweep(connected=set())
    assert not source.data.path.exists()
    with pytest.raises(Refusal, match="upload it again"):
        space.fit(source, Settings())


def test_a_connected_visitor_keeps_everything(visitor):
    space, source = visitor
    fit = space.fit(source, Settings())
    space.connected_at -= workspace.FORGET_FILES_SECONDS + 1
    workspace.sweep(connected={"id"})
    assert space.fit(source, Settings()) is fit


def test_a_job_waits_for_room_and_is_refused_when_there_can_be_none(monkeypatch):
    idle = SimpleNamespace(memory_info=lambda: SimpleNamespace(rss=0))
    monkeypatch.setattr(budget.psutil, "Process", lambda: idle)
    monkeypatch.setattr(budget, "budget_bytes", lambda: 3 * GIGABYTE)
    asked, order = threading.Event(), []
    memory = budget.Budget(make_room=asked.set)

    def second_job():
        with memory.reserve(2 * GIGABYTE):
            order.append("second")

    with memory.reserve(2 * GIGABYTE):
        (thread := threading.Thread(target=second_job)).start()
        assert asked.wait(10)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]
    with pytest.raises(Refusal, match="4,096 MB"), memory.reserve(4 * GIGABYTE):
        pass


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": "2048"}),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "2048"}),
        ("4:memory:/docker/abc\n1:cpu:/", {"memory/memory.limit_in_bytes": "2048"}),
    ],
)
def test_a_containers_limit_is_found(tmp_path, membership, files):
    contents = {"proc/self/cgroup": membership} | {
        f"sys/fs/cgroup/{n}": t for n, t in files.items()
    }
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(budget.container_limits(tmp_path)) == [2048]
