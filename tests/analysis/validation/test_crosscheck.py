from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import hadamard

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.crosscheck import compared, cross_check
from tests.tables import measurements, table_of


@pytest.mark.parametrize("scale", ["standard", "center", "robust", "pareto"])
@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
def test_the_examples_agree(name, scale):
    fit = fit_table(example_table(name), Settings(scale=scale))
    check = cross_check(fit)
    assert check.agrees and (check.rows, len(check.ours)) == (fit.n_rows, fit.rank)


@pytest.mark.parametrize(
    ("part", "noticed_in"), [("variances", "eigenvalues"), ("axes", "axes"), ("mean", "scores")]
)
def test_a_wrong_model_is_caught(part, noticed_in):
    fit = fit_table(example_table("wine"), Settings())
    wrong = replace(fit.model, **{part: getattr(fit.model, part) * 1.0001})
    check = compared(wrong, fit.values, standardise=True)
    assert not check.agrees and getattr(check, noticed_in).max() > 1e-5


def test_equal_eigenvalues_leave_their_axes_out():
    design = hadamard(8)[:, 1:4] * [2.5, 1.5, 1.5]
    table = table_of(dict(zip("abc", design.T, strict=True)))
    check = cross_check(fit_table(table, Settings(scale="center")))
    assert check.agrees and np.isnan(check.axes).tolist() == [False, True, True]


def test_a_large_table_is_checked_on_a_sample():
    check = cross_check(fit_table(table_of(measurements(100_050, 50)), Settings(snv=True)))
    assert check.agrees and check.rows == 100_000
