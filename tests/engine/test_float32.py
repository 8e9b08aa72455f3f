import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_engine import PCA, routes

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
    "with a constant": np.column_stack([NOISY, np.full(16_000, 0.1)]),
}


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("route", ["covariance", "lanczos"])
@pytest.mark.parametrize("name", TABLES)
def test_float32_keeps_the_documented_accuracy(name, route, scale, monkeypatch):
    if route == "lanczos":
        monkeypatch.setattr(routes, "_affordable_steps", lambda *_: 60)
    table = TABLES[name].astype(np.float32)
    centred = table.astype(float) - table.astype(float).mean(axis=0)
    if scale:
        centred /= np.where(np.ptp(table, axis=0) > 0, centred.std(axis=0), 1)
    pca = PCA(9, scale=scale)
    scores = pca.fit_transform(table)
    expected = np.linalg.svd(np.linalg.qr(centred, mode="r"), compute_uv=False)[:9] ** 2 / 15_999
    assert_allclose(pca.explained_variance_, expected, rtol=1e-6)
    assert_allclose(scores.astype(float).var(axis=0, ddof=1), expected, rtol=1e-5)
    assert_array_equal(scores, pca.transform(table))


def test_the_quick_route_runs_only_where_it_is_exact_enough():
    assert PCA(5).fit(TABLES["offset"].astype(np.float32))._in_float32
    assert not PCA(9).fit(TABLES["nearly low rank"].astype(np.float32))._in_float32
    assert not PCA(5).fit(TABLES["offset"])._in_float32
