"""One tab's long jobs take turns, and each stops once nobody waits for it.

Every click ends the run before it and starts another, on a new thread.
"""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import copy_context

from streamlit.runtime.scriptrunner import StopException

from pca_workbench.cancelling import checkpoint, stopped_by

GLANCE_SECONDS = 0.1
HANDOVER_SECONDS = 0.3  # for the next run to ask for the same thing


class Jobs:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._worker: int | None = None
        self._waiting: list[Hashable] = []

    def is_mine(self) -> bool:
        """Whether it is this thread's turn."""
        return self._worker == threading.get_ident()

    @contextmanager
    def turn_for(self, job: Hashable) -> Iterator[None]:
        self._wait_for_turn(job)
        run = copy_context()

        def stop_unless_wanted() -> None:
            try:
                run.copy().run(checkpoint)
            except StopException:
                with self._changed:
                    self._changed.wait_for(lambda: self._waiting, HANDOVER_SECONDS)
                    if job not in self._waiting:
                        raise

        try:
            with stopped_by(stop_unless_wanted):
                yield
        finally:
            with self._changed:
                self._worker = None
                self._changed.notify_all()

    def _wait_for_turn(self, job: Hashable) -> None:
        with self._changed:
            self._waiting.append(job)
            self._changed.notify_all()
            try:
                checkpoint()
                while self._worker is not None:
                    self._changed.wait(GLANCE_SECONDS)
                    checkpoint()
                self._worker = threading.get_ident()
            finally:
                self._waiting.remove(job)
