import numpy as np
import pytest

from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.classes import usable_classes
from pca_workbench.notes import Refusal
from tests.tables import measurements, table_of


def classes_of(labels, most_rows=10_000):
    table = table_of(measurements(len(labels)) | {"kind": labels})
    return usable_classes(fit_table(table, Settings()), "kind", most_rows)


def test_unlabelled_rows_and_tiny_groups_are_left_out_and_named():
    classes = classes_of(["a"] * 5 + [None] * 4 + ["rare"] * 2 + ["b"] * 3)
    assert classes.positions.tolist() == [0, 1, 2, 3, 4, 11, 12, 13]
    notes = {note.code: note.text for note in classes.notes}
    assert "4 rows" in notes["unlabelled-rows"]
    assert "2 rows" in notes["tiny-groups"] and "(rare)" in notes["tiny-groups"]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["a"] * 6 + [None] * 2, "only one group"),
        (["a"] * 6 + ["b"] * 2, "only one is that large"),
        (list("aabbcc"), "none is that large"),
        ([f"g{index // 3}" for index in range(3003)], "1,001 groups"),
    ],
)
def test_what_cannot_be_learnt_is_explained(labels, cause):
    with pytest.raises(Refusal, match=cause):
        classes_of(labels)


def test_a_sample_keeps_proportions_and_small_groups():
    labels = np.random.default_rng(1).permutation(["a"] * 3000 + ["b"] * 996 + ["c"] * 4)
    classes = classes_of(labels.tolist(), most_rows=400)
    assert np.unique(labels[classes.positions], return_counts=True)[1].tolist() == [300, 100, 3]
    assert (np.diff(classes.positions) > 0).all()
    assert "403 of the 4,000" in classes.notes[0].text
