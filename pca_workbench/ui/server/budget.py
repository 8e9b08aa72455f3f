"""The server's memory budget: large jobs ask before they allocate."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psutil

from pca_workbench.notes import Refusal

MEGABYTE = 1 << 20
SHARE_OF_MEMORY = 0.85
ALWAYS_GRANTED = 2 * MEGABYTE  # the examples open even on a full server
# Linux control groups, versions 2 and 1: controller -> where it is mounted, and its limit's file.
LIMIT_FILES = {
    "": ("sys/fs/cgroup", "memory.max"),
    "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes"),
}


def container_limits(root: Path = Path("/")) -> Iterator[int]:
    """The memory limits on this process's control group and on those above it."""
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controller, group = line.split(":", 2)
        if controller in LIMIT_FILES:
            mount, name = LIMIT_FILES[controller]
            own = Path(group.lstrip("/"))
            for path in (root / mount / folder / name for folder in (own, *own.parents)):
                if path.exists() and (limit := path.read_text().strip()).isdigit():
                    yield int(limit)


@cache
def budget_bytes() -> int:
    if megabytes := os.environ.get("PCA_WORKBENCH_MEMORY_MB"):
        return int(megabytes) * MEGABYTE
    return int(SHARE_OF_MEMORY * min([psutil.virtual_memory().total, *container_limits()]))


class Budget:
    def __init__(self, make_room: Callable[[], None]) -> None:
        self._make_room = make_room
        self._promised = 0
        self._changed = threading.Condition()

    def _free(self) -> int:
        return budget_bytes() - psutil.Process().memory_info().rss - self._promised

    def has_room(self, size: int) -> bool:
        if size > ALWAYS_GRANTED and size > self._free():
            self._make_room()
        return size <= ALWAYS_GRANTED or size <= self._free()

    @contextmanager
    def reserve(self, size: int, patience: float = 60) -> Iterator[int]:
        """Hold `size` bytes for a job, after others that are in the way. Yields the bytes free."""
        with self._changed:
            if not self.has_room(size):
                self._changed.wait_for(lambda: size <= self._free() or not self._promised, patience)
                if size > self._free():
                    raise Refusal(
                        f"The server has not enough free memory for this now (it needs about "
                        f"{size // MEGABYTE:,} MB, and {max(0, self._free()) // MEGABYTE:,} MB are "
                        "free); try a smaller file, or again later."
                    )
            room = max(self._free(), 8 * ALWAYS_GRANTED)
            self._promised += size
        try:
            yield room
        finally:
            with self._changed:
                self._promised -= size
                self._changed.notify_all()
