"""What the user says about a report."""

from collections.abc import Mapping
from dataclasses import dataclass

DEFAULT_TITLE = "Principal component analysis"
# Those between the first page and the methods, in their order.
SECTIONS: Mapping[str, str] = {
    "segments": "Segments",
    "ranking": "Ranking",
    "components": "What the components mean",
    "groups": "Groups and other columns",
    "unusual": "Unusual rows",
    "variance": "How much is kept",
}
ALL, NONE = "all", "none"


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    remarks: str = ""
    labels: bool = True
    sections: tuple[str, ...] = ()  # keys of SECTIONS, ALL or NONE; without any, all
    slides: bool = False  # it opens as slides; either way, it holds both forms

    def includes(self, section: str) -> bool:
        return not self.sections or section in self.sections or ALL in self.sections
