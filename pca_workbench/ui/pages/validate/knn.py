"""Nearest-neighbour accuracy, with and without PCA."""

import pandas as pd
import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import SCALE_NAMES
from pca_workbench.analysis.validation.knn import (
    MOST_NEIGHBOURS,
    TEST_SHARE,
    USUAL_SHARE,
    Comparison,
    Experiment,
    Outcome,
    compare,
    components_used,
    memory,
    verdict,
    with_components,
)
from pca_workbench.analysis.validation.splits import SEED
from pca_workbench.figures.knn import accuracy_curve
from pca_workbench.notes import counted
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.pages.validate.heavy import heavy
from pca_workbench.ui.pages.validate.target import choose_target

SCHEMES = {"holdout": f"Hold out {TEST_SHARE:.0%}", "folds": "Cross-validate"}
HELPS = {
    "Variance kept": "The share of the training rows' variance that these components carry.",
    "Accuracy": "The share of test rows that were put in their true group.",
    "Spread": "The standard deviation of the accuracy between the folds, in percentage points.",
}


def draw(result: Result) -> None:
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        experiment = _experiment(result)
    work = "Training and testing with each number of components…"
    with answer, heavy(work, memory(result.fit)):
        comparison = compare(result.fit, experiment)
        kept = with_components(result.fit, experiment, result.k)
    with answer:
        show.lead(verdict(experiment, comparison, kept))
        show.notes(comparison.notes)
    show.figure(accuracy_curve(comparison, kept), "accuracy")
    formats = {"Variance kept": "%.1f%%", "Accuracy": "%.2f%%", "Spread": "± %.2f"}
    show.table(_table(comparison, kept), formats, HELPS)
    show.caption(_method(experiment, comparison))


def _experiment(result: Result) -> Experiment:
    column = choose_target(result)
    scheme = st.radio(
        "Test",
        list(SCHEMES),
        format_func=SCHEMES.__getitem__,
        horizontal=True,
        help="A hold-out sets some rows aside once, to test on. Cross-validation cuts the rows "
        "into folds and tests on each in turn, which is steadier and shows the spread.",
        **controls.view(result, "scheme"),
    )
    whiten = st.toggle(
        "Whiten",
        help="Gives every kept component the same spread, so that faint ones count as much as "
        "strong ones.",
        **controls.view(result, "whiten"),
    )
    with st.popover("Options", icon=":material/tune:"):
        neighbours = st.number_input(
            "Neighbours",
            min_value=1,
            max_value=MOST_NEIGHBOURS,
            help="A test row gets the group that is most common among this many nearest rows.",
            **controls.bound(
                "neighbours",
                min(max(session.chosen_view().neighbours, 1), MOST_NEIGHBOURS),
                lambda count: session.change_view(neighbours=count),
            ),
        )
        if not result.fit.variables.categories:
            controls.choose("Scaling, on every page", SCALE_NAMES, **controls.setting("scale"))
    return Experiment(column, scheme, neighbours, whiten)


def _table(comparison: Comparison, kept: Outcome) -> pd.DataFrame:
    outcomes = {
        "Without PCA": comparison.unreduced,
        f"PCA for {USUAL_SHARE:.0%} of the variance: {components_used(comparison.usual)}": (
            comparison.usual
        ),
        f"PCA as in this analysis: {components_used(kept)}": kept,
        "Baseline: always the largest group": comparison.baseline,
    }
    frame = pd.DataFrame(
        {
            "Method": name,
            "Variance kept": None if outcome.share is None else 100 * outcome.share,
            "Accuracy": 100 * outcome.accuracy,
            "Spread": 100 * outcome.spread,
            "Mistakes": f"{outcome.mistakes:,} of {comparison.tested_rows:,}",
        }
        for name, outcome in outcomes.items()
    )
    return frame if len(kept.hits) > 1 else frame.drop(columns="Spread")


def _method(experiment: Experiment, comparison: Comparison) -> str:
    design = (
        f"{comparison.training_rows:,} rows train and {comparison.tested_rows:,} test"
        if experiment.scheme == "holdout"
        else f"Each of {len(comparison.usual.hits)} stratified folds is tested in turn"
    )
    sampled = any(note.code == "sampled-rows" for note in comparison.notes)
    return (
        f"{design} (seed {SEED}), with {counted(comparison.neighbours, 'neighbour')}. The "
        "preparation and the PCA are learnt from the training rows alone. Chance is judged by "
        "McNemar's exact test at 5%, on the rows where two methods differ."
        + (" Trained on every row, the accuracies would usually be higher." if sampled else "")
    )
