"""The result in a few plain sentences, the same on every page and in every export."""

from pca_workbench.analysis.findings.finding import Finding
from pca_workbench.analysis.findings.groups import association_verdict, group_ends
from pca_workbench.analysis.findings.story import component_finding, findings
from pca_workbench.analysis.findings.trust import how_many, is_noise, map_verdict

__all__ = [
    "Finding",
    "association_verdict",
    "component_finding",
    "findings",
    "group_ends",
    "how_many",
    "is_noise",
    "map_verdict",
]
