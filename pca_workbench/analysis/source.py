"""Where a table comes from: a file, perhaps with annotations, or a built-in example."""

from dataclasses import dataclass
from pathlib import Path

from pca_workbench.analysis.data.examples import EXAMPLES, example_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Limits, ReadOptions, Table, join_annotations, read_table


@dataclass(frozen=True)
class File:
    name: str  # as the user knows it
    path: Path


@dataclass(frozen=True)
class Source:
    data: File | str  # a string is a key of EXAMPLES
    annotations: File | None = None

    @property
    def name(self) -> str:
        return self.data.name if isinstance(self.data, File) else EXAMPLES[self.data].title

    @property
    def first_settings(self) -> Settings:
        return EXAMPLES[self.data].settings if isinstance(self.data, str) else Settings()

    def read(self, options: ReadOptions, limits: Limits | None = None) -> Table:
        if isinstance(self.data, str):
            return example_table(self.data)
        table = read_table(self.data.path, options, limits)
        return join_annotations(table, self.annotations.path, limits) if self.annotations else table
