"""The most that any method can find in the lognormal tables of `unusual_rates`.

The oracle knows the distribution of the rows, and that a fault is one cell about 10 standard
deviations above its column's mean. By Neyman and Pearson's lemma, no test that marks 3% of ordinary
rows finds more than their likelihood ratio does. The learner is told only that the columns are
lognormal with three factors, and estimates the rest from the table's rows.

Run as a module, prints the figures in docs/outliers.md.
"""

import numpy as np
from scipy.special import logsumexp

from tests.reference.unusual_rates import SHAPES, show

FACTORS, ORDINARY, FAULTY = 3, 600, 200


def _log_ratios(scores, loadings, noise, sigma, slips):
    """For each cell, of its being the fault against its being ordinary. `slips` is the mean and
    the deviation of a fault's logarithm."""
    weighted = loadings / noise
    solved = np.linalg.solve(np.eye(FACTORS) + weighted @ loadings.T, weighted)
    stiffness = (1 - (loadings * solved).sum(axis=0)) / noise
    pulls = (scores - scores @ solved.T @ loadings) / noise
    as_fault = np.square((sigma * scores - slips[0]) / slips[1])
    return (pulls**2 / stiffness - np.log(stiffness) - as_fault) / 2


def _learnt(scores):
    """Centre, loadings and noise. The noise borrows ten rows' worth of the usual."""
    rows, centre = len(scores), scores.mean(axis=0)
    _, sizes, axes = np.linalg.svd(scores - centre, full_matrices=False)
    loadings = sizes[:FACTORS, None] * axes[:FACTORS] / np.sqrt(rows)
    left = rows * (scores.var(axis=0) - np.square(loadings).sum(axis=0))
    return centre, loadings, (left + 10 * np.median(left) / rows) / (rows - FACTORS + 9)


def rates(sigma, rows, width, tables):
    rng, found = np.random.default_rng(0), []
    for _ in range(tables):
        loadings = rng.normal(size=(FACTORS, width))
        noise = 1 / (1 + np.square(loadings).sum(axis=0))
        loadings *= np.sqrt(noise)
        count = rows + ORDINARY + FAULTY
        scores = rng.normal(size=(count, FACTORS)) @ loadings
        scores += np.sqrt(noise) * rng.normal(size=(count, width))
        # As there, a fault's size comes from a sample of its column, and so varies.
        sample = np.exp(sigma * rng.normal(size=(min(rows + 220, 1_000), FAULTY)))
        slips = np.log(sample.mean(axis=0) + 10 * sample.std(axis=0))
        old, new, columns = scores[:rows], scores[rows:], rng.integers(width, size=FAULTY)
        new[np.arange(FAULTY), columns] = slips / sigma
        outcome = []
        for centre, *model in ((0, loadings, noise), _learnt(old)):
            law = (slips.mean() - sigma * centre, slips.std())
            ratios = _log_ratios(new - centre, *model, sigma, law)
            faulty, ordinary = np.split(logsumexp(ratios, axis=1), [FAULTY])
            outcome += [np.mean(faulty > np.quantile(ordinary, 0.97))]
            outcome += [np.mean(ratios[:FAULTY].argmax(axis=1) == columns)]
        found.append(outcome)
    names = ("oracle found", "oracle blamed", "learner found", "learner blamed")
    return dict(zip(names, np.mean(found, axis=0).tolist(), strict=True))


if __name__ == "__main__":
    for sigma in (0.6, 1):
        for shape in SHAPES:
            show(sigma, shape, shares=rates(sigma, *shape))
