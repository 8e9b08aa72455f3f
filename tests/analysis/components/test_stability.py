import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_workbench.analysis.components.stability import loading_intervals, stability
from tests.reference.rates import coverage
from tests.reference.wine import wine
from tests.simulated import awkward_tables, draw, result_of, two_blocks


@pytest.mark.parametrize(("rows", "width", "tables"), [(100, 6, 60), (9000, 4, 25), (50, 72, 20)])
def test_intervals_cover_the_population_values(rows, width, tables):
    share, *loadings = coverage(rows, width, tables)
    assert share > 0.87
    assert all(0.88 < rate < 0.995 for rate in loadings)


def test_share_intervals_are_as_wide_as_a_plain_bootstrap_gives():
    fit, rng = wine().fit, np.random.default_rng(1)
    samples = (fit.values[rng.integers(178, size=178)] for _ in range(600))
    shares = [np.linalg.eigvalsh(np.corrcoef(sample.T))[:-4:-1] / 13 for sample in samples]
    widths = np.ptp(np.quantile(shares, [0.025, 0.975], axis=0), axis=0)
    trust = stability(fit)
    assert_allclose((trust.high - trust.low)[:3], widths, rtol=0.15)


def test_verdicts_tell_stable_from_tied_from_noise():
    loadings = np.kron(np.diag([3, 1.2, 1.2]), np.ones(4))
    verdicts = stability(result_of(draw(np.random.default_rng(0), 400, loadings)).fit).verdicts
    texts = ["Stable", "Tied with PC3", "Tied with PC2", "No different from noise"]
    assert [verdict.text for verdict in verdicts[:4]] == texts


def test_intervals_follow_a_flip():
    low, high = loading_intervals(wine(), 1, [0, 5])
    assert_allclose(loading_intervals(wine(flipped=(1,)), 1, [0, 5]), (-high, -low))


@pytest.mark.parametrize("values", awkward_tables().values(), ids=awkward_tables())
def test_awkward_tables_give_intervals_or_none(values):
    result = result_of(values)
    trust, ends = stability(result.fit), loading_intervals(result, 0, [0, 1], weights=True)
    assert (trust is None) == (ends is None) == (len(values) < 10)
    if trust:
        assert np.isfinite([*trust.low, *trust.high, *np.ravel(ends)]).all()


def test_a_table_of_one_pattern_leaves_no_doubt():
    result = result_of(awkward_tables()["rank 1"])
    trust = stability(result.fit)
    assert_allclose([trust.low, trust.high], 1)
    assert_allclose(np.abs(loading_intervals(result, 0, [0, 1, 2])), 1)


def test_four_times_the_rows_halve_an_interval():
    values = draw(np.random.default_rng(0), 16_000, two_blocks(6))
    few, many = (stability(result_of(values[:rows]).fit) for rows in (4_000, 16_000))
    assert (few.high - few.low)[0] / (many.high - many.low)[0] == pytest.approx(2, rel=0.15)


def test_only_components_above_noise_are_said_to_come_out_again():
    result = result_of(draw(np.random.default_rng(0), 2000, np.array([[3, 3, 3, 0.3]])))
    trust = stability(result.fit)
    assert trust.verdicts[1].text == "Stable, but small"
    assert trust.summary(result).startswith("PC1 would")
