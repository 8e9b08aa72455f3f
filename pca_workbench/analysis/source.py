"""Where a table comes from: a file or frame, perhaps with annotations, or a built-in example."""

from dataclasses import dataclass
from pathlib import Path

from pca_workbench.analysis.data.examples import EXAMPLES, example_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import (
    Frame,
    Limits,
    ReadOptions,
    Table,
    join_annotations,
    read_frame,
    read_table,
)
from pca_workbench.reading.guesses import as_in_format_1


@dataclass(frozen=True)
class File:
    name: str  # as the user knows it
    path: Path


@dataclass(frozen=True, eq=False)
class InMemory:
    name: str
    frame: Frame


@dataclass(frozen=True)
class Source:
    data: File | InMemory | str  # a string is a key of EXAMPLES
    annotations: File | InMemory | None = None

    @property
    def name(self) -> str:
        return EXAMPLES[self.data].title if isinstance(self.data, str) else self.data.name

    @property
    def first_settings(self) -> Settings:
        return EXAMPLES[self.data].settings if isinstance(self.data, str) else Settings()

    def table(self, settings: Settings, limits: Limits | None = None) -> Table:
        """The data and its annotations, each read as the settings say."""
        options = settings.reading
        if isinstance(self.data, str):
            return example_table(self.data)
        if isinstance(self.data, File):
            table = read_table(self.data.path, options, limits)
        else:
            table = read_frame(self.data.frame, options, limits)
        if not (about := self.annotations):
            return table
        other = about.path if isinstance(about, File) else about.frame
        return join_annotations(table, other, limits, settings.annotation_reading)

    def read(self, options: ReadOptions, limits: Limits | None = None) -> Table:
        """As format 1 read it. The scripts that were exported with that format call this."""
        then = Settings(as_in_format_1(options), as_in_format_1(ReadOptions()))
        return self.table(then, limits)
