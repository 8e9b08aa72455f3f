import numpy as np
import pytest

from pca_workbench.analysis.preparation.presets import steps_for
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from tests.simulated import result_of
from tests.tables import table_of

RANDOM = np.random.default_rng(0)
PARTS, LEVELS = RANDOM.uniform(5, 500, (20, 14)), RANDOM.uniform(0.5, 9, (20, 1))


@pytest.mark.parametrize("scale", ["center", "standard", "robust"])
@pytest.mark.parametrize(
    ("values", "steps"),
    [
        (PARTS[0] * LEVELS, steps_for("composition")),
        (PARTS[0] * LEVELS, steps_for("counts")),
        (PARTS[0] * LEVELS, {"normalise": "quotient"}),
        (PARTS[0] * LEVELS + 1e5 * LEVELS[::-1], {"snv": True}),
        (PARTS[0] + 1e3 * LEVELS, {"derivative": 1}),
    ],
)
def test_rows_that_differ_only_by_what_a_step_removes_are_refused(values, steps, scale):
    with pytest.raises(Refusal, match="Once prepared, all rows are the same"):
        result_of(values, **steps | {"scale": scale})


@pytest.mark.parametrize(
    ("first", "steps"),
    [
        (PARTS.sum(axis=1) / 9, {"normalise": "total", "scale": "robust"}),
        (np.exp(np.log(PARTS).mean(axis=1)), {"log": True, "log_kind": "ratio"}),
    ],
)
def test_a_column_that_a_step_makes_constant_is_left_out_and_named(first, steps):
    result = result_of(np.column_stack([first, PARTS]), **steps)
    np.testing.assert_allclose(result.fit.ratios, result_of(PARTS, **steps).fit.ratios, atol=1e-9)
    assert any(note.text.endswith(f"prepared: {result.fit.inputs[0]}.") for note in result.notes)


def test_a_slight_but_real_difference_is_kept():
    values = PARTS[0] * LEVELS * (1 + 1e-11 * RANDOM.normal(size=PARTS.shape))
    assert (
        result_of(values, **steps_for("composition")).fit.features == result_of(PARTS).fit.features
    )


@pytest.mark.parametrize(
    ("change", "steady"),
    [
        ("difference", (100 + 0.1 * np.arange(20)).round(1)),
        ("percent", 100 * 1.03 ** np.arange(20)),
    ],
)
def test_a_column_that_always_changes_alike_is_left_out(change, steady):
    table = table_of(
        {"year": 1980.0 + np.arange(20), "a": PARTS[:, 0], "b": PARTS[:, 1], "c": steady}
    )
    result = analyze(table, Settings(change=change, roles=(("c", "feature"),)))
    assert result.fit.features == ("a", "b")
