"""Whether a column is mostly empty depends on the rows that the filter leaves."""

import numpy as np

from pca_workbench.analysis.arrays import blocks
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.profile import data_rows, table_profile
from pca_workbench.analysis.preparation.filters import rows_outside
from pca_workbench.analysis.roles.assign import Roles, assigned_roles, suggested_roles
from pca_workbench.analysis.roles.evidence import Surroundings
from pca_workbench.analysis.roles.numbers import number_roles
from pca_workbench.analysis.roles.reasons import MOSTLY_EMPTY
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Table


def filtered_roles(table: Table, settings: Settings) -> Roles:
    """The assigned roles. A question asked in one wave only is a feature just in that wave."""
    roles, chosen = assigned_roles(table, settings), dict(settings.roles)
    if not settings.where:
        return roles
    changed = _changed_by(table, settings.where)
    return {**roles, **{name: role for name, role in changed.items() if name not in chosen}}


@once
def _changed_by(table: Table, where: tuple[str, ...]) -> Roles:
    gappy = np.flatnonzero(table_profile(table).gaps)
    if not len(gappy):
        return {}
    rows = np.setdiff1d(data_rows(table), rows_outside(table, where), assume_unique=True)
    empty = np.zeros(len(table.number_columns), dtype=bool)
    for block in blocks(len(gappy), len(rows)):
        cells = table.numbers[np.ix_(rows, gappy[block])]
        empty[gappy[block]] = np.isnan(cells).mean(axis=0) > 0.5
    roles, columns = suggested_roles(table), list(zip(table.number_columns, empty, strict=True))
    changed = {
        n: MOSTLY_EMPTY for n, is_empty in columns if is_empty and roles[n].role == "feature"
    }
    if filled := [n for n, is_empty in columns if not is_empty and roles[n] == MOSTLY_EMPTY]:
        among = Surroundings(table)
        among.mostly_empty = empty
        judged = number_roles(among)
        changed |= {name: judged[name] for name in filled if judged[name].role != "label"}
    return changed
