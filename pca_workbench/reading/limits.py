"""How large an input may be, and the refusal for each limit."""

import os
from dataclasses import dataclass
from typing import Self

from pca_workbench.container import memory_limits
from pca_workbench.notes import Refusal

MEGABYTE = 1 << 20
_BYTES_A_COLUMN = 100
_FILE = "PCA_WORKBENCH_MAX_FILE_MB"
_CELLS = "PCA_WORKBENCH_MAX_CELLS"
_COLUMNS = "PCA_WORKBENCH_MAX_COLUMNS"
_UNPACKED = "PCA_WORKBENCH_MAX_UNPACKED_MB"
_MEMORY = "PCA_WORKBENCH_MEMORY_MB"


class OverLimit(Refusal):
    """The input is too large, whatever else may be right or wrong with it."""


class TooSlow(OverLimit):
    """Reading ran out of time, so a second attempt would keep the user waiting too long."""


@dataclass(frozen=True)
class Limits:
    max_file_mb: int = 1024
    max_cells: int = 200_000_000
    max_columns: int = 100_000
    max_unpacked_mb: int = 2048
    memory_bytes: int | None = None  # what reading may use now; None for no bound

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            max_file_mb=_setting(_FILE, cls.max_file_mb),
            max_cells=_setting(_CELLS, cls.max_cells),
            max_columns=_setting(_COLUMNS, cls.max_columns),
            max_unpacked_mb=_setting(_UNPACKED, cls.max_unpacked_mb),
            memory_bytes=_free_of(_setting(_MEMORY, 0)),
        )

    def check_file(self, size: int) -> None:
        if size > self.max_file_mb * MEGABYTE:
            raise OverLimit(
                f"The file is {_megabytes(size)}, over the limit of {self.max_file_mb:,} MB; "
                f"save fewer rows or columns, or raise {_FILE}."
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.max_unpacked_mb * MEGABYTE:
            raise OverLimit(
                f"The file unpacks to more than the limit of {self.max_unpacked_mb:,} MB; "
                f"save fewer rows or columns, or raise {_UNPACKED}."
            )

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > self.max_columns:
            raise OverLimit(
                f"The table has {columns:,} columns, over the limit of {self.max_columns:,}; "
                f"save fewer columns, or raise {_COLUMNS}."
            )
        if rows * columns > self.max_cells:
            raise OverLimit(
                f"The table spans {rows:,} rows by {columns:,} columns, over the limit of "
                f"{self.max_cells:,} cells; save fewer rows or columns, or raise {_CELLS}."
            )

    def check_line(self, length: int) -> None:
        """No table within the column limit needs a line of this many bytes."""
        if length > max(self.max_columns * _BYTES_A_COLUMN, MEGABYTE):
            raise OverLimit(
                f"One line of the file is {_megabytes(length)} long, too long for the limit of "
                f"{self.max_columns:,} columns; save one row a line, or raise {_COLUMNS}."
            )

    def check_memory(self, need: int) -> None:
        if self.memory_bytes is not None and need > self.memory_bytes:
            raise OverLimit(
                f"This table needs about {_megabytes(need)} and there is not enough free memory "
                f"now; try again later, use a smaller file, or raise {_MEMORY}."
            )


def _free_of(budget_mb: int) -> int | None:
    """What is left of the budget or, without one, of a container's memory."""
    budget = budget_mb * MEGABYTE or min(memory_limits(), default=None)
    if budget is None:
        return None
    import psutil

    return max(0, budget - psutil.Process().memory_info().rss)


def _megabytes(size: int) -> str:
    return f"{-(-size // MEGABYTE):,} MB"


def _setting(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip()
    if not text:
        return default
    if not text.isdecimal() or int(text) == 0:
        raise Refusal(f"{variable} is set to “{text}”; set it to a whole number above 0.")
    return int(text)
