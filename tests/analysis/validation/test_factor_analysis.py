import numpy as np
import pytest
from sklearn.decomposition import PCA, FactorAnalysis
from sklearn.model_selection import KFold, cross_val_score

from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.factor_analysis import contest
from pca_workbench.notes import Refusal
from tests.tables import measurements, table_of


def contest_of(columns):
    return contest(fit_table(table_of(columns), Settings(scale="center")))


def two_factors(noise):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(400, 2)) @ rng.normal(size=(2, 12))
    values += noise * rng.normal(size=values.shape)
    return values, {f"v{index}": column for index, column in enumerate(values.T)}


def test_unequal_noise_favours_factor_analysis_with_the_true_count():
    noise = np.linspace(0.3, 2.5, 12)
    values, columns = two_factors(noise)
    found, folds = contest_of(columns), KFold(5, shuffle=True, random_state=42)
    for place, count in enumerate((1, 2)):
        for curve, model, tolerance in (
            (found.pca, PCA(count), 1e-9),
            (
                found.factors,
                FactorAnalysis(count, svd_method="lapack", noise_variance_init=values.var(axis=0)),
                0.01,
            ),
        ):
            expected = cross_val_score(model, values, cv=folds).mean()
            assert curve.means[place] == pytest.approx(expected, abs=tolerance)
    assert found.factors.counts[found.factors.peak] == 2 < found.pca.counts[found.pca.peak]
    overall = found.advantage(found.pca.peak)
    assert overall.gain > overall.margin > 0
    np.testing.assert_allclose(np.sqrt(found.factors.noise[1]), noise, atol=0.25)


def test_equal_noise_does_not():
    found = contest_of(two_factors(1.0)[1])
    assert found.pca.counts[found.pca.peak] == 2
    overall = found.advantage(found.pca.peak)
    assert overall.gain < overall.margin


def test_derived_and_nearly_constant_features_are_named():
    columns = measurements(width=4)
    columns |= {
        "blend": 2 * columns["v0"] - columns["v1"] / 3,
        "once": np.append(0.5, np.zeros(59)),
    }
    found = contest_of(columns)
    assert [note.code for note in found.notes] == ["dependent-features", "nearly-constant"]
    assert "once" not in found.features
    assert np.isfinite([found.pca.means, found.factors.means]).all()


def test_a_wide_table_uses_a_stated_sample_of_features():
    found = contest_of(measurements(12, 500))
    assert len(found.features) == 64
    assert [note.text for note in found.notes] == ["This uses a random 64 of the 500 features."]


@pytest.mark.parametrize("shape", [(9, 5), (60, 2)])
def test_too_little_data_is_explained(shape):
    with pytest.raises(Refusal, match="at least 10 rows, 3 features"):
        contest_of(measurements(*shape))


def test_a_model_that_needs_fewer_dimensions_wins_although_both_end_level():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(350, 1)) + rng.normal(size=(350, 4)) * [1.2, 0.8, 0.15, 0.5]
    found = contest_of({f"v{index}": column for index, column in enumerate(values.T)})
    assert not found.advantage(found.pca.peak).clear
    assert found.verdict.startswith("Factor analysis needs only 1 factor")
    assert contest_of(two_factors(1.0)[1]).verdict.startswith(("With 2 components", "PCA desc"))
