"""The limits that a container sets, which Linux keeps in control groups of version 2 or 1."""

import os
from collections.abc import Iterator
from pathlib import Path

ROOT = Path("/")


def memory_limits(root: Path = ROOT) -> Iterator[int]:
    """In bytes."""
    for group in _groups("memory", root):
        for words in (_words(group / "memory.max"), _words(group / "memory.limit_in_bytes")):
            if words and words[0].isdigit():
                yield int(words[0])


def core_limits(root: Path = ROOT) -> Iterator[int]:
    """Rounded down, since threads that wait for each other suffer from being throttled."""
    for group in _groups("cpu", root):
        older = _words(group / "cpu.cfs_quota_us") + _words(group / "cpu.cfs_period_us")
        words = _words(group / "cpu.max") or older
        if len(words) == 2 and words[0].isdigit():
            yield max(1, int(words[0]) // int(words[1]))


def keep_to_core_limit() -> None:
    """The matrix library starts a thread for each core of the machine, whatever the limit."""
    if cores := min(core_limits(), default=None):
        from threadpoolctl import threadpool_info, threadpool_limits

        cores = min([cores, *(pool["num_threads"] for pool in threadpool_info())])
        threadpool_limits(cores)
        os.environ.setdefault("OMP_NUM_THREADS", str(cores))  # for libraries still to be loaded


def _groups(controller: str, root: Path) -> Iterator[Path]:
    """This process's, and those above it."""
    for line in _words(root / "proc/self/cgroup", "\n"):
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own = Path(group.lstrip("/"))
            mount = root / "sys/fs/cgroup" / (controller if controllers else "")
            yield from (mount / folder for folder in (own, *own.parents))


def _words(path: Path, separator: str | None = None) -> list[str]:
    return path.read_text().strip().split(separator) if path.exists() else []
