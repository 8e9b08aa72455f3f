"""Long work asks now and then whether anybody still wants its answer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_CHECK: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


def checkpoint() -> None:
    """Call between the rounds of a long loop. Outside the dashboard it does nothing."""
    _CHECK.get()()


@contextmanager
def stopped_by(check: Callable[[], None]) -> Iterator[None]:
    """Within this, each checkpoint calls `check`, which raises to end the work."""
    token = _CHECK.set(check)
    try:
        yield
    finally:
        _CHECK.reset(token)
