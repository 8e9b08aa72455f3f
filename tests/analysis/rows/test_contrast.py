import numpy as np
import pytest

from pca_workbench.analysis.rows.contrast import contrast
from tests.reference.wine import wine


@pytest.mark.parametrize("scale", ["standard", "center", "robust"])
@pytest.mark.parametrize("positions", [[121], list(range(59))])
def test_features_rank_by_their_standardised_difference(positions, scale):
    fit = wine(scale=scale).fit
    chosen, others = fit.values[positions].mean(0), np.delete(fit.values, positions, 0).mean(0)
    sizes = (chosen - others) / fit.values.std(axis=0, ddof=1)
    order = np.argsort(-np.abs(sizes))[:4]
    found = contrast(fit, positions, most=4)
    assert [each.feature for each in found] == [fit.features[index] for index in order]
    expected = np.column_stack([sizes, chosen, others])[order]
    np.testing.assert_allclose([(d.size, d.selected_mean, d.other_mean) for d in found], expected)


def test_no_row_or_every_row_has_nothing_to_differ_from():
    assert contrast(wine().fit, []) == contrast(wine().fit, range(178)) == ()
