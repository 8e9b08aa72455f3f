"""Linear discriminant analysis, to set beside the PCA of the same rows."""

from dataclasses import dataclass

from pca_engine import Matrix, Vector
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.components.associations import between_groups
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.validation.classes import Classes, usable_classes
from pca_workbench.analysis.validation.splits import affordable_rows, working_bytes
from pca_workbench.notes import Note, Refusal, counted, shortened

MOST_ROWS = 20_000
ROWS_PER_INPUT = 3  # with fewer, LDA separates even groups drawn by lot


@dataclass(frozen=True, eq=False)
class Discriminant:
    classes: Classes
    scores: Matrix  # (rows, 1 or 2)
    ratios: Vector  # each axis's share of the separation between the groups
    notes: tuple[Note, ...]


@once
def discriminant(fit: Fit, column: str) -> Discriminant:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    classes = usable_classes(fit, column, _most_rows(fit))
    inputs, notes = _inputs(fit, classes)
    shares = between_groups(inputs, classes.codes)
    if not ((shares > 1e-12) & (shares < 1 - 1e-12)).any():
        raise Refusal(
            "LDA needs a feature that varies both between and within the groups of "
            f"“{shortened(column)}”, and there is none."
        )
    lda = LinearDiscriminantAnalysis().fit(inputs, classes.codes)
    scores = lda.transform(inputs)[:, :2]
    ratios = lda.explained_variance_ratio_[: scores.shape[1]]
    return Discriminant(classes, scores, ratios, classes.notes + notes)


def verdict(fit: Fit, column: str) -> str:
    lda = discriminant(fit, column)
    along_pc1 = between_groups(fit.scores([0])[lda.classes.positions], lda.classes.codes)[0]
    along_ld1 = between_groups(lda.scores, lda.classes.codes)[0]
    return (
        f"PCA never sees “{shortened(column)}” and follows the most variation; linear discriminant "
        "analysis (LDA) is told the groups and follows what separates them. The groups explain "
        f"{along_pc1:.0%} of the spread along PC1, and {along_ld1:.0%} along LDA's first axis."
    )


def memory(fit: Fit) -> int:
    return working_bytes(fit, _most_rows(fit), copies=8)


def _most_rows(fit: Fit) -> int:
    return min(MOST_ROWS, affordable_rows(fit, cells=4e6, work=2e9))


def _inputs(fit: Fit, classes: Classes) -> tuple[Matrix, tuple[Note, ...]]:
    values = fit.values[classes.positions]
    room = max(2, (len(values) - len(classes.sizes)) // ROWS_PER_INPUT)
    if len(fit.features) <= room:
        return fit.model.scaled(values), ()
    count = min(room, fit.rank)
    text = (
        f"With {len(fit.features):,} features for {len(values):,} rows, LDA could separate any "
        f"groups at all, so it is given only the first {counted(count, 'component')}."
    )
    return fit.model.keep(count).scores(values), (Note("lda-on-components", text),)
