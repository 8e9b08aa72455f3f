import numpy as np
import pytest

from pca_workbench.analysis.preparation.filtered_roles import filtered_roles
from pca_workbench.analysis.settings import Settings
from tests.simulated import result_of

NAMES = ["a", "b", "late", "early", "dropped", "latitude"]


@pytest.fixture(scope="module")
def waves():
    values = np.random.default_rng(0).normal(size=(300, 6))
    values[:200, [2, 5]], values[200:295, 3], values[200:, 4] = np.nan, np.nan, np.nan
    return result_of(values, {"wave": np.repeat(list("uvw"), 100).tolist()}, NAMES).fit.table


def features(table, **settings):
    roles = filtered_roles(table, Settings(**settings))
    return [name for name in NAMES if roles[name].role == "feature"]


def test_emptiness_is_judged_on_the_rows_inside_the_filter(waves):
    assert features(waves) == features(waves, where=("wave=u",)) == ["a", "b", "early", "dropped"]
    assert features(waves, where=("wave=w",)) == ["a", "b", "late"]


def test_the_users_own_roles_hold(waves):
    chosen = (("early", "feature"), ("late", "ignore"))
    assert features(waves, where=("wave=w",), roles=chosen) == ["a", "b", "early"]
