"""What every preparation step does."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from pca_engine import Matrix
from pca_workbench.analysis.arrays import blocks
from pca_workbench.notes import Note

Names = tuple[str, ...]


class Step(ABC):
    """A frozen dataclass of what was learnt from the fitted rows, saved with the model.

    A step treats each row alone, so fitted and new rows take one path, in blocks of any size.
    `names` are those of the columns that enter it.
    """

    overwrites: ClassVar[bool] = True  # False spares a copy of the table

    @property
    def removes(self) -> int:
        """How many numbers of each row the step takes away, which `undo` must be given."""
        return 0

    @abstractmethod
    def apply(self, values: Matrix) -> Matrix:
        """The values after the step. It may overwrite those given."""

    def changes(self, values: Matrix) -> bool:
        """False where the step would leave these values as they are."""
        return True

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        """Back to the units of `before`, which supplies whatever the step removed."""
        return after

    def names_after(self, names: Names) -> Names:
        return names

    def label(self) -> str | None:
        """A few words for the line under every title."""
        return None

    def sentence(self, names: Names) -> str | None:
        """For the methods paragraph."""
        return None

    def notes(self, names: Names) -> Iterator[Note]:
        return iter(())


def cached_rows(values: Matrix) -> Iterator[slice]:
    """Blocks of rows that stay in the processor's cache, even in a very wide table."""
    return blocks(len(values), values.shape[1], least=8)
