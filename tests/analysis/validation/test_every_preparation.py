"""Each experiment under each way of preparing a table, and within the memory it asks for."""

import tracemalloc

import numpy as np
import pytest

from pca_workbench.analysis.preparation.presets import steps_for
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.teaching.walkthrough import walkthrough
from pca_workbench.analysis.validation import crosscheck, factor_analysis, knn, lda, reconstruction
from pca_workbench.notes import Refusal
from tests.analysis.preparation.kinds import counts, named
from tests.tables import measurements, table_of

GROUPS = {"treatment": ["no", "yes"] * 20, "site": list("aabbc") * 8}
CHANGES = {
    "counts": steps_for("counts") | {"most_variable": 12},
    "intensities": steps_for("intensities"),
    "composition": steps_for("composition"),
    "spectra": steps_for("spectra") | {"derivative": 1},
    "series": steps_for("series"),
    "filter": {"where": ("site!=a",)},
    "categories": {"roles": {"site": "feature"}, "scale": "center", "most_variable": 5},
}


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("name", CHANGES)
def test_every_experiment_gives_a_sound_answer(name, gaps):
    values = counts(samples=40, genes=24, reads=1e5)
    values[[3, 8, 20], [0, 5, 9]] *= np.nan if gaps else 1
    result = analyze(table_of(named(values, "g{}x") | GROUPS), Settings().changed(**CHANGES[name]))
    fit = result.fit

    assert crosscheck.cross_check(fit).agrees
    assert np.nanmax(reconstruction.feature_errors(fit, fit.rank)[0]) < 1e-3
    walk = walkthrough(result, 4)
    np.testing.assert_allclose(walk.projected, result.scores(walk.components)[:5], atol=1e-9)
    tried = knn.Experiment("treatment")
    whole = knn.with_components(fit, tried, fit.rank)
    assert whole.mistakes == knn.compare(fit, tried).unreduced.mistakes
    assert np.isfinite(lda.discriminant(fit, "treatment").scores).all()
    if name == "categories":
        with pytest.raises(Refusal, match="which a category does not have"):
            factor_analysis.contest(fit)
    elif not gaps:
        assert set(factor_analysis.contest(fit).features) <= set(fit.features)


@pytest.mark.parametrize(("rows", "width"), [(800, 40), (40, 1500)])
@pytest.mark.parametrize(
    ("module", "run"),
    [
        (knn, lambda fit: knn.compare(fit, knn.Experiment("kind", "folds"))),
        (lda, lambda fit: lda.discriminant(fit, "kind")),
        (crosscheck, crosscheck.cross_check),
        (reconstruction, lambda fit: reconstruction.feature_errors(fit, 3)),
    ],
)
def test_an_experiment_stays_within_the_memory_that_it_reserves(module, run, rows, width):
    def fitted(rows, width):
        columns = measurements(rows, width) | {"kind": ["a", "b"] * (rows // 2)}
        return analyze(table_of(columns), Settings(log=True, snv=True)).fit

    run(fitted(30, 4))  # imports are not the experiment's
    fit = fitted(rows, width)
    tracemalloc.start()
    run(fit)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert module.memory(fit) / 5 < peak < module.memory(fit)
