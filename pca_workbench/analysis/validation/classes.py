"""The rows from which a group column can be learnt, and a note on all the others."""

from dataclasses import dataclass

import numpy as np

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.notes import Note, Refusal, counted, listed, shortened

LEAST_PER_CLASS = 3
MOST_CLASSES = 1_000


@dataclass(frozen=True, eq=False)
class Classes:
    positions: Rows  # ascending
    codes: Rows  # as `Fit.groups` has them
    notes: tuple[Note, ...]

    @property
    def sizes(self) -> Rows:
        return np.unique(self.codes, return_counts=True)[1]


def usable_classes(fit: Fit, column: str, most_rows: int) -> Classes:
    """Rows that have a group of a useful size: all of them, or a stratified sample."""
    groups, name = fit.groups(column), f"“{shortened(column)}”"
    sizes = np.bincount(groups.codes + 1, minlength=len(groups.levels) + 1)
    unlabelled, sizes = int(sizes[0]), sizes[1:]
    usable = sizes >= LEAST_PER_CLASS
    _require_classes(name, int((sizes > 0).sum()), int(usable.sum()))

    notes = []
    if unlabelled:
        text = f"Left out here: {counted(unlabelled, 'row')} with no {name}."
        notes.append(Note("unlabelled-rows", text))
    if (tiny := ~usable & (sizes > 0)).any():
        text = (
            f"Left out here: {counted(int(sizes[tiny].sum()), 'row')} in groups of fewer than "
            f"{LEAST_PER_CLASS}, too few to learn from ({listed(groups.levels[tiny].tolist())})."
        )
        notes.append(Note("tiny-groups", text))
    codes = groups.codes.astype(np.intp)
    positions = np.flatnonzero(np.append(usable, False)[codes])
    if (eligible := len(positions)) > most_rows:
        positions = positions[_stratified(codes[positions], most_rows)]
    if len(positions) < eligible:
        text = (
            f"This uses a stratified sample of {len(positions):,} of the {eligible:,} rows: each "
            f"group in proportion, and at least {LEAST_PER_CLASS} rows of it."
        )
        notes.append(Note("sampled-rows", text))
    return Classes(positions, codes[positions], tuple(notes))


def _require_classes(name: str, present: int, usable: int) -> None:
    if present < 2:
        raise Refusal(
            f"{name} has {'only one group' if present else 'no values'} among the rows used, so "
            "there is nothing to tell apart. This needs two groups or more."
        )
    if usable < 2:
        raise Refusal(
            f"This needs two groups of at least {LEAST_PER_CLASS} rows each. Of the {present:,} "
            f"groups in {name}, {'only one is' if usable else 'none is'} that large."
        )
    if usable > MOST_CLASSES:
        raise Refusal(
            f"{name} has {usable:,} groups, and this handles up to {MOST_CLASSES:,}. "
            "Choose a column with fewer."
        )


def _stratified(codes: Rows, count: int) -> Rows:
    sizes = np.bincount(codes)
    quotas = np.maximum(np.round(sizes * count / len(codes)), LEAST_PER_CLASS)
    shuffled = np.random.default_rng(0).permutation(len(codes))
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
    place = np.arange(len(codes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.sort(by_class[place < np.repeat(quotas, sizes)])
