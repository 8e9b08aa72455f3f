import numpy as np
import pytest
from scipy.stats import rankdata, spearmanr
from sklearn.decomposition import PCA

from pca_workbench.analysis.rows import rank_intervals
from pca_workbench.analysis.rows.ranking import contrary_indicators, ranking
from pca_workbench.notes import Refusal
from tests.reference.wine import wine
from tests.simulated import awkward_tables, result_of

METHODS = ["weights", "textbook", "pc1"]
LOWER = ("malic_acid", "alcalinity_of_ash", "nonflavanoid_phenols")


def indicators(rows=40, seed=0):
    """Six measures of one merit. In v4 and v5 lower is better."""
    rng = np.random.default_rng(seed)
    merit = rng.normal(size=rows)
    return (merit[:, None] + 0.6 * rng.normal(size=(rows, 6))) * [1, 9, 2, 5, -3, -1] + 50, merit


def ranked(values, **settings):
    return ranking(result_of(values, lower_is_better=("v4", "v5"), **settings))


@pytest.mark.parametrize("method", METHODS)
def test_each_index_follows_its_recipe(method):
    result = wine(rank=method, lower_is_better=LOWER, components=4)
    raw = result.fit.raw() * [-1 if name in LOWER else 1 for name in result.fit.features]
    z = (raw - raw.mean(axis=0)) / raw.std(axis=0)
    pca = PCA(4, svd_solver="full").fit(z)
    scores = pca.transform(z) * np.sign(pca.components_.sum(axis=1))
    communalities = np.square(np.corrcoef(z.T, scores.T)[:13, 13:]).sum(axis=1)
    expected = {
        "weights": np.average(z * np.sqrt(177 / 178), axis=1, weights=communalities),
        "textbook": np.average(scores, axis=1, weights=pca.explained_variance_ratio_),
        "pc1": scores[:, 0],
    }[method]
    found = ranking(result)
    np.testing.assert_allclose(found.standings.index, expected, atol=1e-9)
    np.testing.assert_array_equal(found.standings.ranks, rankdata(-expected, "min"))
    assert found.parts(7).parts.sum() == pytest.approx(expected[7])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "shown", [{"flipped": (0, 1)}, {"convention": "spss"}, {"rotation": "varimax"}]
)
def test_how_components_are_shown_changes_no_rank(method, shown):
    plain, other = (ranking(wine(rank=method, **each)) for each in ({}, shown))
    np.testing.assert_array_equal(plain.standings.ranks, other.standings.ranks)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("width", [2, 6])
def test_marking_a_column_is_the_same_as_reversing_it(method, width):
    values = indicators()[0][:, :width]
    marked = result_of(values, rank=method, lower_is_better=("v0",), components=2)
    reversed_ = result_of(values * np.r_[-1, np.ones(width - 1)], rank=method, components=2)
    np.testing.assert_allclose(ranking(marked).standings.index, ranking(reversed_).standings.index)


@pytest.mark.parametrize("scale", ["standard", "center", "robust"])
def test_the_default_recovers_merit_and_no_weight_is_negative(scale):
    values, merit = indicators(200)
    found = ranked(values, scale=scale)
    assert spearmanr(found.standings.index, merit).statistic > 0.95
    assert found.weights.min() > 0 and found.weights.sum() == pytest.approx(1)


def test_an_indicator_that_counts_the_wrong_way_is_named():
    result = result_of(indicators()[0], rank="pc1", lower_is_better=("v4",))
    (note,) = ranking(result).notes
    assert note.warning and "v5 counts the wrong way" in note.text
    assert sorted(contrary_indicators(result)) == ["v4", "v5"]


def test_equal_rows_share_a_rank():
    values = indicators()[0]
    best = ranked(values).standings.order[0]
    found = ranked(np.vstack([values, values[best]]))
    assert sorted(found.standings.ranks)[:3] == [1, 1, 3]
    assert "share first place" in found.finding


def test_a_row_that_is_best_in_everything_is_clear_and_a_trade_off_is_not():
    values = indicators()[0]
    step = values.std(axis=0) * [1, 1, 1, 1, -1, -1]
    tilt = np.array([1, -1, 1, -1, 1, -1]) * step
    top = values.mean(axis=0) + np.array([5 * step, 3.5 * step + tilt, 3.5 * step - tilt])
    found = ranked(np.vstack([top, values]))
    span = found.intervals(np.arange(3))
    assert (span.best.tolist(), span.worst.tolist()) == ([1, 2, 2], [1, 3, 3])
    assert found.clear_of_next(3).tolist() == [True, False, True]
    assert found.rivals(1).tolist() == [2]
    assert found.certainty.startswith("The lead is clear.")


def test_intervals_cover_the_other_methods():
    found = ranking(wine(lower_is_better=LOWER))
    span = found.intervals(np.arange(178))
    for method in METHODS:
        ranks = ranking(wine(rank=method, lower_is_better=LOWER)).standings.ranks
        assert ((span.best <= ranks) & (ranks <= span.worst)).all()
    assert (span.worst_by_method - span.best_by_method).mean() < (span.worst - span.best).mean() / 2


def test_intervals_estimated_from_some_rows_are_near_those_from_all(monkeypatch):
    values, positions = indicators(1_500)[0], np.arange(0, 1_500, 30)
    exact = ranked(values).intervals(positions)
    monkeypatch.setattr(rank_intervals, "MOST_COMPARED", 500)
    rough = ranked(values).intervals(positions)
    np.testing.assert_allclose([rough.best, rough.worst], [exact.best, exact.worst], atol=15)


def test_an_estimate_is_not_given_as_a_reason():
    values = indicators()[0]
    best = ranked(values).standings.order[0]
    values[best, :2] = np.nan
    found = ranked(values)
    reasons, estimates = found.account(best).split("Empty in the file, and so estimated:")
    assert estimates == " v0 and v1." and "v0" not in reasons and "v1" not in reasons
    assert [note.code for note in found.notes] == ["estimated-ranks"]


def test_it_says_why_categories_and_relative_amounts_cannot_be_ranked():
    with pytest.raises(Refusal, match="cultivar"):
        ranking(wine(roles=(("cultivar", "feature"),)))
    with pytest.raises(Refusal, match="overall level"):
        ranking(wine(snv=True))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", awkward_tables())
def test_awkward_tables_are_ranked(name, method):
    found = ranking(result_of(awkward_tables()[name], rank=method))
    everyone = found.standings.order
    span, ranks = found.intervals(everyone), found.standings.ranks[everyone]
    assert ranks[0] == 1 and (span.best <= ranks).all() and (ranks <= span.worst).all()
    assert np.isfinite(found.weights).all()
    assert "nan" not in found.finding + found.certainty + found.account(0)


def test_a_lead_is_not_called_clear_while_the_leader_could_rank_second():
    rng = np.random.default_rng(109)  # ahead of each rival 19 times in 20, but not of all at once
    found = ranked(rng.normal(size=(25, 2)) @ rng.normal(size=(2, 6)) + rng.normal(size=(25, 6)))
    top = found.standings.order[:1]
    assert not len(found.rivals(top[0])) and found.intervals(top).worst[0] == 2
    assert found.certainty.startswith("The lead is narrow")
