"""Does the table hold its variables in rows?"""

import re
from collections import Counter

import numpy as np

from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.roles.names import MEASURE, words_of
from pca_workbench.analysis.roles.reasons import Reason
from pca_workbench.notes import Fix, Note

_VARIABLE = re.compile(
    r"(?:gene|ensg|ensembl|probe|transcript|protein|peptide|metabolite|compound|lipid|otu|asv"
    r"|taxon|analyte|feature|variable|parameter|attribute|wavelength|wavenumber|id ref)s?(?![a-z])"
)
_COUNTED = re.compile(r"(?:species|taxa|taxon|genus|compound|metabolite|lipid|peptide)s?\b")
_SAMPLE = re.compile(
    r"(?:sample|patient|subject|donor|mouse|cell|gsm|srr|tcga|ctrl|control|case|treated|tumou?r"
    r"|wt|ko|rep|s) ?[a-z]?\d"
)
_EXPERIMENT = re.compile(
    r"\d+(?:h|hrs?|min|dpi|hpi)|(?:rep|r)\d+|rep|wt|ko|mut|ctrl|control|mock|(?:un)?treated"
)
# A unit, an oxide, or one of the elements and properties that are most often reported.
_QUANTITY = (
    r"%|[(\[][^)\]]*(?:/|\b(?:ppm|[mkµ]?g|[cmk]?m))|^(?:[A-Z][a-z]?\d?O\d?[tT]?|pH|EC|TDS|LOI|Na|Mg"
    r"|Ca|K|Cl|Fe|Mn|Cu|Zn|Pb|Ni|Cr|Rb|Sr|Zr|Ba|La|Ce|Nd)\b|(?i:revenue|margin|profit|assets)"
)
_DATED = re.compile(r"(?:19|20)\d\d|^\d+(?: \d+)?$")
_TIMES = (Reason.DATES, Reason.DATE_PART, Reason.CLOCK, Reason.MAYBE_DAYS)


def transposed_note(fit: Fit) -> Note | None:
    is_settled = fit.table.assumed.transpose or fit.settings.reading.transpose is not None
    if is_settled or len(fit.features) < 3 or fit.variables.categories:
        return None
    if not (evidence := _evidence(fit)):
        return None
    return Note(
        "transposed",
        f"This table seems to have its variables in rows and its samples in columns: {evidence}. "
        "PCA compares rows, so it should probably be turned.",
        warning=True,
        fix=Fix("Transpose the table", {"transpose": True}),
    )


def _is_dated(fit: Fit, label: str) -> bool:
    text = fit.table.text.get(label)
    return text.is_date if text else fit.selection.roles[label].reason in _TIMES


def _are_dated(names: list[str]) -> bool:
    return any(_DATED.search(name) for name in names)


def _are_abundances(fit: Fit, names: list[str]) -> bool:
    """Named rows of very different sizes, under names that recombine the parts of a design."""
    if len(names) < 6 or fit.n_rows < max(50, 3 * len(names)) or _are_dated(names):
        return False
    parts = [name.split() for name in names]
    uses = Counter(part for name in parts for part in set(name))
    is_design = all(len(name) > 1 and all(uses[part] > 1 for part in name) for name in parts)
    # A census's "male young" and "female old" recombine too.
    is_design = is_design and any(map(_EXPERIMENT.fullmatch, uses))
    if not is_design or fit.label_column not in fit.table.text:
        return False
    amounts = np.nan_to_num(fit.raw(sample_rows(fit.n_rows, 500))[:, :200])
    if (amounts < 0).any() or not (amounts > 0).any():
        return False
    rows, columns = (
        np.log10(sums[sums > 0]).var() for sums in (amounts.sum(axis=1), amounts.sum(axis=0))
    )
    return bool(rows > max(0.1, 3 * columns))


def _are_quantities(fit: Fit, names: list[str]) -> bool:
    """As in a paper's table, with a column for each rock, well or firm."""
    if fit.n_rows < 4 or fit.label_column not in fit.table.text or _are_dated(names):
        return False
    labels = fit.labels(np.arange(min(fit.n_rows, 60)))
    rows_named = np.mean([_names_quantity(label) for label in labels])
    if rows_named < max(0.4, 2 * np.mean([_names_quantity(name) for name in fit.features[:60]])):
        return False
    rows, columns, _ = _scatter_of_sizes(fit)
    return rows > max(0.4, 3 * columns)


