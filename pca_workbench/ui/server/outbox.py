"""One visitor's downloads: built one at a time into temporary files, which go once fetched."""

import io
import secrets
import tempfile
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, BinaryIO

from pca_workbench.cancelling import checkpoint, stopped_by
from pca_workbench.notes import Refusal
from pca_workbench.ui.server.budget import Budget

Writer = Callable[[BinaryIO], object]
ADDRESS = "download/"


@dataclass(frozen=True)
class Parcel:
    button: str
    name: str
    content: Future[BinaryIO]


class _Stoppable(io.BufferedRandom):
    def write(self, piece: Any) -> int:
        checkpoint()
        return super().write(piece)


class Outbox:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._builder = ThreadPoolExecutor(1)
        self._parcels: dict[str, Parcel] = {}  # by a ticket that nobody can guess

    def order(self, button: str, name: str, write: Writer, memory: int) -> Future[BinaryIO]:
        """A second click, while the file is being built, orders nothing."""
        if (content := self._unfinished().get(button)) is None:
            ticket, content = secrets.token_urlsafe(24), Future()
            self._parcels[ticket] = Parcel(button, name, content)
            self._builder.submit(self._fill, content, ticket, write, memory)
        return content

    def _fill(self, content: Future[BinaryIO], ticket: str, write: Writer, memory: int) -> None:
        def still_ordered() -> None:
            if ticket not in self._parcels:
                raise CancelledError

        try:
            with stopped_by(still_ordered), self._budget.reserve(memory):
                # It has no name on disk, so not even a crash leaves it behind.
                file = _Stoppable(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
                write(file)
                file.flush()
            content.set_result(file)
        except OSError:
            content.set_exception(Refusal("The server has no room on disk; try again later."))
        except Exception as error:
            content.set_exception(error)

    def _unfinished(self) -> dict[str, Future[BinaryIO]]:
        parcels = list(self._parcels.values())
        return {parcel.button: parcel.content for parcel in parcels if not parcel.content.done()}

    def is_building(self, button: str) -> bool:
        return button in self._unfinished()

    def building(self) -> list[Future[BinaryIO]]:
        return list(self._unfinished().values())

    def ready(self) -> list[tuple[str, str]]:
        """The address and name of each file that waits to be fetched."""
        return [
            (ADDRESS + ticket, parcel.name)
            for ticket, parcel in list(self._parcels.items())
            if parcel.content.done() and not parcel.content.exception()
        ]

    def take_failures(self) -> list[tuple[str, BaseException]]:
        return [
            (self._parcels.pop(ticket).name, failure)
            for ticket, parcel in list(self._parcels.items())
            if parcel.content.done() and (failure := parcel.content.exception())
        ]

    def take(self, ticket: str) -> Parcel | None:
        return self._parcels.pop(ticket, None)

    def clear(self) -> None:
        """Drop what is built, and stop what is being built."""
        self._parcels = {}
