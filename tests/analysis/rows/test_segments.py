from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from pca_workbench.analysis.rows.segments import segments
from pca_workbench.notes import Refusal
from tests.reference.wine import wine
from tests.simulated import awkward_tables, result_of
from tests.verdict_rates import CLOUDS, grouped, natural_counts


def changed(result, **changes):
    return replace(result, settings=result.settings.changed(**changes))


def test_wine_has_three_natural_segments_like_its_cultivars():
    found = segments(wine())
    assert (found.count, found.natural) == (3, True)
    assert adjusted_rand_score(wine().fit.groups("cultivar").codes, found.codes) > 0.85
    assert found.split.kept_overall > 0.95


def test_a_group_cut_in_two_is_not_natural_and_the_verdict_says_what_is():
    found = segments(wine(segments=5))
    assert not found.natural
    assert "With 3 segments they would be natural groups." in found.verdict


@pytest.mark.parametrize(("rows", "count"), [(150, 4), (2_000, 7), (130_000, 3)])
def test_segments_are_as_tight_as_scikit_learns(rows, count):
    result = result_of(CLOUDS["skewed"](np.random.default_rng(1), rows), segments=count)
    found = segments(result)
    scores = result.fit.scores(range(found.width))
    misfit = np.square(scores - found.split.centres[found.codes]).sum()
    assert misfit < 1.02 * KMeans(count, n_init=3, random_state=0).fit(scores).inertia_
    assert list(found.split.sizes) == sorted(np.bincount(found.codes), reverse=True)


@pytest.mark.parametrize("kind", CLOUDS)
def test_one_cloud_is_seldom_called_natural(kind):
    assert len(natural_counts(CLOUDS[kind], 120, tables=10)) <= 1


@pytest.mark.parametrize("groups", [2, 3, 5])
def test_planted_groups_are_found_and_counted(groups):
    counts = natural_counts(lambda rng, rows: grouped(rng, rows, groups), 250, tables=5)
    assert counts == [groups] * 5


def test_categories_that_agree_make_natural_groups():
    def classes(rng, rows):
        kinds = rng.integers(3, size=(rows, 1))
        answers = np.where(rng.random((rows, 10)) < 0.8, kinds, rng.integers(3, size=(rows, 10)))
        return np.array(list("abc"))[answers]

    assert natural_counts(classes, 300, tables=3) == [3, 3, 3]


def test_a_far_row_hides_no_groups_and_makes_none():
    rng = np.random.default_rng(0)
    values, cloud = grouped(rng, 200, 3), CLOUDS["normal"](rng, 200)
    values[0], cloud[0] = 12 * values[::3].mean(axis=0), 30
    found = segments(result_of(values, scale="center"))
    assert found.natural and found.split.separation.groups == 3
    assert "too small to call a group" in found.verdict
    assert not segments(result_of(cloud)).natural


def test_slices_of_a_round_cloud_do_not_keep_their_rows():
    found = segments(result_of(np.random.default_rng(3).normal(size=(300, 2)), segments=5))
    assert found.split.kept_overall < 0.85


@pytest.mark.parametrize(
    "settings",
    [{"flipped": (0, 2)}, {"convention": "spss"}, {"rotation": "promax"}, {"components": 1}],
)
def test_how_components_are_shown_changes_no_segment(settings):
    np.testing.assert_array_equal(segments(wine(**settings)).codes, segments(wine()).codes)


def test_typical_rows_are_nearest_their_centre():
    found = segments(wine())
    away = np.linalg.norm(wine().fit.scores(range(3))[:, None] - found.split.centres, axis=2)
    np.testing.assert_array_equal(found.split.typical, np.argsort(away, axis=0)[:5].T)


def test_a_name_follows_its_rows_when_the_segments_are_renumbered():
    named = changed(wine(), **segments(wine()).naming(0, "Light"))
    light = segments(named).positions(0)
    after = segments(wine(**vars(named.settings) | {"excluded": tuple(light[:20].tolist())}))
    assert after.names == ("Segment 1", "Segment 2", "Light")
    assert np.isin(after.result.fit.rows[after.positions(2)], light).mean() > 0.9
    assert not list(after.notes)


@pytest.mark.parametrize("count", [2, 8])
def test_a_name_is_set_aside_when_its_segment_is_merged_or_cut(count):
    named = changed(wine(), **segments(wine()).naming(0, "Light"))
    after = segments(changed(named, segments=count))
    assert "Light" not in after.names
    assert [(note.code, "Light" in note.text) for note in after.notes] == [("segment-names", True)]
    assert segments(changed(after.result, segments="auto")).names[0] == "Light"


def test_no_two_segments_share_a_name():
    found = segments(wine(segment_names=("Segment 2", "", "Segment 2")))
    assert len(set(found.names)) == 3


def test_there_are_no_more_segments_than_different_rows():
    found = segments(result_of(np.repeat([[0.0, 1], [3, 2], [9, 0]], 10, axis=0), segments=6))
    assert found.split.sizes.tolist() == [10, 10, 10]
    assert [note.code for note in found.notes] == ["segment-count"]


@pytest.mark.parametrize("name", awkward_tables())
def test_awkward_tables_get_segments_or_a_reason(name):
    result = result_of(awkward_tables()[name])
    if result.fit.n_rows < 6:
        with pytest.raises(Refusal, match="at least 6 rows"):
            segments(result)
        return
    found = segments(result)
    assert found.split.sizes.sum() == result.fit.n_rows and found.split.sizes.min() > 0
    words = f"{found.verdict} {found.evidence} {found.steadiness} {found.finding}"
    assert "nan" not in words and "inf" not in words
