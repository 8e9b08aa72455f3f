import threading

import pytest

from pca_workbench import container
from pca_workbench.notes import Refusal
from pca_workbench.ui.server import budget

GIGABYTE = 1 << 30


@pytest.fixture(autouse=True)
def three_gigabytes(monkeypatch):
    monkeypatch.setattr(budget, "used_bytes", lambda: 0)
    monkeypatch.setattr(budget, "budget_bytes", lambda: 3 * GIGABYTE)


def test_a_job_waits_for_room_and_is_refused_when_there_can_be_none():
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


def test_a_job_does_not_wait_for_itself():
    memory = budget.Budget(make_room=lambda: None)
    with memory.reserve(2 * GIGABYTE), memory.reserve(2 * GIGABYTE) as room:
        assert room == 3 * GIGABYTE


def linux(root, membership, files):
    contents = {"proc/self/cgroup": membership} | {
        f"sys/fs/cgroup/{n}": t for n, t in files.items()
    }
    for name, text in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    return root


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": "2048"}),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "2048"}),
        ("4:memory:/docker/abc\n1:cpu:/", {"memory/memory.limit_in_bytes": "2048"}),
    ],
)
def test_a_containers_memory_is_found(tmp_path, membership, files):
    assert list(container.memory_limits(linux(tmp_path, membership, files))) == [2048]


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, [2]),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "50000 100000"}, [1]),
        ("2:cpu,cpuacct:/d", {"cpu/cpu.cfs_quota_us": "300", "cpu/cpu.cfs_period_us": "100"}, [3]),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, []),
    ],
)
def test_a_containers_cores_are_found(tmp_path, membership, files, cores):
    assert list(container.core_limits(linux(tmp_path, membership, files))) == cores
