import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.findings.purposes import to_interpret, to_keep
from pca_workbench.analysis.fitting.holdout import folds
from pca_workbench.analysis.retention import parallel_analysis
from pca_workbench.analysis.retention.parallel_analysis import noise
from pca_workbench.analysis.retention.rules import METHODS, advice, held_out_likelihood
from pca_workbench.analysis.settings import Share
from pca_workbench.figures.variance import cumulative_variance
from tests.reference.fitting_rates import on_skewed_noise
from tests.reference.wine import from_r, wine
from tests.simulated import awkward_tables, draw, result_of, two_blocks


@pytest.mark.parametrize(
    ("choice", "count"),
    [
        (Share(0.85), 6),
        (Share(1.0), 13),
        (1, 1),
        (99, 13),
        ("kaiser", 3),
        ("parallel", 3),
        ("broken-stick", 2),
    ],
)
def test_wine_keeps(choice, count):
    assert wine(components=choice).k == count


def test_minka_matches_scikit_learn():
    result = wine(components="mle")
    scaled = StandardScaler().fit_transform(result.fit.values)
    assert result.k == PCA("mle").fit(scaled).n_components_


def test_held_out_likelihood_matches_scikit_learn():
    fit, expected = wine().fit, []
    for fold in folds(fit):
        pipeline = make_pipeline(StandardScaler(), PCA(3))
        pipeline.fit(np.delete(fit.values, fold.positions, axis=0))
        expected.extend(pipeline.score_samples(fit.values[fold.positions]))
    assert len(expected) == 178
    assert held_out_likelihood(fit)[3] == pytest.approx(np.mean(expected))


@pytest.mark.parametrize("scale", ["standard", "center"])
def test_the_noise_line_matches_shuffling_in_r(scale):
    assert_allclose(noise(wine(scale=scale).fit).ratios, from_r("noise", scale), rtol=0.025)


@pytest.mark.parametrize(
    ("rows", "width", "scale"), [(130, 110, "standard"), (20, 400, "standard"), (20, 400, "center")]
)
@pytest.mark.parametrize("shuffled", [True, False])
def test_the_noise_line_of_larger_tables_matches_shuffling(
    rows, width, scale, shuffled, monkeypatch
):
    if not shuffled:
        monkeypatch.setattr(parallel_analysis, "LEAST_SHUFFLES", np.inf)
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, width)) * rng.lognormal(0, 0.6, width)
    fit = result_of(values, scale=scale).fit
    scaled = fit.model.scaled(values)
    spectra = [np.linalg.svdvals(rng.permuted(scaled, axis=0))[:10] ** 2 for _ in range(100)]
    expected = np.quantile(spectra, 0.95, axis=0) / np.square(scaled).sum()
    assert_allclose(noise(fit).ratios[:10], expected, rtol=0.05)


@pytest.mark.parametrize("rule", ["parallel", "mle", "cv"])
@pytest.mark.parametrize(("rows", "width"), [(500, 12), (40, 200)])
def test_planted_components_are_counted(rule, rows, width):
    values = draw(np.random.default_rng(0), rows, two_blocks(width))
    assert result_of(values, scale="center", components=rule).k == 2


def test_a_total_column_does_not_make_every_component_real():
    values = draw(np.random.default_rng(0), 500, two_blocks(12))
    fit = result_of(np.column_stack([values, values[:, :2].sum(axis=1)]), scale="center").fit
    assert max(advice(fit, "mle").count, advice(fit, "cv").count) <= 3


def test_noise_has_no_component_but_one_is_kept():
    result = result_of(np.random.default_rng(0).normal(size=(300, 10)), components="parallel")
    assert (advice(result.fit, "parallel").count, result.k) == (0, 1)


def test_rules_work_from_the_leading_components_alone():
    values = draw(np.random.default_rng(0), 150, two_blocks(70))
    fit = result_of(values, scale="center", solver="randomized").fit
    assert not fit.complete
    assert [advice(fit, rule).count for rule in ("parallel", "mle", "cv")] == [2, 2, 2]


@pytest.mark.parametrize("values", awkward_tables().values(), ids=awkward_tables())
def test_every_rule_answers_on_awkward_tables(values):
    fit = result_of(values).fit
    assert all(0 <= advice(fit, rule).count <= fit.rank for rule in METHODS)


def test_skewed_noise_seldom_gives_a_component():
    assert on_skewed_noise(40, 60, 20) <= 0.15


def test_each_number_of_components_has_its_purpose():
    assert (to_interpret(wine()).heading, to_keep(wine()).heading) == (
        "To interpret: 3",
        "To keep: 6 (85.1%)",
    )


def test_a_share_is_shown_only_while_it_is_kept():
    values = draw(np.random.default_rng(0), 300, two_blocks(200) / 3)
    short = result_of(values, solver="arpack")
    assert short.kept_share < 0.8
    assert "fall short of 85%" in to_keep(short).text
    charts = map(cumulative_variance, (wine(), wine(components=3), short))
    assert [[line.y0 for line in chart.layout.shapes] for chart in charts] == [[0.85], [], []]