def _have_own_scales(fit: Fit, names: list[str]) -> bool:
    """A few rows, under whatever names, that each keep to a size across many columns."""
    is_flat = 4 <= fit.n_rows <= len(fit.features) / 1.5
    if not is_flat or fit.label_column not in fit.table.text or _are_dated(names):
        return False
    rows, columns, rest = _scatter_of_sizes(fit)
    return rows > max(0.5, 3 * columns, 2 * rest)


def _scatter_of_sizes(fit: Fit) -> tuple[float, ...]:
    """In powers of ten: between the rows, between the columns, and within a row."""
    sizes = np.abs(fit.raw(np.arange(min(fit.n_rows, 60)))[:, :200])
    logs = np.ma.log10(np.ma.masked_invalid(sizes))
    parts = (logs.mean(axis=1), logs.mean(axis=0), logs - logs.mean(axis=1, keepdims=True))
    return tuple(float(np.ma.filled(part.std(), 0)) for part in parts)


def _names_quantity(name: str) -> bool:
    return bool(re.search(_QUANTITY, name)) or MEASURE.search(words_of(name))


def _evidence(fit: Fit) -> str | None:
    table, width = fit.table, len(fit.features)
    worded = Counter(row for words in table.strays.values() for row in words.rows[:30].tolist())
    if any(row < 30 and count > 0.8 * width for row, count in worded.items()):
        return "a whole row holds words where the others hold numbers"
    if fit.label_column is None or _is_dated(fit, fit.label_column):
        return None

    top = fit.raw(np.arange(min(fit.n_rows, 30)))[:, :200]
    whole = ~(np.abs(top - np.round(top)) > 0).any(axis=1)
    span = np.fmax.reduce(top, axis=1) - np.fmin.reduce(top, axis=1)
    # A site's counts are whole too, where its one measured column happens to be.
    is_measured = np.mean(np.abs(top - np.round(top)) > 0) > 0.25
    if (
        width >= 20
        and (whole & (span > 0) & (span < 10)).any()
        and whole.mean() < 0.5
        and is_measured
    ):
        return "some rows hold class codes where the others hold measurements"

    first_labels = [words_of(label) for label in fit.labels(np.arange(min(fit.n_rows, 5)))]
    rows_are_variables = _VARIABLE.match(words_of(fit.label_column)) or all(
        _VARIABLE.match(label) for label in first_labels
    )
    names = [words_of(name) for name in fit.features[:200]]
    named_as_samples = np.mean([bool(_SAMPLE.match(name)) for name in names])
    if rows_are_variables and named_as_samples > 0.5:
        return "the rows are named like variables and the columns like samples"

    is_sparse = np.mean(top == 0) >= 0.2 and (top == 0).any(axis=0).mean() > 0.8 and span.max() > 1
    if is_sparse and _COUNTED.match(words_of(fit.label_column)):
        return "the rows are species or the like, and are often absent from a column"

    if _are_quantities(fit, names):
        return "the rows are named like quantities, each on a scale of its own"

    if _have_own_scales(fit, names):
        return "each row keeps to a scale of its own, while the many columns are alike"

    if _are_abundances(fit, names):
        return "the rows differ as abundances do, and the columns are alike and named like samples"

    sample = fit.values[sample_rows(fit.n_rows, 500), :200]
    if fit.n_rows <= width or sample.mean(axis=0).var() > 0.1 * sample.var():
        return None  # samples share one scale; these columns do not
    if rows_are_variables:
        return "the rows are named like variables"
    if fit.label_column not in table.text or (whole.all() and span.max() <= 10):
        return None  # numbered respondents, or a survey's items S1, S2, ...
    if named_as_samples > 0.8:
        return "the columns are named like samples"
    rows_differ = sample.mean(axis=1).var() > 0.6 * sample.var()
    if rows_differ and not _are_dated(names) and width >= 6 and fit.n_rows >= max(1000, 3 * width):
        return "each row has a level of its own while the columns are alike"
    return None
