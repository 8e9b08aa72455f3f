import numpy as np
import pytest

from pca_workbench.analysis.data.examples import EXAMPLES, example_table
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.derived import (
    derivation,
    derived_columns,
    derived_notes,
    require_derived,
    with_derived,
)
from pca_workbench.analysis.rows.profiles import profile
from pca_workbench.analysis.rows.ranking import ranking
from pca_workbench.analysis.rows.segments import segments
from pca_workbench.notes import Refusal
from tests.reference.wine import wine
from tests.simulated import result_of
from tests.tables import matrix_of, measurements

BOTH = {"segments": "auto", "rank": "weights"}


def test_derived_columns_read_like_the_tables_own_and_share_its_cached_answers():
    plain = wine(**BOTH, excluded=(0,), selections=(("Mine", (0, 5, 6)),))
    fit = with_derived(plain).fit
    assert fit.is_categorical("Segment") and not fit.is_categorical("Rank")
    assert (fit.group_count("Segment"), fit.group_count("cultivar")) == (3, 3)
    assert fit.rows[fit.groups("Mine").cells() == "yes"].tolist() == [5, 6]
    assert fit.numbers("Rank")[fit.numbers("Index").argmax()] == 1
    assert segments(with_derived(plain)).split is segments(plain).split
    assert fit.columns("group") == ["cultivar"]


def test_each_result_keeps_its_own_derived_columns():
    three = with_derived(wine(segments=3))
    five = with_derived(type(three)(three.fit, three.settings.changed(segments=5)))
    assert (three.fit.group_count("Segment"), five.fit.group_count("Segment")) == (3, 5)


def test_a_name_that_the_file_has_stays_the_files():
    own = np.arange(60.0)
    result = result_of(matrix_of(measurements()), {"Rank": own}, rank="weights")
    assert {name: c.title for name, c in derived_columns(result).items()} == {
        "Index": "Index",
        "Rank (added)": "Rank",
    }
    np.testing.assert_array_equal(with_derived(result).fit.numbers("Rank"), own)


@pytest.mark.parametrize(("rows", "slack"), [(60, 0), (24_000, 3)])
def test_fitted_rows_taken_as_new_get_the_same_columns(rows, slack):
    result = result_of(matrix_of(measurements(rows)), components=1, flipped=(0,), **BOTH)
    fit = with_derived(result).fit
    again = derivation(result).columns(result.model, fit.values[::3])
    np.testing.assert_array_equal(again["Segment"], fit.groups("Segment").cells()[::3])
    np.testing.assert_allclose(again["Index"], fit.numbers("Index")[::3])
    np.testing.assert_allclose(again["Rank"], fit.numbers("Rank")[::3], atol=slack)


def test_what_cannot_apply_gives_a_note_and_no_column():
    result = wine(rank="weights", snv=True)
    assert not derived_columns(result)
    assert [note.code for note in derived_notes(result)] == ["no-ranking"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"segments": 1}, "from 2 to 20 segments"),
        ({"segments": 500}, "not 500"),
        ({"rank": "pc1", "lower_is_better": ("price",)}, "price"),
    ],
)
def test_flags_that_cannot_be_met_are_refused(settings, words):
    with pytest.raises(Refusal, match=words):
        require_derived(wine(**settings))


def test_the_supplier_example_shows_segments_and_a_ranking_in_any_year():
    table, settings = example_table("suppliers"), EXAMPLES["suppliers"].settings
    (note,) = ranking(analyze(table, settings)).notes
    for result in (analyze(table, settings), analyze(table, settings.changed(**note.fix.changes))):
        assert (segments(result).count, segments(result).natural) == (4, True)
        assert ranking(result).lower_is_better == settings.lower_is_better
    assert result.fit.numbers("Year").tolist() == [2024] * 50
    assert not list(ranking(result).notes)


@pytest.mark.parametrize("asked", [BOTH, {"segments": "auto"}, {"rank": "weights"}])
def test_a_profile_lists_derived_columns_but_does_not_explain_by_them(asked):
    result = with_derived(wine(**asked, selections=(("Mine", tuple(range(30))),)))
    fit, added = result.fit, tuple(derived_columns(result))
    found = profile(fit, range(40), added=added)
    traits = {trait.column: trait for trait in found.traits}
    assert set(added) <= set(traits)
    assert (traits["Mine"].value, traits["Mine"].inside, traits["Mine"].outside) == ("yes", 0.75, 0)
    if "rank" in asked:
        assert traits["Index"].inside == pytest.approx(fit.numbers("Index")[:40].mean())
    assert found.sentence == profile(fit, range(40)).sentence
