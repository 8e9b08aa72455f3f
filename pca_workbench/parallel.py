"""Work that releases the interpreter's lock, spread over threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Value = TypeVar("Value")

WORKERS = 2


def in_parallel(work: Callable[[Piece], Value], pieces: Iterable[Piece]) -> Iterator[Value]:
    """Like `map`, but a few pieces ahead of the caller, and no more: each takes memory."""
    with ThreadPoolExecutor(WORKERS) as pool:
        waiting: deque[Future[Value]] = deque()
        for piece in pieces:
            waiting.append(pool.submit(work, piece))
            if len(waiting) > WORKERS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
