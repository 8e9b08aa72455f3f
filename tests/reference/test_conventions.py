import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.reference.wine import from_r, wine


@pytest.mark.parametrize("scale", ["standard", "center"])
@pytest.mark.parametrize("tool", ["prcomp", "factominer", "spss"])
def test_each_tool_is_matched(tool, scale):
    result, expected = wine(convention=tool, scale=scale), from_r("conventions", scale, tool)
    loadings = result.loadings(range(3))
    # prcomp leaves its signs to LAPACK.
    signs = np.sign((loadings * expected["loadings"]).sum(axis=0)) if tool == "prcomp" else 1
    count = len(expected["eigenvalues"])
    assert_allclose(result.eigenvalues[:count], expected["eigenvalues"], rtol=1e-7)
    assert_allclose(loadings * signs, expected["loadings"], rtol=1e-7, atol=1e-10)
    assert_allclose(result.scores(range(3))[:5] * signs, expected["scores"], rtol=1e-7)
