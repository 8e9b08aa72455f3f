import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_engine import PCA, shortcuts
from tests.engine.reference import assert_exact, correlated

RNG = np.random.default_rng(0)
SIGNAL = RNG.normal(size=(16_000, 8)) * 3 / np.arange(1, 9) @ RNG.normal(size=(8, 130))
NOISY = SIGNAL + RNG.normal(size=SIGNAL.shape)
TABLES = {
    "offset": NOISY + 1e4,
    "two values": np.where(NOISY > 0, 0.7, 0.1),
    "mostly zero": np.where(NOISY > 5, np.round(NOISY * 9) / 255, 0),
    "few distinct rows": NOISY[np.arange(16_000) % 40] + 0.1,
    "nearly low rank": SIGNAL + 1e-4 * NOISY[::-1],
    "faint tail": SIGNAL + 0.3 * (NOISY - SIGNAL),
    "faint tail in steps": np.round(SIGNAL + 0.3 * (NOISY - SIGNAL)) / 10,
    "mixed units": NOISY * np.geomspace(1e-3, 1e5, 130),
    "huge": NOISY * 1e25,
    "tiny": NOISY * 1e-25,
    "one tiny column": NOISY * np.r_[1e-25, np.ones(129)],
    "near zero": NOISY / 3,
    "with a constant": np.column_stack([NOISY, np.full(16_000, 0.1)]),
}


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("route", ["covariance", "lanczos", "gram"])
@pytest.mark.parametrize("name", TABLES)
def test_float32_keeps_the_documented_accuracy(name, route, scale, monkeypatch):
    if route == "lanczos":
        monkeypatch.setattr(shortcuts, "_affordable_steps", lambda *_: 60)
    table = (TABLES[name].T if route == "gram" else TABLES[name]).astype(np.float32)
    centred = table.astype(float) - table.astype(float).mean(axis=0)
    if scale:
        centred /= np.where(np.ptp(table, axis=0) > 0, centred.std(axis=0), 1)
    pca = PCA(9, scale=scale)
    scores = pca.fit_transform(table)
    factor = np.linalg.qr(centred.T if route == "gram" else centred, mode="r")
    expected = np.linalg.svd(factor, compute_uv=False)[:9] ** 2 / (len(table) - 1)
    assert_allclose(pca.explained_variance_, expected, rtol=1e-6)
    assert_allclose(scores.astype(float).var(axis=0, ddof=1), expected, rtol=1e-5)
    assert_array_equal(scores, pca.transform(table))


def test_the_quick_route_runs_only_where_it_is_exact_enough():
    assert PCA(5).fit(TABLES["offset"].astype(np.float32))._in_float32
    assert not PCA(9).fit(TABLES["nearly low rank"].astype(np.float32))._in_float32
    assert not PCA(5).fit(TABLES["offset"])._in_float32


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(200_003, 10), (50, 40_001)])
def test_narrow_and_wide_tables_take_it_too(shape, order):
    table = np.asarray(correlated(*shape) + 50, dtype=np.float32, order=order)
    pca = PCA(2, scale=True).fit(table)
    assert pca._in_float32
    assert_exact(pca, table)
    assert_allclose(pca.scale_, table.std(axis=0, dtype=float), rtol=1e-7)
    assert_allclose(pca.mean_, table.mean(axis=0, dtype=float), rtol=1e-9)


def test_an_offset_hidden_from_the_sampled_rows_costs_no_accuracy():
    table = (correlated(128 * 1600, 10) + 1000).astype(np.float32)
    table[::1600] -= 30
    assert_exact(PCA(2).fit(table), table)


@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (np.inf, "infinity")])
def test_a_value_that_is_not_finite_is_still_refused(value, cause):
    table = NOISY.astype(np.float32)
    table[15_998, 7] = value
    with pytest.raises(ValueError, match=cause):
        PCA(2).fit(table)


def test_columns_that_are_all_rounded_alike_cost_no_accuracy():
    for low in (0.1, 0.3, 0.45):
        table = np.where(SIGNAL[:, :1] + 0.2 * (NOISY - SIGNAL) > 0, 0.77, low).astype(np.float32)
        found = PCA(1).fit(table).explained_variance_[0]
        assert found == pytest.approx(np.linalg.eigvalsh(np.cov(table.T))[-1], rel=3e-7)


@pytest.mark.parametrize("offset", [0, 2, 5, 30, 1e4])
def test_scores_keep_six_digits_of_their_spread(offset):
    table, pca = (NOISY + offset).astype(np.float32), PCA(8, whiten=True)
    scores = pca.fit_transform(table)
    assert pca._in_float32
    assert np.sqrt(np.mean((scores - pca.transform(table.astype(float))) ** 2, axis=0)).max() < 2e-6
