"""One small file for each guess, made from the same clean numbers."""

import numpy as np

from tests.reading.files import csv

ROWS = 40
NAMES = ["ash", "fat", "salt", "sugar"]
ANSWERS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


def clean(seed=0):
    return np.random.default_rng(seed).normal([50, 60, 70, 80], 5, (ROWS, 4)).round(2)


def skewed():
    return np.random.default_rng(1).lognormal(0, 0.8, (ROWS, 4)).round(2)


def ratings():
    return np.random.default_rng(2).integers(1, 6, (ROWS, 4))


def written(values, write=str, separator=",", above=(), below=(), names=NAMES):
    return csv([names, *above, *(map(write, row) for row in values.tolist()), *below], separator)


def with_cells(values, cell, places=((1, 0), (2, 1), (9, 1), (20, 3))):
    cells = values.astype(object)
    cells[tuple(zip(*places, strict=True))] = cell
    return cells


def labelled(values, last):
    labels = [f"firm {row}" for row in range(len(values) - 1)]
    return np.column_stack([np.array([*labels, last], dtype=object), values.astype(object)])


def counts(genes=80, samples=6):
    random = np.random.default_rng(3)
    return random.poisson(random.lognormal(4, 1.5, (genes, 1)), (genes, samples))


def gene_file(heading="gene_id", label="ENSG{:011}", extra=None, below=(), sample="s{}"):
    extra = extra or {}
    header = [heading, *extra, *map(sample.format, range(6))]
    body = (
        [label.format(7 * row + 1), *(column[row] for column in extra.values()), *values]
        for row, values in enumerate(counts().tolist())
    )
    return csv([header, *body, *below], "\t")


def minus_last(value):
    return f"{abs(value):.2f}{'-' * (value < 0)}"


def lap(value):
    return f"{value // 60:.0f}:{value % 60:05.2f}"


def point_thousands(value):
    return f"{value:,.0f}".replace(",", ".")


RESULTS = [[], ["PC1", "PC2", "PC3", "PC4"], *np.vstack([clean(1), clean(2)]).tolist()]
FILES = {
    "second-header": written(clean(), above=[["g", "g/l", "%", "kg"]]),
    "lines-below": written(clean(), below=[["Source: the laboratory"]]),
    "repeated-header": written(clean(), below=[NAMES, *clean(1).tolist()]),
    "totals-row": written(clean(), below=[clean().sum(axis=0).round(2)]),
    "long-rows": written(clean(), below=[[51, 61, 71, 81, 91], [52, 62, 72, 82]]),
    "stray-words": written(with_cells(clean(), "spilt", [(4, 1)])),
    "digit-codes": written(with_cells(ratings() + 10, "07")),
    "variable-descriptions": gene_file(extra={"Length": 500 + np.arange(80)}),
    "gene-table": gene_file(below=[["__no_feature", *range(9000, 9006)]]),
    "results-below": written(clean(), below=RESULTS),
    "namesake-row": written(
        labelled(np.vstack([clean(), [44, 66, 75, 73]]), "Total"), names=["firm", *NAMES]
    ),
    "missing-codes": written(with_cells(clean(), -200)),
    "zero-missing": written(with_cells(clean(), 0)),
    "dash-zero": written(with_cells(skewed(), "-")),
    "detection-limits": written(with_cells(skewed(), "<0.1")),
    "not-detected": written(with_cells(skewed(), "<LOD")),
    "trailing-minus": written(clean() - 62, minus_last),
    "plus-minus": written(clean(), "{} ± 0.3".format),
    "durations": written(clean(), lap),
    "worded-answers": written(ratings(), lambda value: ANSWERS[value - 1]),
    "point-thousands": written(clean() * 17, point_thousands, "\t"),
    "numbered-labels": csv(
        [[*NAMES, "race"], *([*row, "1. White"] for row in clean()), [*clean()[0], "2. Black"]]
    ),
    "written-once": csv(
        [["site", *NAMES], *([f"s{i}" * (i % 10 == 0), *row] for i, row in enumerate(clean()))]
    ),
    "converted-units": written(clean(), lambda v: f"{v} kg" if v > 62 else f"{1000 * v:.0f} g"),
    "marked-signs": written(
        clean() - 62, lambda value: f"{abs(value):.2f}{' CR' * bool(value < 0)}"
    ),
    "second-table": written(clean(), below=[[], NAMES, *np.log(clean()).round(2).tolist()]),
    "worked-rows": written(clean(), below=[clean().mean(axis=0).round(3)]),
    "aggregate-rows": written(labelled(clean(), "World"), names=["firm", *NAMES]),
    "numbers-as-text": written(
        with_cells(clean(), list("abcdefgh"), [(3 * row, 0) for row in range(8)])
    ),
}
